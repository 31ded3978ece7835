library_sources += files('3dl.c', 'acv.c', 'csp.c', 'cube.c', 'curve_set.c', 'lut.c', 'reader.c', 'spline.c')
filter_tests += files(root / 'tests/filters/lut_files.c')
