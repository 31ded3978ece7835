if jansson.found()
  filters += 'libvmaf'
  library_sources += files('libvmaf.c')
  filter_tests += files(root / 'tests/filters/libvmaf.c')
endif
