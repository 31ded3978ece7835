kernel_headers = files(
  root / 'include/cuvf_kernel.cuh',
  root / 'include/cuvf_kernel_frame.h',
  root / 'include/cuvf_kernel_pixel.cuh',
)
install_headers(kernel_headers)

embed_text = find_program('embed.sh')
embedded_texts = {}
foreach table, texts : {
  'kernel_headers': kernel_headers,
  'emulator_headers': files(root / 'hwctx/emulator/cuda_emulated.h', root / 'hwctx/emulator/emulated_thread.h'),
  'sepia_sample': files(root / 'samples/kernels/sepia.cu'),
}
  embedded_texts += {
    table: custom_target(input: texts, output: table + '.c', command: [embed_text, '@OUTPUT@', table, '@INPUT@']),
  }
endforeach

plain_filters += ['kernel']
filter_sources += files(
  'bytes.c',
  'cache.c',
  'cache_key.c',
  'compiler.c',
  'fields.c',
  'host_compiler.c',
  'kernel.c',
  'kernel_file.c',
  'nvrtc.c',
  'pictures.c',
  'program.c',
  'settings.c',
)
filter_sources += [embedded_texts['kernel_headers'], embedded_texts['emulator_headers']]
filter_tests += files(
  root / 'tests/core/primitives.c',
  root / 'tests/filters/kernel.c',
  root / 'tests/filters/kernel_loading.c',
  root / 'tests/filters/kernel_params.c',
  root / 'tests/reference/shading.c',
  root / 'tests/support/kernels.c',
)
test_kernel_recipes += {'primitives': [root / 'tests/core/primitives.cu']}
bench_cases += [files(root / 'tools/bench/cases/user.c'), embedded_texts['sepia_sample']]
