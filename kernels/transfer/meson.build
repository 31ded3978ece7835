variants = {
  'expand_indices': ['expand_indices.cu'],
}
