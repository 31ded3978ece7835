# The Python package's side of a part. The PyAV versions that it serves have FFmpeg 8 or later.
python_objects = []
if avfilter_major.to_int() >= 11
  python_objects += static_library(
    'cuvf-python',
    ['codecs.c', 'device.c', 'dlpack.c', 'graph.c', 'memory.c', 'messages.c', 'rebind.c', 'start.c'],
    include_directories: includes,
    dependencies: core_headers,
    gnu_symbol_visibility: 'hidden',
  )
endif
