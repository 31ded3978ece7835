/* A FilterType in the shape that libavfilter runs. */
#pragma once

#include "filter.h"
#include "layout.h"

typedef struct Descriptor {
    PrivateFilter filter;
    const FilterType *type;
    AVClass class;
    PrivatePad inputs[2];
    PrivatePad output;
} Descriptor;

void descriptor_build(Descriptor *descriptor, const FilterType *type);

static inline const AVFilter *descriptor_filter(const Descriptor *descriptor)
{
    return (const AVFilter *)&descriptor->filter;
}

/* The state of one of our filters, or NULL for a stock one. */
Filter *our_filter(const AVFilterContext *context);
