# NAME stands for `const FilterType NAME_filter` in the first, and `const PassFilterType NAME_filter` in the second.
plain_filters = []
pass_filters = []
subdir('convert')
subdir('colour')
subdir('transfer')
subdir('geometry')
subdir('compose')
subdir('text')
subdir('detail')
subdir('measure')
subdir('user')

declarations = []
entries = []
foreach name : pass_filters
  declarations += 'extern const PassFilterType @0@_filter;'.format(name)
  entries += '&@0@_filter.type,'.format(name)
endforeach
foreach name : plain_filters
  declarations += 'extern const FilterType @0@_filter;'.format(name)
  entries += '&@0@_filter,'.format(name)
endforeach
library_sources += configure_file(
  input: 'table.c.in',
  output: 'table.c',
  configuration: {'DECLARATIONS': '\n'.join(declarations), 'ENTRIES': ' '.join(entries)},
)
