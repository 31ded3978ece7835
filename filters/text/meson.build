configure_file(output: 'text_config.h', configuration: {'HAS_SUBTITLES': 0, 'HAS_DRAWTEXT': 0})
filter_sources += files('absent.c')
