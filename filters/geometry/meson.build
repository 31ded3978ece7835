filters += ['crop', 'pad', 'transpose', 'hflip', 'vflip', 'autorotate']
twins += ['crop', 'pad', 'transpose', 'transpose_npp', 'hflip', 'vflip']
library_sources += files('autorotate.c', 'crop.c', 'flip.c', 'pad.c', 'transpose.c')
filter_tests += files(root / 'tests/filters/geometry.c', root / 'tests/reference/geometry.c')
bench_cases += files(root / 'tools/bench/cases/geometry.c')
