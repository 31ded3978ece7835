bench_cases += files(root / 'tools/bench/npp.c')
