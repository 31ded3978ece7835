library_sources += files('between.c', 'search.c')
