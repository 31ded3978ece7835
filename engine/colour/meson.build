library_sources += files(
  'adjustment.c',
  'code_table.c',
  'colour_tags.c',
  'display.c',
  'dolby_vision.c',
  'grading.c',
  'light_levels.c',
  'lut_steps.c',
)
