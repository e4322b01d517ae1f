glib_dep = dependency('glib-2.0')

reference_dep = declare_dependency(
  link_with : static_library('reference', 'reference/reference.c', 'reference/conversion.c', 'reference/hdr.c',
    dependencies : [video_dep, cc.find_library('m')], build_by_default : false),
  include_directories : 'reference',
  dependencies : [video_dep, cc.find_library('m')])

# For those that call the plugin's functions themselves.
internals = static_library('internals', objects : plugin.extract_all_objects(recursive : false),
  build_by_default : false)

subdir('fuzz')

check_dep = dependency('gstreamer-check-1.0', version : gst_version, required : get_option('tests'))
json_dep = dependency('json-glib-1.0', required : get_option('tests'))
allocators_dep = dependency('gstreamer-allocators-1.0', version : gst_version, required : get_option('tests'))
controller_dep = dependency('gstreamer-controller-1.0', version : gst_version, required : get_option('tests'))
have_layers = cc.has_header('CL/cl_layer.h', dependencies : opencl_dep, required : get_option('tests'))

if have_layers
  subdir('faults')
endif
have_tests = have_layers and check_dep.found() and json_dep.found()
if have_tests
  subdir('check')
endif

# With no header check: meson would remember a failed one after the install.
yuv_dep = cc.find_library('yuv', required : get_option('benchmarks'))
swscale_dep = dependency('libswscale', required : get_option('benchmarks'))
if yuv_dep.found() and swscale_dep.found()
  executable('measure',
    'benchmarks/measure.c', 'benchmarks/peers.c', 'benchmarks/pictures.c', 'benchmarks/resizing.c',
    'benchmarks/pipeline.c', 'benchmarks/converters.c', 'benchmarks/wall.c', 'benchmarks/line.c',
    dependencies : [reference_dep, app_dep, opencl_dep, yuv_dep, swscale_dep])
endif
