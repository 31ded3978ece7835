plain_filters += ['overlay', 'hstack', 'vstack', 'xstack', 'xfade']
filter_sources += files(
  'blender.c',
  'conform.c',
  'mosaic.c',
  'overlay.c',
  'pieces.c',
  'placer.c',
  'stack.c',
  'still.c',
  'transition.c',
  'xfade.c',
)
kernel_recipes += {
  'blend_420': [root / 'kernels/blend.cu', '-DCHROMA_SHIFT_X=1', '-DCHROMA_SHIFT_Y=1'],
  'blend_422': [root / 'kernels/blend.cu', '-DCHROMA_SHIFT_X=1', '-DCHROMA_SHIFT_Y=0'],
  'blend_444': [root / 'kernels/blend.cu', '-DCHROMA_SHIFT_X=0', '-DCHROMA_SHIFT_Y=0'],
  'mix': [root / 'kernels/mix.cu'],
  'resample_batch_8': [root / 'kernels/resample_batch.cu', '-DSAMPLE_BYTES=1'],
  'resample_batch_16': [root / 'kernels/resample_batch.cu', '-DSAMPLE_BYTES=2'],
}
filter_tests += files(
  root / 'tests/filters/overlay.c',
  root / 'tests/filters/paint.c',
  root / 'tests/filters/several_inputs.c',
  root / 'tests/filters/stack.c',
  root / 'tests/filters/sync.c',
  root / 'tests/filters/xfade.c',
  root / 'tests/reference/overlay.c',
)
bench_cases += files(root / 'tools/bench/cases/compose.c')
