library_sources += files('captions.c', 'field_filter.c', 'field_work.c', 'rows.c', 'tally.c')
