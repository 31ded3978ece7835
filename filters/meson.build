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

optional_filters = configuration_data()
optional_filters.set10('HAS_SUBTITLES', 'subtitles' in text_modules)
optional_filters.set10('HAS_DRAWTEXT', 'drawtext' in text_modules)
optional_filters.set10('HAS_VMAF', jansson.found())
optional_filters.set10('HAS_ONNX', has_onnx)
configure_file(output: 'optional_filters.h', configuration: optional_filters)
library_sources += files('absent.c')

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
