gst_inc = include_directories('.')

# What starts threads, reads the clock or calls a driver. The simulations link
# the model, the policy and the engine without it.
system_sources = files(
  'device/gstclbuffercache.c',
  'device/gstclbuffers.c',
  'device/gstclcommands.c',
  'device/gstclcompiler.c',
  'device/gstclcontext.c',
  'device/gstclcopy.c',
  'device/gstclcoverage.c',
  'device/gstcldiscovery.c',
  'device/gstclimages.c',
  'device/gstcllauncher.c',
  'device/gstclpins.c',
  'device/gstclprogram.c',
  'device/gstclslot.c',
  'engine/gstclengine.c',
  'engine/gstclexit.c',
  'engine/gstclworker.c',
  'os/gstclclock.c',
  'os/gstclsignals.c',
)

os_sources = files(
  'os/gstclerror.c',
  'os/gstclsystem.c',
)

model_sources = files(
  'model/gstclargs.c',
  'model/gstclchain.c',
  'model/gstcldeviceinfo.c',
  'model/gstclformat.c',
  'model/gstclinput.c',
  'model/gstcljob.c',
  'model/gstcllayout.c',
  'model/gstclowner.c',
  'model/gstclsignature.c',
  'model/gstclsource.c',
  'model/gstcltask.c',
)

policy_sources = files(
  'policy/gstclbands.c',
  'policy/gstclblame.c',
  'policy/gstclcosts.c',
  'policy/gstclhealth.c',
  'policy/gstclload.c',
  'policy/gstclroutes.c',
  'policy/gstclscheduler.c',
  'policy/gstclselection.c',
  'policy/gstclweaktest.c',
  'policy/gstclwindow.c',
)

device_sources = files(
  'device/gstclactivity.c',
  'device/gstclcodes.c',
  'device/gstclrun.c',
)

engine_sources = files(
  'engine/gstclattempt.c',
  'engine/gstclbuild.c',
  'engine/gstclcatalog.c',
  'engine/gstcldevice.c',
  'engine/gstcldispatch.c',
  'engine/gstclframe.c',
  'engine/gstcllock.c',
  'engine/gstclprofile.c',
  'engine/gstclreport.c',
  'engine/gstclstream.c',
  'engine/gstclstreamstate.c',
  'engine/gstclsupervisor.c',
  'engine/gstcltaskstate.c',
  'engine/gstcltimer.c',
  'engine/gstclupdate.c',
)

video_sources = files(
  'video/gstclcaps.c',
  'video/gstclframes.c',
  'video/gstclhoststep.c',
  'video/gstclpool.c',
  'video/gstclsizes.c',
)

convert_sources = files(
  'convert/gstclaccessors.c',
  'convert/gstclcolor.c',
  'convert/gstclconversion.c',
  'convert/gstclgeometry.c',
  'convert/gstcltaps.c',
)

user_sources = files(
  'user/gstclbinding.c',
  'user/gstclcall.c',
  'user/gstclcontrols.c',
  'user/gstclfiles.c',
  'user/gstclframeargs.c',
  'user/gstclgrid.c',
  'user/gstclincludes.c',
  'user/gstclkernelsource.c',
  'user/gstclkernelswitch.c',
  'user/gstclnames.c',
  'user/gstclparameters.c',
  'user/gstclresults.c',
  'user/gstclscanner.c',
  'user/gstclshipped.c',
  'user/gstcltotals.c',
  'user/gstclvalues.c',
)

output_sources = files(
  'output/gstclmessenger.c',
  'output/gstclrecipe.c',
  'output/gstclreciperunner.c',
  'output/gstcltrace.c',
)

base_sources = files(
  'base/gstclallocation.c',
  'base/gstclbasefilter.c',
  'base/gstclcaller.c',
  'base/gstclfusion.c',
  'base/gstclhandon.c',
  'base/gstclhistory.c',
  'base/gstclinputsmeta.c',
  'base/gstcljobs.c',
  'base/gstclkernelfilter.c',
  'base/gstclkernelproperties.c',
  'base/gstcllatency.c',
  'base/gstclmatcher.c',
  'base/gstclnegotiation.c',
  'base/gstclplan.c',
  'base/gstclrescue.c',
  'base/gstclsinkpad.c',
  'base/gstclsrcpad.c',
  'base/gstclsupply.c',
)

elements_sources = files(
  'elements/gstclconvert.c',
  'elements/gstcldeviceprovider.c',
  'elements/gstclfilter.c',
  'elements/gstclgrayscale.c',
  'elements/gstclmixer.c',
)

plugin = shared_module('gstopencl',
  'plugin.c', kernels_h,
  system_sources, os_sources, model_sources, policy_sources, device_sources,
  engine_sources, video_sources, convert_sources, user_sources, output_sources,
  base_sources, elements_sources,
  include_directories : include_directories('../kernels'),
  dependencies : [gst_dep, video_dep, opencl_dep, system_deps],
  gnu_symbol_visibility : 'hidden',
  # The engine's threads outlive every element.
  link_args : cc.get_supported_link_arguments('-Wl,-z,nodelete'),
  install : true,
  install_dir : get_option('libdir') / 'gstreamer-1.0')

plugin_dir = meson.current_build_dir()
meson.add_devenv({'GST_PLUGIN_PATH' : plugin_dir}, method : 'prepend')
