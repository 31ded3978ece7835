project(
  'cuvf',
  'c',
  'cpp',
  version: '0.1.0',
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
emulator_install_dir = get_option('libdir') / 'cuvf' / 'emulator'

# Each folder adds to these lists.
library_sources = []
filter_dependencies = []
filter_tests = []
bench_cases = []

subdir('video')
subdir('plugin')
# It finds the text libraries, which decide what kernels there are.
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
  [avfilter, avutil, avcodec, avformat.partial_dependency(compile_args: true)],
  [nv_headers, system_libraries, filter_dependencies],
]
core_library = static_library(
  'cuvf-core',
  library_sources,
  embedded_kernels,
  include_directories: includes,
  dependencies: core_dependencies,
  gnu_symbol_visibility: 'hidden',
)
# For the benchmark and the tests, which reach inside.
core = declare_dependency(link_whole: core_library, include_directories: includes, dependencies: core_dependencies)

subdir('tools')
# Programs are declared here so that they land at the top of the build folder.
launcher = executable('cuvf', launcher_sources, dependencies: system_libraries, install: true)
meson.override_find_program('cuvf', launcher)
install_headers('include/cuvf.h')
install_man('docs/cuvf.1')

# A static FFmpeg cannot go into the shared library, so `static` leaves out everything that needs one.
if get_option('default_library') == 'static'
  cuvf_dependency = cuvf_static_dependency
else
  # The library is preloaded into shells and interpreters too, which do not know where its FFmpeg is.
  ffmpeg_folder = avfilter.get_variable('libdir', default_value: '')
  if ffmpeg_folder == get_option('prefix') / get_option('libdir')
    library_path = '$ORIGIN'
  elif ffmpeg_folder in ['/usr/lib', '/usr/lib64'] or ffmpeg_folder.startswith('/usr/lib/' + host_machine.cpu_family())
    library_path = ''
  else
    library_path = ffmpeg_folder
  endif

  # The soname carries libavfilter's major, so builds for several FFmpegs install side by side.
  libcuvf = shared_library(
    'cuvf',
    dependencies: core,
    soversion: avfilter_major,
    link_args: '-Wl,--version-script=' + meson.current_build_dir() / 'tools/exports.map',
    link_depends: exports,
    install: true,
    install_rpath: library_path,
  )
  cuvf_dependency = declare_dependency(link_with: libcuvf, dependencies: public_dependencies)

  if not meson.is_subproject()
    bench = executable(
      'cuvf-bench',
      bench_sources,
      bench_cases,
      dependencies: core,
      install: true,
      install_rpath: library_path == '' ? '' : ffmpeg_folder,
    )
    subdir('samples/apps')
    if get_option('tests')
      subdir('tests')
    endif
  endif
endif
meson.override_dependency('cuvf', cuvf_dependency)
