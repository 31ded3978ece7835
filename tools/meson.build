launcher_sources = files('launcher/main.c', 'launcher/program.c')
bench_sources = [
  files('bench/gpu_timing.c', 'bench/main.c', 'bench/tool_timing.c'),
  embedded['bench'],
]
