# NAME stands for `const GpuFilterType NAME_filter`.
filters = []
subdir('convert')
subdir('colour')
subdir('transfer')
subdir('geometry')
subdir('compose')
subdir('text')
subdir('detail')
subdir('measure')
subdir('fields')
subdir('user')

declarations = []
entries = []
foreach name : filters
  declarations += 'extern const GpuFilterType @0@_filter;'.format(name)
  entries += '&@0@_filter.type,'.format(name)
endforeach
library_sources += configure_file(
  input: 'table.c.in',
  output: 'table.c',
  configuration: {'DECLARATIONS': '\n'.join(declarations), 'ENTRIES': ' '.join(entries)},
)
