library_sources += files('mesh.c', 'patch.c', 'shapes.c', 'warp.c', 'warp_filter.c')
