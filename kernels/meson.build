kernel_files = files(
  'blur.cl',
  'convert.cl',
  'denoise.cl',
  'grayscale.cl',
  'histogram.cl',
  'histogram3d.cl',
  'invert.cl',
  'pixels.cl',
  'sobel.cl',
  'threshold.cl',
)

kernels_h = custom_target('kernels',
  input : kernel_files,
  output : 'gstclkernels.h',
  command : [find_program('embed'), '@INPUT@'],
  capture : true)
