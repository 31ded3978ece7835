filters += ['chromakey', 'colorkey', 'despill', 'alphamerge', 'alphaextract']
twins += ['chromakey', 'colorkey', 'despill', 'alphamerge', 'alphaextract']
library_sources += files('alphaextract.c', 'alphamerge.c', 'chromakey.c', 'colorkey.c', 'despill.c')
filter_tests += files(
  root / 'tests/filters/keys.c',
  root / 'tests/filters/masks.c',
  root / 'tests/reference/keys.c',
  root / 'tests/support/beside_stock.c',
)
bench_cases += files(root / 'tools/bench/cases/keys.c')
