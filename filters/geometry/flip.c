/* hflip_cuvf and vflip_cuvf. */
#include "engine/options.h"
#include "engine/pass_filter.h"

#define STATE PassFilter
static const AVOption options[] = {COMMON_OPTIONS};

static int describe_hflip(void *state, const AVFrame *frame, Pass *pass)
{
    (void)state, (void)frame;
    pass->orientation = MIRROR_X;
    return 0;
}

static int describe_vflip(void *state, const AVFrame *frame, Pass *pass)
{
    (void)state, (void)frame;
    pass->orientation = MIRROR_Y;
    return 0;
}

const GpuFilterType hflip_filter = PASS_FILTER("hflip_cuvf", "Mirror the picture left to right on the GPU.", options,
                                               FILTER_TIMELINE, .describe = describe_hflip);

const GpuFilterType vflip_filter = PASS_FILTER("vflip_cuvf", "Mirror the picture top to bottom on the GPU.", options,
                                               FILTER_TIMELINE, .describe = describe_vflip);

const Twin hflip_twin = {"hflip", &hflip_filter.type};

const Twin vflip_twin = {"vflip", &vflip_filter.type, FOLLOWS_SIZE | CHEAP_ON_CPU};
