text_packages = {
  'subtitles': {'libass': '>= 0.15', 'fontconfig': '>= 2.13', 'libavformat': '>= 59', 'libavcodec': '>= 59'},
  'drawtext': {'freetype2': '>= 20', 'harfbuzz': '>= 1.7', 'fribidi': '>= 1.0', 'fontconfig': '>= 2.13'},
}
text_sources = {
  'subtitles': files('subtitle_file.c', 'subtitle_fonts.c', 'subtitles.c'),
  'drawtext': files(
    'drawtext.c',
    'expansion.c',
    'font.c',
    'shaping.c',
    'text_block.c',
    'text_file.c',
    'variables.c',
    'wording.c',
  ),
}

text_config = configuration_data()
has_text = false
foreach name, packages : text_packages
  libraries = []
  complete = true
  foreach package, version : packages
    libraries += dependency(package, version: version, required: get_option(name), include_type: 'system')
    complete = complete and libraries[-1].found()
  endforeach
  text_config.set10('HAS_' + name.to_upper(), complete)
  summary(name + '_cuvf', complete, bool_yn: true)
  if complete
    has_text = true
    plain_filters += name
    filter_dependencies += libraries
    filter_sources += text_sources[name]
    filter_tests += files(root / 'tests/filters' / name + '.c')
    bench_cases += files(root / 'tools/bench/cases' / name + '.c')
  endif
endforeach
configure_file(output: 'text_config.h', configuration: text_config)

filter_sources += files('absent.c')
if has_text
  filter_sources += files('canvas.c', 'list.c', 'masks.c', 'system_fonts.c')
  filter_tests += files(root / 'tests/reference/glyphs.c')
  kernel_recipes += {
    'glyphs_8': [root / 'kernels/glyphs.cu', '-DSAMPLE_BYTES=1'],
    'glyphs_16': [root / 'kernels/glyphs.cu', '-DSAMPLE_BYTES=2'],
  }
endif
