# It has a folder of its own, so that it can go on the library path without the emulated driver.
shared_library(
  'nvidia-encode',
  'api.c',
  'complain.c',
  'cuda.c',
  'formats.c',
  'inputs.c',
  'log.c',
  'pictures.c',
  'session.c',
  soversion: 1,
  link_args: ['-Wl,-z,nodelete'],
  include_directories: includes,
  dependencies: [nv_headers, system_libraries],
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: emulator_install_dir / 'nvenc',
)
