protobuf_c = dependency('libprotobuf-c', version: '>= 1.3', required: get_option('onnx'), include_type: 'system')
has_onnx = protobuf_c.found()
if has_onnx
  # The generator has to match the header, so the one beside it comes first.
  beside = protobuf_c.get_variable('prefix', default_value: '/usr') / 'bin'
  protoc = find_program(beside / 'protoc', 'protoc', required: get_option('onnx'))
  protoc_plugin = find_program(beside / 'protoc-gen-c', 'protoc-gen-c', required: get_option('onnx'))
  has_onnx = protoc.found() and protoc_plugin.found()
endif
summary('onnx_cuvf', has_onnx, bool_yn: true)
if has_onnx
  filter_dependencies += protobuf_c
  onnx_schema = custom_target(
    input: 'schema.proto',
    output: ['schema.pb-c.c', 'schema.pb-c.h'],
    command: [
      [protoc, '--plugin=protoc-gen-c=' + protoc_plugin.full_path()],
      ['--proto_path=@CURRENT_SOURCE_DIR@', '--c_out=@OUTDIR@', 'schema.proto'],
    ],
  )
  library_sources += onnx_schema
  library_sources += files(
    'files.c',
    'graph_message.c',
    'graph_order.c',
    'job.c',
    'lower/final_shuffle.c',
    'lower/fold.c',
    'lower/fuse_steps.c',
    'lower/layers.c',
    'lower/piece.c',
    'lower/rearrangement.c',
    'model.c',
    'node.c',
    'operators/arithmetic.c',
    'operators/concat.c',
    'operators/constants.c',
    'operators/convolution.c',
    'operators/fixed_size.c',
    'operators/max_pool.c',
    'operators/reshaping.c',
    'operators/resize.c',
    'operators/selecting.c',
    'operators/table.c',
    'operators/window.c',
    'plan.c',
    'stored_tensor.c',
    'tensor.c',
    'tensor_view.c',
  )
  filter_tests += onnx_schema[1]
  filter_tests += files(
    root / 'tests/filters/onnx_lowering.c',
    root / 'tests/filters/onnx_refusals.c',
    root / 'tests/support/model_text.c',
    root / 'tests/support/network_rules.c',
  )
endif
