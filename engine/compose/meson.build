library_sources += files(
  'blender.c',
  'conform.c',
  'mosaic.c',
  'pair.c',
  'pieces.c',
  'tiler.c',
  'still.c',
  'transition.c',
  'transition_mixes.c',
  'transition_pieces.c',
  'transition_shapes.c',
  'wide_blend.c',
)
