# These use only what an installation offers.
avcodec = dependency('libavcodec', include_type: 'system', required: false, disabler: true)
sample_dependencies = [cuvf_dependency, avformat, avcodec, nv_headers, system_libraries]

sample_support = static_library('support', 'encode.c', 'source.c', dependencies: sample_dependencies)
foreach name : ['own_filter', 'tensors', 'transcode']
  executable(name, name + '.c', link_with: sample_support, dependencies: sample_dependencies)
endforeach
