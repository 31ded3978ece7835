# Each family of filters adds to these lists.
filter_sources = files(
  'common/application_filter.c',
  'common/expression.c',
  'common/fusion.c',
  'common/gpu_filter.c',
  'common/importer.c',
  'common/input_queue.c',
  'common/output_size.c',
  'common/paint.c',
  'common/pass_filter.c',
  'common/sync.c',
  'maths/affine.c',
  'maths/curve_table.c',
  'maths/matrix.c',
  'maths/tone_curve.c',
  'maths/transfer.c',
  'maths/weights.c',
)
filter_dependencies = []
# NAME stands for `const FilterType NAME_filter` in the first, and `const PassFilterType NAME_filter` in the second.
plain_filters = []
pass_filters = []
# A kernel's name: its source, then the macros that select the variant. Each costs JIT time where there is no cubin.
kernel_recipes = {}
filter_tests = []
bench_cases = []
# Recipes for kernels that only the tests or the benchmark run.
test_kernel_recipes = {'probe': [root / 'tests/support/probe.cu']}
bench_kernel_recipes = {'plain_copy': [root / 'tools/bench/plain_copy.cu']}

subdir('pass')
pass_kernel_variants = kernel_recipes.keys().length()
subdir('convert')
subdir('colour')
subdir('transfer')
subdir('lut')
subdir('geometry')
subdir('compose')
subdir('text')
subdir('detail')
subdir('measure')
subdir('user')
subdir('tensor')

declarations = []
entries = []
foreach name : pass_filters
  declarations += 'extern const PassFilterType @0@_filter;'.format(name)
  entries += '&@0@_filter.type,'.format(name)
endforeach
foreach name : plain_filters
  declarations += 'extern const FilterType @0@_filter;'.format(name)
  entries += '&@0@_filter,'.format(name)
endforeach
filter_sources += configure_file(
  input: 'table.c.in',
  output: 'table.c',
  configuration: {'DECLARATIONS': '\n'.join(declarations), 'ENTRIES': ' '.join(entries)},
)
