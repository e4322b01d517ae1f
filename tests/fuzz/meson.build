foreach name : ['text', 'includes', 'parameters', 'devices']
  executable(name, name + '.c', 'fuzz.c', link_with : internals, include_directories : gst_inc,
    link_args : '-fsanitize=fuzzer', dependencies : [video_dep, opencl_dep, system_deps])
endforeach
