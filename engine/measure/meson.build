library_sources += files('meter.c', 'reduction.c', 'report.c', 'score.c')
