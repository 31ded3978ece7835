filter_sources += files('../common/expression.c', '../common/input_queue.c', '../common/paint.c', '../common/sync.c')
filter_tests += files(root / 'tests/filters/paint.c')
