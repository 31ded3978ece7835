variants = {
  'tensor': ['tensor.cu'],
}
