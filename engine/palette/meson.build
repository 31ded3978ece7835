library_sources += files('histogram.c', 'mapper.c', 'median_cut.c', 'oklab.c', 'palette_frames.c', 'pixels.c')
