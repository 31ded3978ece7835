#include "held.h"

#include <stdlib.h>

#include <libavutil/avstring.h>

#include "gpu_filter.h"
#include "hwctx/abilities.h"

#define MOST_MIB 2048
#define SHARE_OF_GPU 8

size_t held_limit(const AVBufferRef *device)
{
    const char *chosen = getenv("CUVF_HELD_MIB");
    if (chosen && av_isdigit(*chosen))
        return (size_t)FFMIN(strtoull(chosen, NULL, 10), INT_MAX) << 20;
    return FFMIN((size_t)MOST_MIB << 20, device ? gpu_memory_size(device) / SHARE_OF_GPU : SIZE_MAX);
}

int check_held_frames(const GpuFilter *gpu, int64_t count, const Video *video)
{
    const double mebibytes =
        (double)count * (double)picture_bytes(video->format, video->width, video->height) / (1 << 20);
    const size_t limit = held_limit(gpu->stream.device) >> 20;
    if (mebibytes > (double)limit)
        return FILTER_ERROR(gpu,
                            "It would hold %.0f MiB of frames, and the limit is %zu. Hold fewer, or set CUVF_HELD_MIB.",
                            ceil(mebibytes), limit);
    return 0;
}
