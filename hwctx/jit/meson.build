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
  'emulator_headers': files(root / 'hwctx/emulator/cuda_emulated.h', root / 'kernels/lib/emulated_thread.h'),
  'sepia_sample': files(root / 'samples/kernels/sepia.cu'),
}
  embedded_texts += {
    table: custom_target(input: texts, output: table + '.c', command: [embed_text, '@OUTPUT@', table, '@INPUT@']),
  }
endforeach

library_sources += files(
  'bytes.c',
  'cache.c',
  'cache_key.c',
  'compiler.c',
  'host_compiler.c',
  'nvrtc.c',
  'user_module.c',
)
library_sources += [embedded_texts['kernel_headers'], embedded_texts['emulator_headers']]
