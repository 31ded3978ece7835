filters += ['perspective']
twins += ['perspective']
library_sources += files('perspective.c')
