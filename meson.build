# SPDX-License-Identifier: LGPL-2.1-or-later

project('gst-opencl', 'c',
  version : '0.1.0',
  license : 'LGPL-2.1-or-later',
  meson_version : '>= 0.62',
  default_options : ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'])

cc = meson.get_compiler('c')
gst_version = '>= 1.22'

gst_dep = dependency('gstreamer-1.0', version : gst_version)
video_dep = dependency('gstreamer-video-1.0', version : gst_version)
opencl_dep = dependency('OpenCL', required : false)
if not opencl_dep.found()
  opencl_dep = cc.find_library('OpenCL', has_headers : 'CL/cl.h')
endif
system_deps = [dependency('threads'), dependency('dl'), cc.find_library('m', required : false)]

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DCL_TARGET_OPENCL_VERSION=120',
  '-DPACKAGE="@0@"'.format(meson.project_name()),
  '-DVERSION="@0@"'.format(meson.project_version()),
  # Callbacks have fixed signatures, and tables leave their last members zero.
  '-Wno-unused-parameter',
  '-Wno-missing-field-initializers',
  language : 'c')

subdir('kernels')
subdir('gst')

app_dep = dependency('gstreamer-app-1.0', version : gst_version)
tool_deps = [video_dep, app_dep]
demo = executable('demo', 'tools/demo.c', 'tools/folder.c', 'tools/progress.c',
  dependencies : tool_deps)
check = executable('check', 'tools/check.c', dependencies : tool_deps)

subdir('tests')
if have_tests
  subdir('docs/examples')
endif
