filter_sources += files(
  'colour_stage.c',
  'colour_steps.c',
  'fill.c',
  'image.c',
  'layout.c',
  'merge.c',
  'move_stage.c',
  'orientation.c',
  'pass.c',
  'plane_stage.c',
  'video.c',
  root / 'filters/common/fusion.c',
)
filter_tests += files(
  root / 'tests/filters/fusion.c',
  root / 'tests/filters/fusion_chains.c',
  root / 'tests/filters/placing.c',
  root / 'tests/reference/chain.c',
  root / 'tests/support/fusion.c',
)
kernel_recipes += {
  'convert': [root / 'kernels/convert.cu'],
  'fill': [root / 'kernels/fill.cu'],
  'move': [root / 'kernels/move.cu', '-DTRANSPOSES=0'],
  'resample_8': [root / 'kernels/resample.cu', '-DSAMPLE_BYTES=1'],
  'resample_16': [root / 'kernels/resample.cu', '-DSAMPLE_BYTES=2'],
  'resample_wide': [root / 'kernels/resample.cu', '-DSAMPLE_BYTES=0'],
  'turn': [root / 'kernels/move.cu', '-DTRANSPOSES=1'],
}
bench_cases += files(root / 'tools/bench/cases/fusion.c')
