filters += ['blend', 'tblend', 'geq']
twins += ['blend', 'tblend', 'geq']
library_sources += files('blend.c', 'geq.c')
filter_tests += files(
  root / 'tests/filters/blend.c',
  root / 'tests/filters/formula.c',
  root / 'tests/filters/geq.c',
)
bench_cases += files(root / 'tools/bench/cases/formula.c')
