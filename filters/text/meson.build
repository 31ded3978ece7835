text_config = configuration_data()
foreach name : text_packages.keys()
  text_config.set10('HAS_' + name.to_upper(), name in text_modules)
endforeach
text_config.set10('HAS_VMAF', jansson.found())
text_config.set10('HAS_ONNX', has_onnx)
configure_file(output: 'text_config.h', configuration: text_config)

library_sources += files('absent.c')
text_filters = []
foreach name : text_modules
  text_filters += {'subtitles': ['subtitles', 'ass'], 'drawtext': ['drawtext']}[name]
endforeach
foreach name : text_filters
  filters += name
  twins += name
  library_sources += files(name + '.c')
  filter_tests += files(root / 'tests/filters' / name + '.c')
  bench_cases += files(root / 'tools/bench/cases' / name + '.c')
endforeach
if 'drawtext' in text_modules
  filter_tests += files(root / 'tests/filters/drawtext_fonts.c')
endif
