filters += 'onnx'
library_sources += files('onnx.c')
