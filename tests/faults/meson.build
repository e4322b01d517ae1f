faults = shared_library('clfaults', 'layer.c', 'objects.c', 'profiles.c', 'rules.c',
  dependencies : [glib_dep, system_deps, opencl_dep.partial_dependency(compile_args : true)])

faults_dep = declare_dependency(link_with : faults, include_directories : '.')
