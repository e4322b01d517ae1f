foreach name : ['text', 'includes', 'parameters', 'devices', 'lut']
  # Any build has this, so that the linter knows how to compile it.
  target = static_library(name, name + '.c', 'fuzz.c',
    include_directories : [gst_inc, include_directories('../../kernels')],
    dependencies : video_dep, build_by_default : false)
  if get_option('fuzzers')
    executable(name, link_whole : target, link_with : internals, link_args : '-fsanitize=fuzzer',
      dependencies : [video_dep, opencl_dep, system_deps])
  endif
endforeach
