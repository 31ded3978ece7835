library_sources += files(
  'cube.c',
  'mesh.c',
  'mesh_list.c',
  'mesh_patches.c',
  'patch.c',
  'projection.c',
  'shapes.c',
  'sphere.c',
  'warp.c',
  'warp_filter.c',
)
