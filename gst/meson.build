gst_inc = include_directories('.')

# What starts threads, reads the clock or calls a driver. The simulations link
# the model, the policy and the engine without it.
system_sources = files(
  'device/gstclbuffercache.c',
  'device/gstclcache.c',
  'device/gstclcommands.c',
  'device/gstclcompiler.c',
  'device/gstclcontext.c',
  'device/gstclcopy.c',
  'device/gstclcoverage.c',
  'device/gstclcuda.c',
  'device/gstclcudaframe.c',
  'device/gstclcudainput.c',
  'device/gstclcudaoutput.c',
  'device/gstcldiscovery.c',
  'device/gstcldownloads.c',
  'device/gstclimages.c',
  'device/gstclimports.c',
  'device/gstcllauncher.c',
  'device/gstclpins.c',
  'device/gstclpolling.c',
  'device/gstclprogram.c',
  'device/gstclreaper.c',
  'device/gstclroom.c',
  'device/gstclslot.c',
  'device/gstcluploads.c',
  'engine/gstclengine.c',
  'engine/gstclexit.c',
  'engine/gstclworker.c',
  'os/gstclclock.c',
  'os/gstclsignals.c',
)

os_sources = files(
  'os/gstclerror.c',
  'os/gstclfile.c',
  'os/gstclgate.c',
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
  'model/gstclloans.c',
  'model/gstclowner.c',
  'model/gstclsignature.c',
  'model/gstclsource.c',
  'model/gstclstack.c',
  'model/gstcltag.c',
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
  'video/gstclbackground.c',
  'video/gstclbayer.c',
  'video/gstclcaps.c',
  'video/gstclframeset.c',
  'video/gstclhold.c',
  'video/gstclhoststep.c',
  'video/gstclmetas.c',
  'video/gstclnegotiator.c',
  'video/gstcloffers.c',
  'video/gstclpicture.c',
  'video/gstclplan.c',
  'video/gstclplanes.c',
  'video/gstclpool.c',
  'video/gstclsizes.c',
  'video/gstclsurfaces.c',
  'video/gstcltensorinfo.c',
  'video/gstclvideo.c',
)

convert_sources = files(
  'convert/gstclaccessors.c',
  'convert/gstclcolor.c',
  'convert/gstclconverter.c',
  'convert/gstclconvertproperties.c',
  'convert/gstclconvertsettings.c',
  'convert/gstclcover.c',
  'convert/gstclcube.c',
  'convert/gstclcurves.c',
  'convert/gstclgeometry.c',
  'convert/gstclgray.c',
  'convert/gstcllight.c',
  'convert/gstclnormalization.c',
  'convert/gstclpainter.c',
  'convert/gstclpasses.c',
  'convert/gstclprogramtext.c',
  'convert/gstclsetup.c',
  'convert/gstcltaps.c',
  'convert/gstcltensorplan.c',
)

user_sources = files(
  'user/gstcladapter.c',
  'user/gstcladvice.c',
  'user/gstclbinding.c',
  'user/gstclcall.c',
  'user/gstclcallargs.c',
  'user/gstclcarry.c',
  'user/gstclcontrols.c',
  'user/gstclderive.c',
  'user/gstclfiles.c',
  'user/gstclframeargs.c',
  'user/gstclgrid.c',
  'user/gstclhistory.c',
  'user/gstclincludes.c',
  'user/gstclkernelcaps.c',
  'user/gstclkerneljobs.c',
  'user/gstclkernellist.c',
  'user/gstclkernelproperties.c',
  'user/gstclkernelsource.c',
  'user/gstclkernelswitch.c',
  'user/gstclmember.c',
  'user/gstclmemberpasses.c',
  'user/gstclmembertext.c',
  'user/gstclnames.c',
  'user/gstclparameters.c',
  'user/gstclresults.c',
  'user/gstclscanner.c',
  'user/gstclshipped.c',
  'user/gstcltotals.c',
  'user/gstcluserkernel.c',
  'user/gstclvalues.c',
)

output_sources = files(
  'output/gstcldownstream.c',
  'output/gstclfinish.c',
  'output/gstcljobbuilder.c',
  'output/gstclmessenger.c',
  'output/gstcloutput.c',
  'output/gstcloutputthread.c',
  'output/gstclpassthrough.c',
  'output/gstclplanner.c',
  'output/gstclproperties.c',
  'output/gstclrecipe.c',
  'output/gstclreciperunner.c',
  'output/gstclsubmit.c',
  'output/gstcltiming.c',
  'output/gstcltrace.c',
)

mixer_sources = files(
  'mixer/gstclbasemixer.c',
  'mixer/gstclcanvas.c',
  'mixer/gstclframing.c',
  'mixer/gstcllayerpad.c',
  'mixer/gstcllead.c',
  'mixer/gstclmixercaps.c',
  'mixer/gstclmixerevents.c',
  'mixer/gstclmixerframes.c',
  'mixer/gstclmixerpad.c',
)

filter_sources = files(
  'filter/gstclallocation.c',
  'filter/gstclbaseconvert.c',
  'filter/gstclbasefilter.c',
  'filter/gstclsinkpad.c',
)

elements_sources = files(
  'elements/gstclcompositor.c',
  'elements/gstclconvert.c',
  'elements/gstcldeviceprovider.c',
  'elements/gstclfilter.c',
  'elements/gstclgrayscale.c',
  'elements/gstclmixer.c',
  'elements/gstcltensor.c',
)

plugin = shared_module('gstopencl',
  'plugin.c', kernels_h,
  system_sources, os_sources, model_sources, policy_sources, device_sources,
  engine_sources, video_sources, convert_sources, user_sources, output_sources,
  mixer_sources, filter_sources, elements_sources,
  include_directories : include_directories('../kernels'),
  dependencies : [gst_dep, video_dep, opencl_dep, system_deps],
  gnu_symbol_visibility : 'hidden',
  # The engine's threads outlive every element.
  link_args : cc.get_supported_link_arguments('-Wl,-z,nodelete'),
  install : true,
  install_dir : get_option('libdir') / 'gstreamer-1.0')

plugin_dir = meson.current_build_dir()
meson.add_devenv({'GST_PLUGIN_PATH' : plugin_dir}, method : 'prepend')
