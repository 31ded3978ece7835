library_sources += files('infill.c', 'ink.c', 'lines.c')
