variants = {
  'blend_420': ['blend.cu', '-DCHROMA_SHIFT_X=1', '-DCHROMA_SHIFT_Y=1'],
  'blend_422': ['blend.cu', '-DCHROMA_SHIFT_X=1', '-DCHROMA_SHIFT_Y=0'],
  'blend_444': ['blend.cu', '-DCHROMA_SHIFT_X=0', '-DCHROMA_SHIFT_Y=0'],
  'mix': ['mix.cu'],
  'mix_blurred': ['mix_blurred.cu'],
  'mix_moved': ['mix_moved.cu'],
  'mix_pixels': ['mix_pixels.cu'],
  'resample_batch_16': ['resample_batch.cu', '-DSAMPLE_BYTES=2'],
  'resample_batch_8': ['resample_batch.cu', '-DSAMPLE_BYTES=1'],
}
