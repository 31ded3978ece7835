library_sources += files('outputs.c', 'padder.c', 'retiming.c', 'scene_score.c', 'sheet.c', 'weighted_sum.c')
