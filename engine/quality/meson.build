library_sources += files(
  'adm.c',
  'luma.c',
  'motion.c',
  'sensitivity.c',
  'vif.c',
)
