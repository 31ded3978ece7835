# These use only what an installation offers.
avcodec = dependency('libavcodec', include_type: 'system', required: false, disabler: true)
sample_dependencies = [cuvf_dependency, avformat, avcodec, nv_headers, system_libraries]

sample_support = static_library('support', 'encode.c', 'source.c', dependencies: sample_dependencies)
foreach name : ['own_filter', 'tensors', 'transcode']
  executable(name, name + '.c', link_with: sample_support, dependencies: sample_dependencies)
endforeach

# For `cuvf --load`. It needs cuvf's header, and not the library.
shared_module(
  'echo',
  'echo.c',
  name_prefix: '',
  dependencies: [cuvf_dependency.partial_dependency(includes: true), avutil, nv_headers, system_libraries],
)
