library_sources += files('cube.c', 'mesh.c', 'patch.c', 'projection.c', 'shapes.c', 'sphere.c', 'warp.c', 'warp_filter.c')
