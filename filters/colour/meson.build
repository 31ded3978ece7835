filters += ['tonemap', 'colorspace', 'lut3d', 'eq', 'hue', 'fade']
twins += ['recipe', 'tonemap_cuda', 'tonemapx', 'supplied_tonemapx', 'colorspace', 'lut3d', 'eq', 'hue', 'fade']
library_sources += files('colorspace.c', 'eq.c', 'fade.c', 'hue.c', 'lut3d.c', 'tonemap.c')
library_sources += files('colorspace_twin.c', 'tonemap_fork.c', 'tonemap_recipe.c')
filter_tests += files(
  root / 'tests/filters/adjust.c',
  root / 'tests/filters/colorspace.c',
  root / 'tests/filters/dolby_vision.c',
  root / 'tests/filters/hdr_output.c',
  root / 'tests/filters/lut3d.c',
  root / 'tests/filters/placebo.c',
  root / 'tests/filters/scene_peak.c',
  root / 'tests/filters/tonemap.c',
  root / 'tests/reference/adjust.c',
  root / 'tests/reference/colour.c',
  root / 'tests/reference/dolby.c',
  root / 'tests/reference/dolby_sample.c',
  root / 'tests/reference/tonemap.c',
)
bench_cases += files(
  root / 'tests/reference/dolby_sample.c',
  root / 'tools/bench/cases/colour.c',
  root / 'tools/bench/cases/cube.c',
)
