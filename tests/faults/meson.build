faults = shared_library('clfaults', 'imports.c', 'layer.c', 'objects.c', 'profiles.c', 'rules.c',
  dependencies : [glib_dep, system_deps, opencl_dep.partial_dependency(compile_args : true)])

faults_dep = declare_dependency(link_with : faults, include_directories : '.')

# It is found by its folder, which only the tests of CUDA memory put on the path.
subdir('cuda')
