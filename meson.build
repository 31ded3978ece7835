project(
  'cuvf',
  'c',
  'cpp',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>= 0.61',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'warning_level=2', 'buildtype=debugoptimized', 'b_lundef=false'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  cc.get_supported_arguments(
    '-Wshadow',
    '-Wundef',
    '-Wmissing-prototypes',
    '-Wno-missing-field-initializers',
    # Option tables override their macros' defaults.
    '-Wno-override-init',
    '-Wno-initializer-overrides',
  ),
  language: 'c',
)

avfilter = dependency('libavfilter', version: '>= 8.44', include_type: 'system')
avutil = dependency('libavutil', version: '>= 57.28', include_type: 'system')
avformat = dependency('libavformat', include_type: 'system')
avcodec = dependency('libavcodec', include_type: 'system')
nv_headers = dependency('ffnvcodec', include_type: 'system')
system_libraries = [dependency('threads'), cc.find_library('m'), cc.find_library('dl', required: false)]
avfilter_major = avfilter.version().split('.')[0]

root = meson.project_source_root()
includes = include_directories('.', 'include')
private_dir = get_option('libdir') / 'cuvf'
emulator_install_dir = private_dir / 'emulator'

# Each folder adds to these lists.
library_sources = []
filter_dependencies = []
filter_tests = []
bench_cases = []

subdir('video')
subdir('plugin')
subdir('engine')
subdir('kernels')
subdir('hwctx')
subdir('filters')
subdir('auto')
subdir('api')

# A sanitizer's runtime has to be loaded before anything else, which a stock ffmpeg does not do for us.
sanitizer_runtime = ''
foreach name, library : {'address': 'libasan.so', 'thread': 'libtsan.so'}
  if get_option('b_sanitize').contains(name)
    sanitizer_runtime = run_command(cc.cmd_array(), '-print-file-name=' + library, check: true).stdout().strip()
  endif
endforeach

config = configuration_data()
config.set_quoted('CUVF_VERSION', meson.project_version())
config.set_quoted('CUVF_KERNEL_TARGETS', kernel_targets)
config.set_quoted('CUVF_BINDIR', get_option('prefix') / get_option('bindir'))
config.set_quoted('CUVF_LIBDIR', get_option('prefix') / get_option('libdir'))
config.set_quoted('CUVF_SANITIZER_RUNTIME', sanitizer_runtime)
configure_file(output: 'build_config.h', configuration: config)

core_dependencies = [
  [avfilter, avutil, avcodec, avformat],
  [nv_headers, system_libraries, filter_dependencies],
]
core_headers = []
foreach library : [avfilter, avutil, avcodec, avformat, nv_headers] + filter_dependencies
  core_headers += library.partial_dependency(compile_args: true, includes: true)
endforeach
core_library = static_library(
  'cuvf-core',
  library_sources,
  include_directories: includes,
  dependencies: [core_headers, system_libraries],
  gnu_symbol_visibility: 'hidden',
)
kernel_library = static_library('cuvf-kernel-images', embedded_kernels, include_directories: includes)
# For the benchmark and the tests, which reach inside.
core = declare_dependency(
  sources: 'plugin/linked_ahead.c',
  link_whole: [core_library, kernel_library],
  include_directories: includes,
  dependencies: core_dependencies,
)

subdir('python/native')
subdir('loader')
subdir('tools')
# Programs are declared here so that they land at the top of the build folder.
launcher = executable('cuvf', launcher_sources, include_directories: includes, dependencies: system_libraries, install: true)
meson.override_find_program('cuvf', launcher)
install_headers('include/cuvf.h')
install_man('docs/cuvf.1')

# A static FFmpeg cannot go into the shared library, so `static` leaves out everything that needs one.
if get_option('default_library') == 'static'
  cuvf_dependency = cuvf_static_dependency
else
  loader = {'link_whole': loader_objects, 'link_depends': loader_exports, 'install': true}
  libcuvf = shared_library('cuvf', soversion: 1, link_args: loader_link_args, kwargs: loader)
  # The name that programs linked with cuvf 0.1 ask for.
  shared_module(
    'libcuvf.so',
    name_prefix: '',
    name_suffix: avfilter_major,
    link_args: [loader_link_args, '-Wl,-soname,libcuvf.so.' + avfilter_major],
    kwargs: loader,
  )
  # Parts for several majors install side by side, and share the kernels.
  part = shared_module(
    'cuvf-avfilter-' + avfilter_major,
    link_whole: [core_library, python_objects, part_objects],
    link_with: shared_library('cuvf-kernels', link_whole: kernel_library, install: true, install_dir: private_dir),
    link_args: '-Wl,-Bsymbolic',
    dependencies: system_libraries,
    install: true,
    install_dir: private_dir,
    install_rpath: '$ORIGIN',
  )
  # As a source, the part is built along with a program that needs it.
  cuvf_dependency = declare_dependency(
    link_with: libcuvf,
    sources: custom_target(output: 'cuvf-part.h', command: ['touch', '@OUTPUT@'], depends: part),
    dependencies: public_dependencies,
  )

  if not meson.is_subproject()
    if get_option('programs')
      ffmpeg_folder = avfilter.get_variable('libdir', default_value: '')
      is_system = ffmpeg_folder in ['/usr/lib', '/usr/lib64'] or ffmpeg_folder.startswith('/usr/lib/' + host_machine.cpu_family())
      executable(
        'cuvf-bench',
        bench_sources,
        bench_cases,
        dependencies: core,
        install: true,
        install_rpath: is_system ? '' : ffmpeg_folder,
      )
      subdir('samples/apps')
    endif
    if get_option('tests')
      subdir('tests')
    endif
  endif
endif
meson.override_dependency('cuvf', cuvf_dependency)
