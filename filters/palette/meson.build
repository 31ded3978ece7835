filters += ['palettegen', 'paletteuse']
twins += ['palettegen', 'paletteuse']
library_sources += files('palettegen.c', 'paletteuse.c')
filter_tests += files(
  root / 'tests/filters/gif.c',
  root / 'tests/filters/palettegen.c',
  root / 'tests/filters/paletteuse.c',
  root / 'tests/reference/palette.c',
)
bench_cases += files(root / 'tools/bench/cases/palette.c')
