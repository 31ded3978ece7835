library_sources += files('blur.c', 'detail_filter.c', 'plan.c')
