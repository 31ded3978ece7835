filters += 'deshake'
library_sources += files('deshake.c')
filter_tests += files(root / 'tests/filters/deshake.c', root / 'tests/filters/deshake_path.c')
bench_cases += files(root / 'tools/bench/cases/steady.c')
