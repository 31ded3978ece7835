library_sources += files('blender.c', 'conform.c', 'mosaic.c', 'pieces.c', 'placer.c', 'still.c', 'transition.c')
