variants = {
  'enhance_read': ['read.cu'],
  'enhance_write_luma': ['write.cu', '-DCOLOURS=1'],
  'enhance_write_rgb': ['write.cu', '-DCOLOURS=3'],
  'enhance_write_subsampled': ['write_subsampled.cu'],
}
