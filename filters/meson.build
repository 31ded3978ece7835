# NAME stands for `const GpuFilterType NAME_filter`.
filters = []
# And here for `const Twin NAME_twin`.
twins = []
subdir('convert')
subdir('colour')
subdir('transfer')
subdir('geometry')
subdir('compose')
subdir('text')
subdir('detail')
subdir('measure')
subdir('quality')
subdir('fields')
subdir('keys')
subdir('draw')
subdir('formula')
subdir('gather')
subdir('palette')
subdir('warp')
subdir('motion')
subdir('steady')
subdir('enhance')
subdir('user')

declarations = []
entries = []
foreach name : filters
  declarations += 'extern const GpuFilterType @0@_filter;'.format(name)
  entries += '&@0@_filter.type,'.format(name)
endforeach
twin_entries = []
foreach name : twins
  declarations += 'extern const Twin @0@_twin;'.format(name)
  twin_entries += '&@0@_twin,'.format(name)
endforeach
library_sources += configure_file(
  input: 'table.c.in',
  output: 'table.c',
  configuration: {
    'DECLARATIONS': '\n'.join(declarations),
    'ENTRIES': ' '.join(entries),
    'TWIN_ENTRIES': ' '.join(twin_entries),
  },
)
