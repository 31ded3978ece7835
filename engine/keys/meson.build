library_sources += files('formats.c', 'key_filter.c')
