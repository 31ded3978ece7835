filters += ['yadif', 'bwdif', 'idet', 'fieldmatch', 'decimate', 'interlace', 'separatefields', 'fieldorder']
twins += ['yadif', 'bwdif', 'idet', 'fieldmatch', 'decimate', 'interlace', 'separatefields', 'fieldorder']
library_sources += files(
  'decimate.c',
  'deinterlace.c',
  'fieldmatch.c',
  'fieldorder.c',
  'idet.c',
  'interlace.c',
  'separatefields.c',
)
filter_tests += files(
  root / 'tests/filters/deinterlace.c',
  root / 'tests/filters/field_chroma.c',
  root / 'tests/filters/fields.c',
  root / 'tests/filters/telecine.c',
  root / 'tests/support/footage.c',
)
bench_cases += files(root / 'tools/bench/cases/fields.c')
