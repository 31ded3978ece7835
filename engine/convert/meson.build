library_sources += files('light_curves.c', 'passes.c', 'recoding.c', 'stock_colours.c', 'swscale_flags.c')
