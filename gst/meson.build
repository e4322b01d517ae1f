gst_inc = include_directories('.')

# No threads and no OpenCL: the simulations link these too.
machine_sources = files(
  'device/gstclbands.c',
  'engine/gstclhealth.c',
  'engine/gstclload.c',
  'engine/gstclscheduler.c',
  'engine/gstcltrial.c',
  'engine/gstclwindow.c',
)

device_sources = files(
  'device/gstclactivity.c',
  'device/gstclcommands.c',
  'device/gstclcompiler.c',
  'device/gstclcontext.c',
  'device/gstcldiscovery.c',
  'device/gstclerror.c',
  'device/gstcljob.c',
  'device/gstclpins.c',
  'device/gstclprogram.c',
  'device/gstclsignals.c',
  'device/gstclsignature.c',
  'device/gstclslot.c',
)

engine_sources = files(
  'engine/gstclattempt.c',
  'engine/gstclcatalog.c',
  'engine/gstcldevice.c',
  'engine/gstcldispatch.c',
  'engine/gstclengine.c',
  'engine/gstclexit.c',
  'engine/gstclmembers.c',
  'engine/gstclnotices.c',
  'engine/gstclselection.c',
  'engine/gstclstream.c',
  'engine/gstclworker.c',
)

element_sources = files(
  'gstclbasefilter.c',
  'gstclbinding.c',
  'gstcldeviceprovider.c',
  'gstclfilter.c',
  'gstclframes.c',
  'gstclgrayscale.c',
  'gstclkernelsource.c',
  'gstclmessenger.c',
  'gstclnegotiation.c',
  'gstclpool.c',
  'gstclresults.c',
  'gstclsinkpad.c',
  'gstclsrcpad.c',
  'gstcltrace.c',
  'gstclvalues.c',
  'plugin.c',
)

plugin = shared_module('gstopencl',
  machine_sources, device_sources, engine_sources, element_sources, kernels_h,
  include_directories : include_directories('../kernels'),
  dependencies : [gst_dep, video_dep, opencl_dep, system_deps],
  gnu_symbol_visibility : 'hidden',
  # The engine's threads outlive every element.
  link_args : cc.get_supported_link_arguments('-Wl,-z,nodelete'),
  install : true,
  install_dir : get_option('libdir') / 'gstreamer-1.0')

plugin_dir = meson.current_build_dir()
meson.add_devenv({'GST_PLUGIN_PATH' : plugin_dir}, method : 'prepend')
