filters += ['hwupload', 'hwdownload']
library_sources += files('hwdownload.c', 'hwupload.c')
filter_tests += files(root / 'tests/filters/transfer.c')
bench_cases += files(root / 'tools/bench/cases/transfer.c')
