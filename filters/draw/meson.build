filters += ['drawbox', 'drawgrid', 'delogo']
twins += ['drawbox', 'drawgrid', 'delogo']
library_sources += files('delogo.c', 'drawbox.c')
filter_tests += files(root / 'tests/filters/delogo.c', root / 'tests/filters/drawbox.c')
bench_cases += files(root / 'tools/bench/cases/draw.c')
