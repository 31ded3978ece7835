variants = {
  'tensor': ['tensor.cu'],
  'tensor_to_frame': ['to_frame.cu'],
}
