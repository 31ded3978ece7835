library_sources += files('outputs.c', 'padder.c', 'retiming.c', 'sheet.c', 'weighted_sum.c')
