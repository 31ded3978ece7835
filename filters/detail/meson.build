filters += ['unsharp', 'cas', 'gblur', 'boxblur', 'deband', 'nlmeans', 'atadenoise', 'hqdn3d', 'smartblur', 'convolution']
twins += ['unsharp', 'cas', 'gblur', 'boxblur', 'deband', 'nlmeans', 'atadenoise', 'hqdn3d', 'smartblur', 'convolution']
library_sources += files(
  'atadenoise.c', 'boxblur.c', 'cas.c', 'convolution.c', 'deband.c', 'gblur.c', 'hqdn3d.c', 'nlmeans.c', 'smartblur.c',
  'unsharp.c',
)
filter_tests += files(
  root / 'tests/filters/detail.c', root / 'tests/filters/detail_launches.c',
  root / 'tests/filters/wide_blurs.c',
  root / 'tests/filters/detail_temporal.c',
  root / 'tests/filters/convolution.c', root / 'tests/filters/hqdn3d.c', root / 'tests/filters/smartblur.c',
  root / 'tests/reference/detail.c',
)
bench_cases += files(root / 'tools/bench/cases/detail.c')
