library_sources += files('search.c')
