library_sources += files('network.c')
