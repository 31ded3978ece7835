library_sources += files('fields.c', 'kernel_file.c', 'pictures.c', 'program.c', 'settings.c', 'sizes.c')
