variants = {
  'atadenoise': ['atadenoise.cu'],
  'blur': ['blur.cu', '-DWIDE=0', '-DRADIUS=0'],
  'blur_12': ['blur.cu', '-DWIDE=0', '-DRADIUS=12'],
  'blur_2': ['blur.cu', '-DWIDE=0', '-DRADIUS=2'],
  'blur_wide': ['blur.cu', '-DWIDE=1', '-DRADIUS=0'],
  'cas_16': ['cas.cu', '-DSAMPLE_BYTES=2'],
  'cas_8': ['cas.cu', '-DSAMPLE_BYTES=1'],
  'deband': ['deband.cu'],
  'nlmeans': ['nlmeans.cu'],
}
