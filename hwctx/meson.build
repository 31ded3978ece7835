library_sources += files(
  'abilities.c',
  'device.c',
  'download.c',
  'driver.c',
  'host_copy.c',
  'memory.c',
  'modules.c',
  'picture.c',
  'pinned.c',
  'pool.c',
  'readback.c',
  'stream.c',
  'timer.c',
  'upload.c',
)
subdir('jit')
subdir('emulator')
