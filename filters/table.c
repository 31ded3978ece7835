#include "common/pass_filter.h"

extern const FilterType hwdownload_filter;
extern const PassFilterType hwupload_filter;
extern const PassFilterType scale_filter;
extern const PassFilterType tonemap_filter;

const FilterType *const builtin_filters[] = {
    &hwdownload_filter, &hwupload_filter.type, &scale_filter.type, &tonemap_filter.type, NULL,
};
