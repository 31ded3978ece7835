library_sources += files(
  'arithmetic.c',
  'blending.c',
  'compiler.c',
  'functions.c',
  'names.c',
  'parser.c',
  'runner.c',
  'tree.c',
)
