library_sources += files('blender.c', 'conform.c', 'mosaic.c', 'pieces.c', 'tiler.c', 'still.c', 'transition.c')
