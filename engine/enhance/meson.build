if has_onnx
  library_sources += files('enhancer.c', 'fitting.c', 'plain_scaling.c', 'reader.c', 'writer.c')
endif
