library_sources += files(
  'blur.c',
  'convolution.c',
  'detail_filter.c',
  'plan.c',
  'recursion.c',
  'spline_fit.c',
  'wide_blur.c',
)
