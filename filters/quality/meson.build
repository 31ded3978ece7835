if jansson.found()
  filters += 'libvmaf'
  twins += ['libvmaf', 'libvmaf_cuda']
  library_sources += files('libvmaf.c')
  filter_tests += files(root / 'tests/filters/libvmaf.c')
endif
