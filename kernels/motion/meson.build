variants = {
  'motion_brightness': ['brightness.cu'],
  'motion_choose': ['choose.cu'],
  'motion_halve': ['halve.cu'],
  'motion_judge': ['judge.cu'],
  'motion_match': ['match.cu'],
  'motion_render_16': ['render.cu', '-DSAMPLE_BYTES=2'],
  'motion_render_8': ['render.cu', '-DSAMPLE_BYTES=1'],
  'motion_weigh': ['weigh.cu'],
}
