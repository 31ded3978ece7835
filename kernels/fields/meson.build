variants = {
  'bwdif_16': ['bwdif.cu', '-DSAMPLE_BYTES=2'],
  'bwdif_8': ['bwdif.cu', '-DSAMPLE_BYTES=1'],
  'cell_differences': ['cell_differences.cu'],
  'cell_peak': ['cell_peak.cu'],
  'combing': ['combing.cu'],
  'field_fit': ['field_fit.cu'],
  'field_sums': ['field_sums.cu'],
  'weave': ['weave.cu'],
  'yadif_16': ['yadif.cu', '-DSAMPLE_BYTES=2'],
  'yadif_8': ['yadif.cu', '-DSAMPLE_BYTES=1'],
}
