filters += ['scale']
library_sources += files('scale.c')
filter_tests += files(root / 'tests/filters/scale.c', root / 'tests/filters/scale_options.c')
bench_cases += files(root / 'tools/bench/cases/convert.c')
