variants = {
  'glyphs_16': ['glyphs.cu', '-DSAMPLE_BYTES=2'],
  'glyphs_8': ['glyphs.cu', '-DSAMPLE_BYTES=1'],
}
