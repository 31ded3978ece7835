emulator_sources = files(
  'calls.c',
  'context.c',
  'copy.c',
  'fiber.c',
  'grid.c',
  'heap.c',
  'isolated.c',
  'library.c',
  'memory.c',
  'module.c',
  'objects.c',
  'stream.c',
  'unsupported.c',
)

# FFmpeg closes the driver with each device, so it is kept loaded to report leaks at exit.
emulator = shared_library(
  'cuda',
  emulator_sources,
  soversion: 1,
  link_whole: emulated_kernels,
  link_args: ['-Wl,-z,nodelete'],
  include_directories: includes,
  dependencies: [nv_headers, system_libraries],
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: emulator_install_dir,
)

subdir('nvenc')
