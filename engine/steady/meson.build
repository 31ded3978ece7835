library_sources += files('camera_fit.c', 'framing.c', 'intent.c', 'path.c', 'path_log.c', 'smoothing.c', 'tracker.c')
