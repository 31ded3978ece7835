filters += ['rotate', 'perspective', 'lenscorrection', 'zoompan', 'v360']
twins += ['rotate', 'perspective', 'lenscorrection', 'zoompan', 'v360']
library_sources += files('lenscorrection.c', 'perspective.c', 'rotate.c', 'zoompan.c')
library_sources += files('v360.c', 'v360_options.c', 'v360_twin.c', 'v360_view.c')
filter_tests += files(
  root / 'tests/filters/v360.c',
  root / 'tests/filters/warp.c',
  root / 'tests/filters/zoompan.c',
  root / 'tests/reference/globe.c',
  root / 'tests/reference/warp.c',
)
bench_cases += files(root / 'tools/bench/cases/warp.c')
