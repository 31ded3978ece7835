filter_sources += files('../common/expression.c', '../common/paint.c')
filter_tests += files(root / 'tests/filters/paint.c')
