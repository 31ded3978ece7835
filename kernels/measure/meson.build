variants = {
  'extremes': ['extremes.cu'],
  'measure_lines': ['measure_lines.cu'],
  'measure_ssim_16': ['measure_ssim.cu', '-DSAMPLE_BYTES=2'],
  'measure_ssim_8': ['measure_ssim.cu', '-DSAMPLE_BYTES=1'],
  'measure_sums_16': ['measure_sums.cu', '-DSAMPLE_BYTES=2'],
  'measure_sums_8': ['measure_sums.cu', '-DSAMPLE_BYTES=1'],
  'xpsnr_16': ['xpsnr.cu', '-DSAMPLE_BYTES=2', '-DCELL_SIDE=1'],
  'xpsnr_8': ['xpsnr.cu', '-DSAMPLE_BYTES=1', '-DCELL_SIDE=1'],
  'xpsnr_halved_16': ['xpsnr.cu', '-DSAMPLE_BYTES=2', '-DCELL_SIDE=2'],
  'xpsnr_halved_8': ['xpsnr.cu', '-DSAMPLE_BYTES=1', '-DCELL_SIDE=2'],
}
