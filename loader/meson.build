# The symbol versions that entries.c uses.
versions = []
foreach prefix, majors : {'FILTER': [3, 22], 'FORMAT': [59, 63], 'CODEC': [59, 63], 'UTIL': [57, 61]}
  foreach major : range(majors[0], majors[1] + 1)
    versions += 'LIBAV@0@_@1@ { global: av*; };'.format(prefix, major)
  endforeach
endforeach
loader_exports = configure_file(
  input: 'exports.map.in',
  output: 'exports.map',
  configuration: {'VERSIONS': '\n'.join(versions)},
)

loader_objects = static_library(
  'cuvf-loader',
  ['api.c', 'at_start.c', 'built_in.c', 'entries.c', 'hosts.c', 'libraries.c', 'objects.c', 'routes.c'],
  include_directories: includes,
  # A musl program that inherits LD_PRELOAD would not start for want of the checked functions.
  c_args: '-U_FORTIFY_SOURCE',
  override_options: ['b_lto=false'],
  gnu_symbol_visibility: 'hidden',
)
loader_link_args = ['-Wl,--version-script=' + meson.current_build_dir() / 'exports.map', '-Wl,-z,lazy,-z,nodelete']

import_list = custom_target(
  input: [core_library, python_objects],
  output: 'import_list.h',
  command: [find_program('part/list-imports.sh'), '@OUTPUT@', find_program('nm'), '@INPUT@'],
)
part_objects = static_library(
  'cuvf-part',
  ['part/imports.c', 'part/modules.c', 'part/start.c', import_list],
  include_directories: includes,
  dependencies: core_headers,
  override_options: ['b_lto=false'],
  gnu_symbol_visibility: 'hidden',
)
