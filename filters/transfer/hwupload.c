/* hwupload_cuvf: every filter imports its input, so this one is a pass that changes nothing. */
#include "engine/options.h"
#include "engine/pass_filter.h"

typedef struct Upload {
    PassFilter base;
    int device;
} Upload;

#define STATE Upload
static const AVOption options[] = {
    OPTION_INT("device", device, ANY_GPU, ANY_GPU, INT_MAX, "number of the GPU; -1 for the graph's own"),
    COMMON_OPTIONS,
};

static int init(void *state, PassOutput *output)
{
    (void)output;
    Upload *upload = state;
    upload->base.gpu.ordinal = upload->device;
    return 0;
}

const GpuFilterType hwupload_filter =
    PASS_FILTER("hwupload_cuvf", "Upload frames to a GPU, or move them to another.", options, 0, .init = init);
