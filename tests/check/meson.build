# With every plugin's names, GLib outgrows its table of quarks and leaks the old one.
good_plugins = get_option('b_sanitize') == 'none' ? 'gst-plugins-good' : 'debug,imagefreeze,isomp4,jpeg,matroska,png,videocrop,videofilter,vpx'

test_env = {
  'GST_PLUGIN_PATH' : plugin_dir,
  'GST_REGISTRY' : meson.current_build_dir() / 'registry.bin',
  'GST_PLUGIN_LOADING_WHITELIST' : 'gstreamer:gst-plugins-base:gst-libav:gst-opencl:bayer,x264:' + good_plugins,
# Meson's default slows the drivers' compilers down. `./run sanitize` finds the same faults.
  'MALLOC_PERTURB_' : '0',
# Huge pages spare the drivers' compilers a tenth of their time.
  'GLIBC_TUNABLES' : 'glibc.malloc.hugetlb=1',
  'CL_TEST_CLIP' : get_option('test_clip'),
}

rig_dep = declare_dependency(
  sources : get_option('b_sanitize') == 'thread' ? files('../sanitizers/glib-sync.c') : [],
  link_with : static_library('rig', 'camera.c', 'convert.c', 'drivers.c', 'log.c', 'rig.c', 'runner.c', 'wall.c',
    c_args : [
      '-DFAULT_LAYER="@0@"'.format(faults.full_path()),
      '-DTWO_VENDORS="@0@"'.format(meson.current_source_dir() / 'vendors'),
    ],
    dependencies : [check_dep, faults_dep, reference_dep, app_dep]),
  dependencies : [check_dep, faults_dep, reference_dep, json_dep, app_dep, controller_dep, allocators_dep, system_deps])

# The longest come first. The sanitizers leave out the suite 'tools', and `./run test` the suite 'slow'.
test('manual', find_program('../scripts/manual'), args : faults,
  env : test_env, depends : plugin, timeout : 900, suite : 'tools')

test('formats', executable('formats', 'formats.c', dependencies : rig_dep),
  env : test_env, depends : plugin, timeout : 900, suite : ['tools', 'slow'])
foreach name : ['shipped', 'grayscale', 'kernels', 'recovery', 'blame', 'chains', 'foreign', 'time', 'algorithms', 'adapting', 'mixer', 'compositor', 'machines',
    'builds', 'cache', 'scaling', 'colors', 'turning', 'tensor', 'outputs', 'coordinates', 'arguments', 'released',
    'pipelines', 'flow', 'devices', 'limits', 'transfers']
  test(name, executable(name, name + '.c', dependencies : rig_dep, export_dynamic : true,
      c_args : '-DKERNELS="@0@"'.format(meson.project_source_root() / 'kernels' / 'shipped')),
    env : test_env, depends : plugin, timeout : 900)
endforeach

test('simulation',
  executable('simulation', 'simulation.c', 'world.c', os_sources, model_sources, policy_sources,
    device_sources, engine_sources,
    include_directories : gst_inc, dependencies : rig_dep),
  env : test_env, timeout : 900, suite : 'slow')

# These call the plugin's functions themselves.
foreach name : ['passes', 'scanner', 'frameargs', 'geometry', 'cube']
  test(name,
    executable(name, name + '.c', link_with : internals, include_directories : gst_inc,
      dependencies : [rig_dep, opencl_dep]),
    env : test_env, timeout : 900)
endforeach

test('layouts',
  executable('layouts', 'layouts.c', 'taps.c',
    link_with : internals, include_directories : gst_inc, dependencies : rig_dep),
  env : test_env, depends : plugin, timeout : 900, suite : 'slow')

test('neighbours',
  executable('neighbours', 'neighbours.c', 'player.c', 'scenario.c', 'taps.c',
    link_with : internals, include_directories : gst_inc, dependencies : rig_dep,
    c_args : '-DEXAMPLES="@0@"'.format(meson.project_source_root() / 'docs' / 'examples')),
  env : test_env, depends : plugin, timeout : 900, suite : 'slow')

# The registry would remember that nvcodec has no elements without a driver.
cuda_env = test_env + {
  'GST_REGISTRY' : meson.current_build_dir() / 'registry-cuda.bin',
  'GST_PLUGIN_LOADING_WHITELIST' : 'gstreamer:gst-plugins-base:gst-opencl:nvcodec,videofilter',
  'LD_LIBRARY_PATH' : cuda_dir,
}
test('surfaces', executable('surfaces', 'surfaces.c', dependencies : rig_dep),
  env : cuda_env, depends : [plugin, cuda], timeout : 900, suite : 'slow')

test('stress', executable('stress', 'stress.c', dependencies : rig_dep),
  env : test_env, depends : plugin, timeout : 900, suite : 'slow')

test('sweep', executable('sweep', 'sweep.c', dependencies : rig_dep),
  env : test_env, depends : plugin, timeout : 900, suite : 'slow')

# These need more than this machine may have.
executable('remote', 'remote.c', dependencies : rig_dep)
executable('nvidia', 'nvidia.c', dependencies : rig_dep)

test('demo', find_program('../scripts/demo'), args : demo,
  env : test_env, depends : plugin, timeout : 900, suite : 'tools')
test('oclgrind', find_program('../scripts/oclgrind'),
  env : test_env, depends : plugin, timeout : 900, suite : ['tools', 'slow'])
test('process', find_program('../scripts/process'), args : [plugin, faults],
  env : test_env, timeout : 900, suite : 'tools')

test('ffmpeg', find_program('../scripts/ffmpeg'),
  env : test_env, depends : plugin, timeout : 900, suite : ['tools', 'slow'])

test('tensor-oracles', find_program('../oracles/tensor.py'),
  env : test_env, depends : plugin, timeout : 900, suite : ['tools', 'slow'])

test('kernel-oracles', find_program('../oracles/kernels.py'), args : faults,
  env : test_env, depends : plugin, timeout : 900, suite : ['tools', 'slow'])

test('check', find_program('../scripts/check'), args : [check, faults],
  env : test_env, depends : plugin, timeout : 900, suite : ['tools', 'slow'])
