pass_filters += ['tonemap']
filter_sources += files('tonemap.c')
filter_tests += files(root / 'tests/filters/tonemap.c', root / 'tests/reference/tonemap.c')
bench_cases += files(root / 'tools/bench/cases/colour.c')
