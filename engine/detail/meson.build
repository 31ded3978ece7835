library_sources += files('blur.c', 'convolution.c', 'detail_filter.c', 'plan.c', 'recursion.c')
library_sources += files(root / 'plugin/quirks_detail.c')
