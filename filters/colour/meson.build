filters += ['tonemap', 'colorspace', 'lut3d', 'eq', 'hue', 'fade']
twins += ['recipe', 'tonemap_cuda', 'tonemapx', 'supplied_tonemapx', 'colorspace', 'lut3d', 'eq', 'hue', 'fade']
library_sources += files('colorspace.c', 'eq.c', 'fade.c', 'hue.c', 'lut3d.c', 'tonemap.c')
library_sources += files('colorspace_twin.c', 'tonemap_fork.c', 'tonemap_recipe.c')
filter_tests += files(
  root / 'tests/filters/adjust.c',
  root / 'tests/filters/colorspace.c',
  root / 'tests/filters/colour_strips.c',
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

grading_filters = ['colorbalance', 'colorchannelmixer', 'colorlevels', 'colormatrix', 'colortemperature', 'curves']
grading_filters += ['lut', 'lut1d', 'negate', 'noise', 'vibrance', 'vignette']
foreach name : grading_filters
  library_sources += files(name + '.c')
endforeach
filters += grading_filters + ['lutrgb', 'lutyuv']
twins += grading_filters + ['lutrgb', 'lutyuv']
filter_tests += files(
  root / 'tests/filters/grade.c',
  root / 'tests/filters/grade_curves.c',
  root / 'tests/filters/grade_fusion.c',
  root / 'tests/filters/grade_lens.c',
  root / 'tests/filters/grade_tables.c',
  root / 'tests/support/grading.c',
)
bench_cases += files(root / 'tools/bench/cases/grade.c')
