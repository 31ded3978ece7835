variants = {
  'blend_modes_16': ['blend_modes.cu', '-DSAMPLE_BYTES=2'],
  'blend_modes_8': ['blend_modes.cu', '-DSAMPLE_BYTES=1'],
  'formula': ['formula.cu'],
  'summed_area': ['summed_area.cu'],
}
