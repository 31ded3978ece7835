/* For --auto: keeps frames until they are asked for. Before a stock filter that reads its inputs in turn, they would
 * otherwise pile up on the link, where nothing can move them to host memory. */
#include "engine/gpu_filter.h"
#include "engine/options.h"
#include "handover.h"

#define STATE GpuFilter
static const AVOption options[] = {COMMON_OPTIONS};

static int process(Filter *filter, Turn *turn)
{
    (void)filter;
    AVFrame *output;
    return turn_pass_on(turn, 0, &output);
}

static const GpuFilterType type = {GPU_FILTER("hold_cuvf", "", options, 0),
                                   .needs = OUTPUT_LIKE_INPUT | KEEPS_SAMPLES | WAITS_TO_BE_ASKED, .process = process};

const Twin hold_border = {"hold_cuvf", &type.type};
