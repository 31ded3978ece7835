common_ops = ['-DCOLOUR_EVERY_OP=0', '-DCOLOUR_GRADES=0']
rare_ops = ['-DCOLOUR_EVERY_OP=1', '-DCOLOUR_GRADES=0']
grading_ops = ['-DCOLOUR_EVERY_OP=1', '-DCOLOUR_GRADES=1']
variants = {
  'colour_420': ['colour.cu', '-DCHROMA_SHIFT_X=1', '-DCHROMA_SHIFT_Y=1'] + common_ops,
  'colour_420_every_op': ['colour.cu', '-DCHROMA_SHIFT_X=1', '-DCHROMA_SHIFT_Y=1'] + rare_ops,
  'colour_420_graded': ['colour.cu', '-DCHROMA_SHIFT_X=1', '-DCHROMA_SHIFT_Y=1'] + grading_ops,
  'colour_422_every_op': ['colour.cu', '-DCHROMA_SHIFT_X=1', '-DCHROMA_SHIFT_Y=0'] + rare_ops,
  'colour_422_graded': ['colour.cu', '-DCHROMA_SHIFT_X=1', '-DCHROMA_SHIFT_Y=0'] + grading_ops,
  'colour_444': ['colour.cu', '-DCHROMA_SHIFT_X=0', '-DCHROMA_SHIFT_Y=0'] + common_ops,
  'colour_444_every_op': ['colour.cu', '-DCHROMA_SHIFT_X=0', '-DCHROMA_SHIFT_Y=0'] + rare_ops,
  'colour_444_graded': ['colour.cu', '-DCHROMA_SHIFT_X=0', '-DCHROMA_SHIFT_Y=0'] + grading_ops,
  'colour_peak': ['colour_peak.cu'],
  'colour_planes': ['colour_planes.cu', '-DREMIXES=0', '-DGRADES=0'],
  'colour_planes_graded': ['colour_planes.cu', '-DREMIXES=0', '-DGRADES=1'],
  'colour_planes_remix': ['colour_planes.cu', '-DREMIXES=1', '-DGRADES=0'],
  'convert': ['convert.cu'],
  'from_rgb': ['from_rgb.cu'],
  'halve_16': ['halve.cu', '-DSAMPLE_BYTES=2', '-DTAPS=HALVE_FEW_TAPS'],
  'halve_16_long': ['halve.cu', '-DSAMPLE_BYTES=2', '-DTAPS=HALVE_MAX_TAPS'],
  'halve_8': ['halve.cu', '-DSAMPLE_BYTES=1', '-DTAPS=HALVE_FEW_TAPS'],
  'halve_8_long': ['halve.cu', '-DSAMPLE_BYTES=1', '-DTAPS=HALVE_MAX_TAPS'],
  'move': ['move.cu', '-DTRANSPOSES=0'],
  'resample_16': ['resample.cu', '-DSAMPLE_BYTES=2'],
  'resample_8': ['resample.cu', '-DSAMPLE_BYTES=1'],
  'resample_wide': ['resample.cu', '-DSAMPLE_BYTES=0'],
  'to_rgb': ['to_rgb.cu'],
  'turn': ['move.cu', '-DTRANSPOSES=1'],
}
