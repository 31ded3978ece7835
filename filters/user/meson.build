filter_tests += files(root / 'tests/core/primitives.c')
test_kernel_recipes += {'primitives': [root / 'tests/core/primitives.cu']}
