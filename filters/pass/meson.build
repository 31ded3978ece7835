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
  'rgb_stage.c',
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
  'from_rgb': [root / 'kernels/from_rgb.cu'],
  'halve_8': [root / 'kernels/halve.cu', '-DSAMPLE_BYTES=1', '-DTAPS=HALVE_FEW_TAPS'],
  'halve_16': [root / 'kernels/halve.cu', '-DSAMPLE_BYTES=2', '-DTAPS=HALVE_FEW_TAPS'],
  'halve_8_long': [root / 'kernels/halve.cu', '-DSAMPLE_BYTES=1', '-DTAPS=HALVE_MAX_TAPS'],
  'halve_16_long': [root / 'kernels/halve.cu', '-DSAMPLE_BYTES=2', '-DTAPS=HALVE_MAX_TAPS'],
  'move': [root / 'kernels/move.cu', '-DTRANSPOSES=0'],
  'resample_8': [root / 'kernels/resample.cu', '-DSAMPLE_BYTES=1'],
  'resample_16': [root / 'kernels/resample.cu', '-DSAMPLE_BYTES=2'],
  'resample_wide': [root / 'kernels/resample.cu', '-DSAMPLE_BYTES=0'],
  'to_rgb': [root / 'kernels/to_rgb.cu'],
  'turn': [root / 'kernels/move.cu', '-DTRANSPOSES=1'],
}
colour_kernel = root / 'kernels/colour.cu'
kernel_recipes += {
  'colour_420': [colour_kernel, '-DCHROMA_SHIFT_X=1', '-DCHROMA_SHIFT_Y=1', '-DCOLOUR_EVERY_OP=0'],
  'colour_444': [colour_kernel, '-DCHROMA_SHIFT_X=0', '-DCHROMA_SHIFT_Y=0', '-DCOLOUR_EVERY_OP=0'],
  'colour_420_every_op': [colour_kernel, '-DCHROMA_SHIFT_X=1', '-DCHROMA_SHIFT_Y=1', '-DCOLOUR_EVERY_OP=1'],
  'colour_422_every_op': [colour_kernel, '-DCHROMA_SHIFT_X=1', '-DCHROMA_SHIFT_Y=0', '-DCOLOUR_EVERY_OP=1'],
  'colour_444_every_op': [colour_kernel, '-DCHROMA_SHIFT_X=0', '-DCHROMA_SHIFT_Y=0', '-DCOLOUR_EVERY_OP=1'],
  'colour_peak': [root / 'kernels/colour_peak.cu'],
  'colour_planes': [root / 'kernels/colour_planes.cu', '-DREMIXES=0'],
  'colour_planes_remix': [root / 'kernels/colour_planes.cu', '-DREMIXES=1'],
}
bench_cases += files(root / 'tools/bench/cases/fusion.c')
