filters += 'minterpolate'
twins += 'minterpolate'
library_sources += files('minterpolate.c')
filter_tests += files(
  root / 'tests/filters/minterpolate.c',
  root / 'tests/filters/minterpolate_timing.c',
  root / 'tests/filters/motion_search.c',
  root / 'tests/reference/moving_scene.c',
)
bench_cases += files(root / 'tools/bench/cases/motion.c')
