library_sources += files(
  'c_numbers.c',
  'fields.c',
  'kernel_file.c',
  'pictures.c',
  'program.c',
  'settings.c',
  'sizes.c',
  'user_kernel.c',
)
