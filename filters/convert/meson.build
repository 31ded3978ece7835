filters += ['scale', 'zscale']
twins += ['scale', 'scale2ref', 'scale_npp', 'zscale', 'supplied_zscale']
library_sources += files('scale.c', 'scale_options.c', 'scale_reference.c')
library_sources += files('scale_adapt.c', 'scale_npp.c', 'scale_twin.c', 'scale_twin_rgb.c')
library_sources += files('zscale.c', 'zscale_options.c', 'zscale_route.c', 'zscale_twin.c')
filter_tests += files(
  root / 'tests/filters/scale.c',
  root / 'tests/filters/scale_options.c',
  root / 'tests/filters/scale_sizes.c',
  root / 'tests/filters/scale_twins.c',
  root / 'tests/filters/zscale.c',
)
bench_cases += files(root / 'tools/bench/cases/convert.c')
