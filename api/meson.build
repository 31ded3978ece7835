library_sources += files(
  'application_filter.c',
  'application_type.c',
  'filter_libraries.c',
  'info.c',
  'public.c',
  'start.c',
  'stats.c',
  'tensor/checks.c',
  'tensor/item.c',
  'tensor/reader.c',
  'tensor/writer.c',
)
filter_tests += files(
  root / 'tests/api/own_filter.c',
  root / 'tests/api/own_filter_turns.c',
  root / 'tests/api/stats.c',
  root / 'tests/api/tensor.c',
  root / 'tests/api/tensor_reader.c',
  root / 'tests/reference/tensor.c',
)
bench_cases += files(
  root / 'tools/bench/cases/tensor.c',
  root / 'tools/bench/cases/tensor_rig.c',
  root / 'tools/bench/cases/tensor_to_frame.c',
)
