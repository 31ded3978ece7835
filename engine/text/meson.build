text_packages = {
  'subtitles': {'libass': '>= 0.15', 'fontconfig': '>= 2.13', 'libavformat': '>= 59', 'libavcodec': '>= 59'},
  'drawtext': {'freetype2': '>= 20', 'harfbuzz': '>= 1.7', 'fribidi': '>= 1.0', 'fontconfig': '>= 2.13'},
}
text_sources = {
  'subtitles': files(
    'ass_keys.c',
    'subtitle_drawing.c',
    'subtitle_file.c',
    'subtitle_filter.c',
    'subtitle_fonts.c',
    'subtitle_log.c',
  ),
  'drawtext': files(
    'cache.c',
    'caption.c',
    'clusters.c',
    'expansion.c',
    'face.c',
    'fallback.c',
    'font.c',
    'glyph.c',
    'glyph_picture.c',
    'layer_tables.c',
    'line.c',
    'shaping.c',
    'text_block.c',
    'text_source.c',
    'variables.c',
  ),
}

text_modules = []
foreach name, packages : text_packages
  libraries = []
  complete = true
  foreach package, version : packages
    libraries += dependency(package, version: version, required: get_option(name), include_type: 'system')
    complete = complete and libraries[-1].found()
  endforeach
  summary(name == 'subtitles' ? 'subtitles_cuvf, ass_cuvf' : 'drawtext_cuvf', complete, bool_yn: true)
  if complete
    text_modules += name
    filter_dependencies += libraries
    library_sources += text_sources[name]
  endif
endforeach

library_sources += files('list.c', 'text_file.c')
if text_modules.length() > 0
  library_sources += files('canvas.c', 'canvas_draw.c', 'ink.c', 'masks.c', 'system_fonts.c')
  filter_tests += files(root / 'tests/reference/glyphs.c')
endif
