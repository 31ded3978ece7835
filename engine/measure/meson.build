library_sources += files('extremes.c', 'meter.c', 'reduction.c', 'report.c', 'scene.c', 'score.c', 'weighted_error.c', 'written_files.c')
