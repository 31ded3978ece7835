hwctx_sources = files(
  'device.c',
  'download.c',
  'driver.c',
  'host_copy.c',
  'memory.c',
  'modules.c',
  'picture.c',
  'pinned.c',
  'pool.c',
  'stream.c',
  'upload.c',
  'user_module.c',
)
