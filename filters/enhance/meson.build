if has_onnx
  filters += 'onnx'
  library_sources += files('onnx.c')
  filter_tests += files(root / 'tests/filters/onnx.c', root / 'tests/reference/enhance.c')
endif
