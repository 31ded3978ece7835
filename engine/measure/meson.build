library_sources += files(
  'extremes.c',
  'meter.c',
  'reduction.c',
  'report.c',
  'scene_change.c',
  'score.c',
  'weighted_error.c',
  'written_files.c',
)
