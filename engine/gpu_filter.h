/* A filter on the engine. It declares what it needs and fills in `process`; the frame loop does the rest. */
#pragma once

#include "as_stock.h"
#include "fusion.h"
#include "output.h"
#include "pairing.h"
#include "plugin/frames.h"
#include "turn.h"

#define ANY_GPU (-1)
#define MAX_ASYNC_DEPTH 16

/* The head of a filter's state. */
struct GpuFilter {
    Filter filter;
    int priority;

    /* Options or init may set these. */
    int ordinal;        /* of the GPU to work on, or ANY_GPU */
    int lead;           /* the input whose frames become the output */
    int earlier, later; /* the turns on each side that turn_neighbour() reaches */
    int depth;          /* the turns whose results may be on their way; 0 means 1 */
    Timeline timeline;

    GpuStream stream;
    PassRunner runner;
    LinkInfo link; /* the output, as last set */

    /* The engine's own. */
    AVBufferRef *pool;
    Input *inputs;
    Fusion fusion;
    enum { STREAM_IDLE, STREAM_READING, STREAM_WRITING } work;
    Turn *turns; /* a ring */
    int turn_count;
    int64_t admitted, processed, finished, released; /* counts of turns */
    Video run_video;                                 /* of the frame that began the present run */
    int64_t run_start;
    bool sends_ahead;
    bool rescuing;
    int failure;
};

enum FilterNeeds {
    /* The output has the size and format of the lead input, and shares its pool where it can. */
    OUTPUT_LIKE_INPUT = 1,
    /* The lead input's frames come without crop fields, and with planes aligned to TIDY_ALIGNMENT. */
    TIDY_FRAMES = 2,
    /* They are always copied, so that all in the window are laid out alike. */
    COPIED_FRAMES = 4,
    /* The other inputs' software frames come as they are. See compose/still.h. */
    SOFTWARE_EXTRAS = 8,
    /* The output holds the samples that were uploaded, so a download may pick them out again. */
    KEEPS_SAMPLES = 16,
    /* Frames wait at the input until output is wanted. */
    WAITS_TO_BE_ASKED = 32,
    /* As TIDY_FRAMES, for the other inputs. */
    TIDY_EXTRAS = 64,
};

/* Only `process` is required. Those that FilterOps has too mean the same. */
typedef struct GpuFilterType {
    FilterType type;
    unsigned needs;
    const Pairing *pairing; /* pairing_by_count if NULL */
    const void *base;       /* the callbacks of a base, such as a pass filter's */

    int (*init)(Filter *filter);
    void (*uninit)(Filter *filter); /* the stream is still open */
    int (*offer)(Filter *filter, FormatOffer *inputs, FormatOffer *output);
    enum AVPixelFormat (*predict_format)(const Filter *filter, enum AVPixelFormat input);
    /* The stream is open. Without OUTPUT_LIKE_INPUT, it calls output_configure(). */
    int (*configure)(Filter *filter, const LinkInfo *inputs, LinkInfo *output);
    int (*options_changed)(Filter *filter);

    /* Makes a turn's outputs, or queues the work that measures it. */
    int (*process)(Filter *filter, Turn *turn);
    /* The results are back, and `depth` - 1 more turns have been processed if the run has them. It may do all that
     * `process` may. */
    int (*collect)(Filter *filter, Turn *turn);
    /* Optional. Whether `collect` changes only what Filter.unread says that nobody reads. The loop then sends the
     * outputs of `process` at once, and leaves `collect` copies. */
    bool (*may_send_ahead)(const Filter *filter);
    /* After the last turn, before the output ends. */
    int (*end)(Filter *filter);
} GpuFilterType;

extern const FilterOps gpu_filter_ops;

/* Starts a GpuFilterType whose state is STATE. */
#define GPU_FILTER(name_, description_, options_, flags_)                                                             \
    .type.name = (name_), .type.description = (description_), .type.options = (options_), .type.size = sizeof(STATE), \
    .type.flags = (flags_), .type.ops = &gpu_filter_ops

static inline const GpuFilterType *type_of(const GpuFilter *gpu)
{
    return (const GpuFilterType *)gpu->filter.type;
}

/* The stock filters, and so their twins, treat an interlaced frame as any other. */
static inline bool keeps_fields_apart(const GpuFilter *gpu, const AVFrame *frame)
{
    return !gpu->filter.as_stock && frame_is_interlaced(frame);
}

/* An `offer` for a filter that may change matrix and range. */
int offer_conversion(Filter *filter, FormatOffer *inputs, FormatOffer *output);

/* Logs why, if no filter can work on such a picture. `which` is "input" or "output". */
int check_picture(const GpuFilter *gpu, const char *which, enum AVPixelFormat format, int width, int height);
