variants = {
  'motion_brightness': ['pyramid.cu'],
  'motion_halve': ['pyramid.cu', '-DHALVES'],
  'motion_judge': ['judge.cu'],
  'motion_match': ['match.cu'],
}
