filter_sources += files(root / 'hwctx/readback.c')
filter_tests += files(root / 'tests/filters/readback.c')
