filters += ['psnr', 'ssim', 'xpsnr', 'cropdetect', 'scdet', 'blackdetect', 'freezedetect']
twins += ['psnr', 'ssim', 'xpsnr', 'supplied_xpsnr', 'cropdetect', 'scdet', 'blackdetect', 'freezedetect']
library_sources += files('blackdetect.c', 'cropdetect.c', 'freezedetect.c', 'psnr.c', 'scdet.c', 'ssim.c', 'xpsnr.c')
filter_tests += files(
  root / 'tests/filters/detectors.c',
  root / 'tests/filters/readback.c',
  root / 'tests/filters/scores.c',
  root / 'tests/filters/xpsnr.c',
  root / 'tests/reference/measure.c',
  root / 'tests/reference/xpsnr.c',
  root / 'tests/support/reports.c',
)
bench_cases += files(root / 'tools/bench/cases/measure.c')
