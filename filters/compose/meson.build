filter_sources += files('../common/expression.c', '../common/input_queue.c', '../common/paint.c', '../common/sync.c')
filter_tests += files(root / 'tests/filters/paint.c')
plain_filters += ['hstack', 'vstack', 'xstack']
filter_sources += files('mosaic.c', 'placer.c', 'stack.c')
filter_tests += files(root / 'tests/filters/stack.c', root / 'tests/filters/sync.c')
