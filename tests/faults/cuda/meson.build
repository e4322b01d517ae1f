cuda = [
  shared_library('cuda', 'cuda.c', soversion : 1,
    dependencies : [glib_dep, faults_dep, opencl_dep.partial_dependency(compile_args : true)]),
  shared_library('nvcuvid', 'nvcuvid.c', soversion : 1),
]
cuda_dir = meson.current_build_dir()
