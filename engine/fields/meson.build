library_sources += files('captions.c', 'field_filter.c', 'rows.c', 'tally.c')
