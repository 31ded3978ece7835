# The allocators that tests/support/allocations.c can make fail.
wrapped = []
foreach name : [
  'av_buffer_create',
  'av_buffer_pool_get',
  'av_buffer_pool_init2',
  'av_buffer_ref',
  'av_buffersrc_parameters_alloc',
  'av_calloc',
  'av_frame_alloc',
  'av_frame_clone',
  'av_frame_copy_props',
  'av_frame_get_buffer',
  'av_get_token',
  'av_hwframe_ctx_alloc',
  'av_malloc',
  'av_malloc_array',
  'av_mallocz',
  'av_realloc_array',
  'av_strdup',
  'avfilter_graph_alloc',
]
  wrapped += '-Wl,--wrap=' + name
endforeach
# And those whose padding tests/support/padding.c can fill.
padded = '-Wl,--wrap=gpu_pool_get,--wrap=gpu_pool_fill,--wrap=gpu_upload_copy,--wrap=gpu_scratch_assign,--wrap=gpu_buffer_reserve'

executable(
  'cuvf-tests',
  'auto/cases.c',
  'auto/differential.c',
  'auto/gaps.c',
  'auto/twin_cases.c',
  'core/applications.c',
  'core/driver.c',
  'core/emulator.c',
  'core/failures.c',
  'core/harness.c',
  'core/locale.c',
  'core/named_formats.c',
  'core/option_sweep.c',
  'core/parsing.c',
  'core/promises.c',
  'core/reference_docs.c',
  'reference/planes.c',
  'reference/promised.c',
  'reference/resample.c',
  'support/allocations.c',
  'support/call_counts.c',
  'support/check.c',
  'support/driver_faults.c',
  'support/decimal_commas.c',
  'support/driver_function.c',
  'support/example.c',
  'support/gpu.c',
  'support/graph.c',
  'support/padding.c',
  'support/pass_rig.c',
  'support/pictures.c',
  'support/probe_rig.c',
  filter_tests,
  embedded['tests'],
  dependencies: core,
  link_whole: emulated['tests'],
  c_args: '-DPASS_KERNEL_VARIANTS=@0@'.format(pass_kernel_variants),
  link_args: [wrapped, padded],
  # The emulator looks the test kernel up by name.
  export_dynamic: true,
)

# With CUVF_TEST_PADDING, the command-line suites use this launcher, and so the library beside it, which is in one piece.
executable('cuvf', launcher_sources, include_directories: includes, dependencies: system_libraries)
shared_library(
  'cuvf',
  'support/driver_function.c',
  'support/padding.c',
  dependencies: core,
  soversion: 1,
  link_args: padded,
)

executable(
  'cuvf-small-models',
  launcher_code,
  'support/small_models.c',
  include_directories: includes,
  dependencies: system_libraries,
)

foreach name : ['encoder_spy', 'false_ffmpeg']
  shared_module(name, 'support' / name + '.c', name_prefix: '', dependencies: [avfilter, avutil, system_libraries])
endforeach
# It is also preloaded into programs that have no sanitizer's runtime.
shared_module(
  'cuda_decoder',
  'support/cuda_decoder.c',
  name_prefix: '',
  dependencies: [avutil, system_libraries],
  override_options: ['b_sanitize=none'],
)
shared_module(
  'false_nvdec',
  'support/cuda_decoder.c',
  'support/false_nvdec.c',
  name_prefix: '',
  dependencies: [nv_headers, avutil, system_libraries],
  link_args: '-Wl,-soname,libnvcuvid.so.1',
)
executable('nvenc_client', 'support/nvenc_client.c', dependencies: [nv_headers, system_libraries])
