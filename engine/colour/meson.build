library_sources += files(
  'adjustment.c',
  'colour_tags.c',
  'display.c',
  'dolby_vision.c',
  'light_levels.c',
  'lut_steps.c',
)
