launcher_code = files(
  '../engine/user/c_numbers.c',
  '../engine/user/sizes.c',
  '../hwctx/jit/nvrtc.c',
  '../loader/built_in.c',
  '../video/byte_order_mark.c',
  'launcher/capture.c',
  'launcher/check_kernel.c',
  'launcher/check_needs.c',
  'launcher/environment.c',
  'launcher/get_model.c',
  'launcher/info.c',
  'launcher/main.c',
  'launcher/paths.c',
  'launcher/shims.c',
)
launcher_code += embedded_texts['kernel_headers']
launcher_sources = launcher_code + files('../engine/quality/known_models.c')
bench_sources = [
  files('bench/gpu_timing.c', 'bench/main.c', 'bench/npp.c', 'bench/stopwatch.c'),
  files('bench/temporary.c', 'bench/tool_timing.c'),
  embedded['bench'],
]

public_dependencies = [declare_dependency(include_directories: include_directories('../include')), avfilter, avutil]
packages = {}
if get_option('default_library') != 'static'
  packages += {'cuvf': {'LIBS': '-lcuvf', 'REQUIRES': 'libavfilter libavutil'}}
endif

if get_option('default_library') != 'shared'
  interposed = []
  foreach entry : import('fs').read('../plugin/interposed.h').split(' X(')
    name = entry.split(')')[0]
    interposed += name.startswith('av') ? [name] : []
  endforeach
  wrap_flags = ['-Wl,--wrap=' + ',--wrap='.join(interposed)]

  wrapped_stock = static_library(
    'cuvf-wrapped',
    '../plugin/linked_wrapped.c',
    dependencies: [avfilter, avutil],
    gnu_symbol_visibility: 'hidden',
  )
  libcuvf_static = custom_target(
    input: [core_library, kernel_library, wrapped_stock],
    output: 'libcuvf.a',
    command: [
      [find_program('packaging/make-static.sh'), '@OUTPUT@', '@INPUT@', ' '.join(interposed)],
      [find_program('ar'), find_program('objcopy'), cc.cmd_array()],
    ],
    install: true,
    install_dir: get_option('libdir'),
  )
  cuvf_static_dependency = declare_dependency(
    link_with: libcuvf_static,
    link_args: wrap_flags,
    dependencies: [public_dependencies, avformat, avcodec, filter_dependencies, system_libraries],
  )
  meson.override_dependency('cuvf-static', cuvf_static_dependency)

  required = ['libavfilter', 'libavformat', 'libavcodec']
  foreach library : filter_dependencies
    required += library.type_name() == 'pkgconfig' and library.name() not in required ? [library.name()] : []
  endforeach
  packages += {
    'cuvf-static': {
      'LIBS': ' '.join(['-l:libcuvf.a', '-pthread', '-lm', '-ldl'] + wrap_flags),
      'REQUIRES': ' '.join(required + ['libavutil']),
    },
  }
endif

# The prefix is given from the file's own place, so that an installation can be moved.
package_folder = get_option('libdir') / 'pkgconfig'
package_prefix = '${pcfiledir}'
foreach unused : package_folder.split('/')
  package_prefix = package_prefix / '..'
endforeach
foreach name, fields : packages
  configure_file(
    input: 'packaging/cuvf.pc.in',
    output: name + '.pc',
    configuration: fields + {
      'NAME': name,
      'VERSION': meson.project_version(),
      'PREFIX': package_folder.startswith('/') ? get_option('prefix') : package_prefix,
      'LIBDIR': '${prefix}' / get_option('libdir'),
      'INCLUDEDIR': '${prefix}' / get_option('includedir'),
    },
    install_dir: package_folder,
  )
endforeach

if 'cuvf' in packages
  cmake_folder = get_option('libdir') / 'cmake' / 'cuvf'
  cmake_prefix = '.'
  foreach unused : cmake_folder.split('/')
    cmake_prefix = cmake_prefix / '..'
  endforeach
  foreach name : ['cuvf-config.cmake', 'cuvf-config-version.cmake']
    configure_file(
      input: 'packaging' / name + '.in',
      output: name,
      configuration: {
        'VERSION': meson.project_version(),
        'CMAKE_INCLUDEDIR': (cmake_folder.startswith('/') ? get_option('prefix') : cmake_prefix) / get_option('includedir'),
      },
      install_dir: cmake_folder,
    )
  endforeach
endif
