filters += ['scale']
twins += ['scale', 'scale_npp']
library_sources += files('scale.c')
library_sources += files('scale_npp.c', 'scale_twin.c')
filter_tests += files(root / 'tests/filters/scale.c', root / 'tests/filters/scale_options.c')
bench_cases += files(root / 'tools/bench/cases/convert.c')
