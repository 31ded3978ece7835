filters += ['overlay', 'hstack', 'vstack', 'xstack', 'xfade']
twins += ['overlay', 'hstack', 'vstack', 'xstack', 'xfade']
library_sources += files('overlay.c', 'stack.c', 'xfade.c')
filter_tests += files(
  root / 'tests/filters/overlay.c',
  root / 'tests/filters/paint.c',
  root / 'tests/filters/several_inputs.c',
  root / 'tests/filters/stack.c',
  root / 'tests/filters/sync.c',
  root / 'tests/filters/transitions.c',
  root / 'tests/filters/xfade.c',
  root / 'tests/reference/overlay.c',
)
bench_cases += files(root / 'tools/bench/cases/overlay.c', root / 'tools/bench/cases/compose.c')
