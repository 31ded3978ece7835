filters += ['thumbnail', 'select', 'mpdecimate', 'tile', 'tpad', 'tmix', 'framerate']
twins += ['thumbnail', 'select', 'mpdecimate', 'tile', 'tpad', 'tmix', 'framerate']
library_sources += files('framerate.c', 'mpdecimate.c', 'select.c', 'thumbnail.c', 'tile.c', 'tmix.c', 'tpad.c')
filter_tests += files(
  root / 'tests/filters/choosing.c',
  root / 'tests/filters/mixing.c',
  root / 'tests/filters/tile.c',
  root / 'tests/filters/tpad.c',
  root / 'tests/reference/gather.c',
  root / 'tests/support/swapped.c',
)
bench_cases += files(root / 'tools/bench/cases/gather.c')
