filters += ['unsharp', 'cas', 'gblur', 'boxblur', 'deband', 'nlmeans', 'atadenoise']
twins += ['unsharp', 'cas', 'gblur', 'boxblur', 'deband', 'nlmeans', 'atadenoise']
library_sources += files('atadenoise.c', 'boxblur.c', 'cas.c', 'deband.c', 'gblur.c', 'nlmeans.c', 'unsharp.c')
filter_tests += files(
  root / 'tests/filters/detail.c', root / 'tests/filters/detail_launches.c',
  root / 'tests/filters/detail_temporal.c',
  root / 'tests/reference/detail.c',
)
bench_cases += files(root / 'tools/bench/cases/detail.c', root / 'tools/bench/npp.c')
