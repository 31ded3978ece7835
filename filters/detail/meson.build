plain_filters += ['unsharp', 'cas', 'gblur', 'boxblur', 'deband', 'nlmeans', 'atadenoise']
filter_sources += files('blur.c', 'detail_filter.c', 'plan.c', 'window.c')
filter_sources += files('atadenoise.c', 'boxblur.c', 'cas.c', 'deband.c', 'gblur.c', 'nlmeans.c', 'unsharp.c')
kernel_recipes += {
  'atadenoise': [root / 'kernels/atadenoise.cu'],
  'blur': [root / 'kernels/blur.cu', '-DWIDE=0', '-DRADIUS=0'],
  'blur_2': [root / 'kernels/blur.cu', '-DWIDE=0', '-DRADIUS=2'],
  'blur_12': [root / 'kernels/blur.cu', '-DWIDE=0', '-DRADIUS=12'],
  'blur_wide': [root / 'kernels/blur.cu', '-DWIDE=1', '-DRADIUS=0'],
  'cas_8': [root / 'kernels/cas.cu', '-DSAMPLE_BYTES=1'],
  'cas_16': [root / 'kernels/cas.cu', '-DSAMPLE_BYTES=2'],
  'deband': [root / 'kernels/deband.cu'],
  'nlmeans': [root / 'kernels/nlmeans.cu'],
}
filter_tests += files(
  root / 'tests/filters/detail.c',
  root / 'tests/filters/detail_temporal.c',
  root / 'tests/reference/detail.c',
)
bench_cases += files(root / 'tools/bench/cases/detail.c', root / 'tools/bench/npp.c')
