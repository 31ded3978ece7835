variants = {
  'extremes': ['extremes.cu'],
  'measure_lines': ['measure_lines.cu'],
  'measure_ssim_16': ['measure_ssim.cu', '-DSAMPLE_BYTES=2'],
  'measure_ssim_8': ['measure_ssim.cu', '-DSAMPLE_BYTES=1'],
  'measure_sums_16': ['measure_sums.cu', '-DSAMPLE_BYTES=2'],
  'measure_sums_8': ['measure_sums.cu', '-DSAMPLE_BYTES=1'],
}
