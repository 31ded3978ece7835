plain_filters += ['psnr', 'ssim', 'cropdetect', 'scdet', 'blackdetect', 'freezedetect']
filter_sources += files(
  'blackdetect.c',
  'cropdetect.c',
  'freezedetect.c',
  'meter.c',
  'psnr.c',
  'reduction.c',
  'report.c',
  'scdet.c',
  'score.c',
  'ssim.c',
  'view.c',
)
kernel_recipes += {
  'measure_lines': [root / 'kernels/measure_lines.cu'],
  'measure_ssim_8': [root / 'kernels/measure_ssim.cu', '-DSAMPLE_BYTES=1'],
  'measure_ssim_16': [root / 'kernels/measure_ssim.cu', '-DSAMPLE_BYTES=2'],
  'measure_sums_8': [root / 'kernels/measure_sums.cu', '-DSAMPLE_BYTES=1'],
  'measure_sums_16': [root / 'kernels/measure_sums.cu', '-DSAMPLE_BYTES=2'],
}
filter_tests += files(
  root / 'tests/filters/detectors.c',
  root / 'tests/filters/readback.c',
  root / 'tests/filters/scores.c',
  root / 'tests/reference/measure.c',
  root / 'tests/support/reports.c',
)
bench_cases += files(root / 'tools/bench/cases/measure.c')
