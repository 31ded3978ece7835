# What cuvf.h offers applications.
filter_sources += files(
  'item.c',
  'writer.c',
)
kernel_recipes += {'tensor': [root / 'kernels/tensor.cu']}
filter_tests += files(
  root / 'tests/api/own_filter.c',
  root / 'tests/api/stats.c',
  root / 'tests/api/tensor.c',
  root / 'tests/reference/tensor.c',
)
bench_cases += files(root / 'tools/bench/cases/tensor.c')
