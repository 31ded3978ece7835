library_sources += files('3dl.c', 'cube.c', 'lut.c', 'reader.c')
filter_tests += files(root / 'tests/filters/lut_files.c')
