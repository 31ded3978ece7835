filter_sources = files(
  'table.c',

  'hwdownload.c',
  'hwupload.c',
  'scale.c',
  'tonemap.c',

  'common/gpu_filter.c',
  'common/importer.c',
  'common/output_size.c',
  'common/pass_filter.c',

  'maths/curve_table.c',
  'maths/matrix.c',
  'maths/tone_curve.c',
  'maths/transfer.c',
  'maths/weights.c',

  'pass/colour_stage.c',
  'pass/colour_steps.c',
  'pass/image.c',
  'pass/layout.c',
  'pass/pass.c',
  'pass/plane_stage.c',
  'pass/video.c',
)
