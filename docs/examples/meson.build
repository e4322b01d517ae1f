test('example-streams', executable('streams', 'streams.c', dependencies : gst_dep),
  env : test_env, depends : plugin, timeout : 300, suite : 'examples')

test('example-test-gain', executable('test-gain', 'test-gain.c', dependencies : check_dep),
  env : test_env, depends : plugin, timeout : 300, suite : 'examples',
  workdir : meson.current_source_dir())

# The distribution's Python is the one with PyGObject.
test('example-frames', find_program('frames.py'),
  env : test_env, depends : plugin, timeout : 300, suite : 'tools')

test('example-fade', find_program('fade.py'),
  env : test_env, depends : plugin, timeout : 300, suite : 'tools')

test('example-wall', find_program('wall.py'),
  env : test_env, depends : plugin, timeout : 300, suite : 'tools')
