library_sources += files(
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
