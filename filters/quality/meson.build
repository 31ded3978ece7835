if jansson.found()
  filters += 'libvmaf'
  twins += ['libvmaf', 'libvmaf_cuda']
  library_sources += files('libvmaf.c')
  filter_tests += files(root / 'tests/filters/libvmaf.c')
  bench_cases += files(root / 'tools/bench/cases/vmaf.c')
endif
