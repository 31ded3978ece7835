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
