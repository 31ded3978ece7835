variants = {
  'adm_later_scale': ['adm.cu', '-DSAMPLE_BYTES=0'],
  'adm_scale0_16': ['adm.cu', '-DSAMPLE_BYTES=2'],
  'adm_scale0_8': ['adm.cu', '-DSAMPLE_BYTES=1'],
  'blurred_difference_16': ['motion.cu', '-DSAMPLE_BYTES=2'],
  'blurred_difference_8': ['motion.cu', '-DSAMPLE_BYTES=1'],
  'vif_scale0_16': ['vif.cu', '-DSCALE=0', '-DSAMPLE_BYTES=2'],
  'vif_scale0_8': ['vif.cu', '-DSCALE=0', '-DSAMPLE_BYTES=1'],
  'vif_scale1': ['vif.cu', '-DSCALE=1', '-DSAMPLE_BYTES=2'],
  'vif_scale2': ['vif.cu', '-DSCALE=2', '-DSAMPLE_BYTES=2'],
  'vif_scale3': ['vif.cu', '-DSCALE=3', '-DSAMPLE_BYTES=2'],
}
