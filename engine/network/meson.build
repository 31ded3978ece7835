library_sources += files('launches.c', 'network.c', 'runner.c', 'stages.c', 'tables.c', 'tiles.c')
filter_tests += files(root / 'tests/filters/network_layers.c', root / 'tests/reference/network.c')
