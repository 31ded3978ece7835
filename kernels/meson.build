# Each folder lists its variants: a kernel's name, its source, then the macros that select the variant.
# Each costs JIT time where there is no cubin. Those with -DTENSOR_CORES are for Turing and later.
kernel_recipes = {}
left_out = []
folders = ['pass', 'compose', 'detail', 'measure', 'fields', 'tensor', 'text', 'transfer']
folders += ['keys', 'draw', 'formula', 'gather', 'palette', 'warp', 'motion', 'steady', 'quality']
folders += ['enhance', 'network']
foreach folder : folders
  subdir(folder)
  foreach name, variant : variants
    recipe = [meson.current_source_dir() / folder / variant[0]]
    foreach i : range(1, variant.length())
      recipe += variant[i]
    endforeach
    if 'all' in get_option('kernels') or folder in get_option('kernels')
      kernel_recipes += {name: recipe}
    else
      left_out += name
    endif
  endforeach
  if folder == 'pass'
    pass_kernel_variants = variants.keys().length()
  endif
endforeach

test_kernel_recipes = {'probe': [root / 'tests/support/probe.cu'], 'primitives': [root / 'tests/core/primitives.cu']}
bench_kernel_recipes = {'plain_copy': [root / 'tools/bench/plain_copy.cu']}
kernel_sets = {'product': kernel_recipes, 'bench': bench_kernel_recipes}
if get_option('tests')
  kernel_sets += {'tests': test_kernel_recipes}
endif

choice = get_option('kernel_compiler')
nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: choice in ['nvcc', 'both'])
clang = find_program('clang', required: choice in ['clang', 'both'])
use_nvcc = nvcc.found() and choice != 'clang'
use_clang = clang.found() and choice != 'nvcc'
if not use_nvcc and not use_clang
  error('The kernels need clang or nvcc. Install either.')
endif

kernel_flags = ['-std=c++17', '-I' + meson.project_source_root()]
cubin_flags = {'any': [], 'tensor_cores': []}
cubin_names = []
if use_nvcc
  oldest = run_command(nvcc, '--list-gpu-arch', check: true).stdout().split()[0]
  known = run_command(nvcc, '--list-gpu-code', check: true).stdout().split()
  foreach capability : get_option('cubins')
    if 'sm_' + capability in known
      # Tensor cores have other instructions in each generation, so those cubins do not come from the common PTX.
      own = capability.to_int() < 75 ? [] : ['-gencode=arch=compute_@0@,code=sm_@0@'.format(capability)]
      cubin_flags = {
        'any': cubin_flags['any'] + ['-gencode=arch=@0@,code=sm_@1@'.format(oldest, capability)],
        'tensor_cores': cubin_flags['tensor_cores'] + own,
      }
      cubin_names += 'sm_' + capability
    endif
  endforeach
  nvcc_command = [nvcc, kernel_flags, get_option('werror') ? ['-Werror=all-warnings'] : [], '-MD', '-MF', '@DEPFILE@']
  ptx_command = [nvcc_command, '-ptx']
  ptx_targets = {'any': '-arch=' + oldest, 'tensor_cores': '-arch=compute_75'}
  kernel_targets = 'PTX for @0@ (nvcc)'.format(oldest.replace('compute', 'sm'))
endif
if use_clang
  cache = find_program('ccache', required: false)
  # This PTX runs on the cards and drivers that newer toolkits have dropped.
  ptx_command = [
    cache.found() ? [cache] : [],
    [clang, kernel_flags, '-x', 'cuda', '-S', '-O3', '--cuda-device-only'],
    ['-nocudainc', '-nocudalib', '--cuda-path=/nonexistent', '-ffreestanding'],
    # A lambda that is left as a call makes each thread copy all the parameters to local memory.
    ['-mllvm', '-inline-threshold=100000'],
    ['-Wall', '-Wno-unused-function', '-Wno-pass-failed', get_option('werror') ? ['-Werror'] : []],
    ['-MD', '-MF', '@DEPFILE@'],
  ]
  ptx_targets = {
    'any': ['--cuda-gpu-arch=sm_50', '-Xclang', '-target-feature', '-Xclang', '+ptx60'],
    'tensor_cores': ['--cuda-gpu-arch=sm_75', '-Xclang', '-target-feature', '-Xclang', '+ptx65'],
  }
  kernel_targets = 'PTX for sm_50 (clang)'
endif
if cubin_names.length() > 0
  kernel_targets += ', cubins for ' + ' '.join(cubin_names)
endif
if left_out.length() > 0
  kernel_targets += ', only of: ' + ' '.join(get_option('kernels'))
endif
summary('kernels', kernel_targets)

embed = find_program('embed.sh')
embedded = {}
emulated = {}
foreach set, kernels : kernel_sets
  sources = []
  host_builds = []
  foreach name, recipe : kernels
    defines = ['-DKERNEL_NAME=' + name]
    foreach i : range(1, recipe.length())
      defines += recipe[i]
    endforeach

    needs = '-DTENSOR_CORES' in defines ? 'tensor_cores' : 'any'
    images = [
      custom_target(
        input: recipe[0],
        output: name + '.ptx',
        depfile: name + '.ptx.d',
        command: [ptx_command, ptx_targets[needs], defines, '@INPUT@', '-o', '@OUTPUT@'],
      ),
    ]
    if cubin_flags[needs].length() > 0
      images += custom_target(
        input: recipe[0],
        output: name + '.fatbin',
        depfile: name + '.fatbin.d',
        # Turing holds fewer threads than some kernels ask to have resident. ptxas rightly ignores that, but warns.
        command: [nvcc_command, '-fatbin', '-Xptxas=--disable-warnings', cubin_flags[needs], defines, '@INPUT@', '-o', '@OUTPUT@'],
      )
    endif
    sources += custom_target(input: images, output: name + '.c', command: [embed, '@OUTPUT@', name, '@INPUT@'])

    # The emulator checks kernels' accesses itself, and ThreadSanitizer cannot follow its fibers.
    host_builds += static_library(
      'emulated_' + name,
      'emulated.cpp',
      cpp_args: [defines, '-DCUVF_EMULATED', '-DKERNEL_SOURCE="@0@"'.format(recipe[0]), '-g1'],
      override_options: get_option('b_sanitize').contains('thread') ? ['b_sanitize=none'] : [],
      include_directories: includes,
      gnu_symbol_visibility: 'hidden',
      build_by_default: false,
    )
  endforeach
  embedded += {set: sources}
  emulated += {set: host_builds}
endforeach

embedded_kernels = [embedded['product'], files('targets.c')]
foreach name : left_out
  embedded_kernels += custom_target(output: name + '.c', command: [embed, '@OUTPUT@', name])
endforeach
emulated_kernels = emulated['product']
