text_packages = {
  'subtitles': {'libass': '>= 0.15', 'fontconfig': '>= 2.13', 'libavformat': '>= 59', 'libavcodec': '>= 59'},
  'drawtext': {'freetype2': '>= 20', 'harfbuzz': '>= 1.7', 'fribidi': '>= 1.0', 'fontconfig': '>= 2.13'},
}
text_sources = {
  'subtitles': files('subtitle_file.c', 'subtitle_fonts.c'),
  'drawtext': files('expansion.c', 'font.c', 'shaping.c', 'text_block.c', 'text_file.c', 'variables.c', 'text_source.c'),
}

text_filters = []
foreach name, packages : text_packages
  libraries = []
  complete = true
  foreach package, version : packages
    libraries += dependency(package, version: version, required: get_option(name), include_type: 'system')
    complete = complete and libraries[-1].found()
  endforeach
  summary(name + '_cuvf', complete, bool_yn: true)
  if complete
    text_filters += name
    filter_dependencies += libraries
    library_sources += text_sources[name]
  endif
endforeach

if text_filters.length() > 0
  library_sources += files('canvas.c', 'list.c', 'masks.c', 'system_fonts.c')
  filter_tests += files(root / 'tests/reference/glyphs.c')
endif
