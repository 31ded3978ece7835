library_sources += files(
  'colour_light.c',
  'colour_planes.c',
  'colour_program.c',
  'colour_stage.c',
  'colour_steps.c',
  'colour_tone.c',
  'fill.c',
  'halving.c',
  'image.c',
  'launch_plan.c',
  'merge.c',
  'move_stage.c',
  'orientation.c',
  'paint.c',
  'pass.c',
  'pass_plan.c',
  'plane_stage.c',
  'rgb_stage.c',
)
filter_tests += files(
  root / 'tests/filters/fusion.c',
  root / 'tests/filters/fusion_chains.c',
  root / 'tests/filters/pass_plan.c',
  root / 'tests/filters/placing.c',
  root / 'tests/reference/chain.c',
  root / 'tests/support/fusion.c',
)
bench_cases += files(root / 'tools/bench/cases/fusion.c')
