library_sources += files(
  'affine.c',
  'band_weights.c',
  'byte_order_mark.c',
  'curve_table.c',
  'layout.c',
  'matrix.c',
  'resampler.c',
  'tone_curve.c',
  'transfer.c',
  'video.c',
  'weights.c',
)
subdir('lut')
