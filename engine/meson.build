library_sources += files(
  'expression.c',
  'fusion.c',
  'gpu_filter.c',
  'importer.c',
  'input_queue.c',
  'output_size.c',
  'pass_filter.c',
  'sync.c',
  'view.c',
)
subdir('pass')
subdir('colour')
subdir('compose')
subdir('detail')
subdir('measure')
subdir('text')
subdir('user')
