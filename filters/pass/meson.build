filter_sources += files(
  'colour_light.c',
  'colour_planes.c',
  'colour_program.c',
  'colour_stage.c',
  'colour_steps.c',
  'colour_tone.c',
  'fill.c',
  'halving.c',
  'image.c',
  'layout.c',
  'merge.c',
  'move_stage.c',
  'orientation.c',
  'pass.c',
  'plane_stage.c',
  'video.c',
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
  'halve_8': [root / 'kernels/halve.cu', '-DSAMPLE_BYTES=1', '-DTAPS=HALVE_FEW_TAPS'],
  'halve_16': [root / 'kernels/halve.cu', '-DSAMPLE_BYTES=2', '-DTAPS=HALVE_FEW_TAPS'],
  'halve_8_long': [root / 'kernels/halve.cu', '-DSAMPLE_BYTES=1', '-DTAPS=HALVE_MAX_TAPS'],
  'halve_16_long': [root / 'kernels/halve.cu', '-DSAMPLE_BYTES=2', '-DTAPS=HALVE_MAX_TAPS'],
  'move': [root / 'kernels/move.cu', '-DTRANSPOSES=0'],
  'resample_8': [root / 'kernels/resample.cu', '-DSAMPLE_BYTES=1'],
  'resample_16': [root / 'kernels/resample.cu', '-DSAMPLE_BYTES=2'],
  'resample_wide': [root / 'kernels/resample.cu', '-DSAMPLE_BYTES=0'],
  'turn': [root / 'kernels/move.cu', '-DTRANSPOSES=1'],
}
bench_cases += files(root / 'tools/bench/cases/fusion.c')
