filters += ['hwupload', 'hwdownload']
twins += ['copy', 'upload']
library_sources += files('hwdownload.c', 'hwupload.c')
library_sources += files('handover.c', 'hold.c')
filter_tests += files(root / 'tests/filters/transfer.c')
bench_cases += files(root / 'tools/bench/cases/transfer.c')
