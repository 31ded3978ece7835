filters += ['kernel']
library_sources += files('kernel.c')
filter_tests += files(
  root / 'tests/core/primitives.c',
  root / 'tests/filters/kernel.c',
  root / 'tests/filters/kernel_history.c',
  root / 'tests/filters/kernel_loading.c',
  root / 'tests/filters/kernel_params.c',
  root / 'tests/reference/shading.c',
  root / 'tests/support/kernels.c',
)
bench_cases += [files(root / 'tools/bench/cases/user.c'), embedded_texts['sepia_sample']]
