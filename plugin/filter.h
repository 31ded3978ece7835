/* What a filter is, and what it may ask of the graph, in the same terms on every FFmpeg version. */
#pragma once

#include <stdbool.h>

#include <libavutil/frame.h>
#include <libavutil/opt.h>

#define FILTER_MAX_INPUTS 64
#define OFFER_MAX_FORMATS 256

typedef struct FilterType FilterType;
typedef struct LinkOperations LinkOperations;
typedef struct StockPlace StockPlace;

/* What nothing after a filter looks at, in the frames that it sends. Each includes the one before. */
typedef enum Unread { ALL_READ, METADATA_UNREAD, FLAGS_UNREAD } Unread;

/* The head of every filter's state, which starts zeroed but for the options' defaults. */
typedef struct Filter {
    const AVClass *class;
    const FilterType *type;
    void *log; /* for av_log() */
    int input_count, output_count;
    int64_t frames_sent;
    bool inputs_agree;    /* on one format, range and matrix, to which FFmpeg converts them as for a stock filter */
    StockPlace *as_stock; /* set if --auto swapped it in: it then does what the running FFmpeg's filter would */
    bool is_inserted;     /* cuvf added it to the graph, to fit one filter to the next */
    Unread unread;        /* --auto sets it, for a filter that is FILTER_RUN_FOR_SCORES */
    char *first_error;    /* set while it is on trial: REASON_SIZE bytes for that line */
    void *carried;        /* plain data in its state that its successor in a rebuilt graph gets; see rescue.h */
    size_t carried_size;
    LinkOperations *link_operations; /* plugin/'s own */
} Filter;

typedef struct LinkInfo {
    int width, height;         /* of the visible picture, after a stock crop of CUDA frames */
    enum AVPixelFormat format; /* AV_PIX_FMT_CUDA or a software format */
    bool to_twin;              /* software frames keep their planes as they are uploaded: see held_format() */
    AVBufferRef *frames;       /* for CUDA frames; borrowed */
    AVRational aspect, time_base, frame_rate;
    enum AVColorSpace matrix; /* this and the range are unspecified before FFmpeg 7.0 */
    enum AVColorRange range;
} LinkInfo;

/* What one side of a filter can carry. It starts empty. */
typedef struct FormatOffer {
    enum AVPixelFormat formats[OFFER_MAX_FORMATS];
    int format_count;
    /* For the output: if it converts, its matrix and range are these or, where unspecified, whatever is asked for
     * downstream. Otherwise they are the input's. */
    bool converts_colour;
    enum AVColorSpace matrix;
    enum AVColorRange range;
} FormatOffer;

/* All return 0 or an AVERROR. Those marked optional may be NULL. */
typedef struct FilterOps {
    /* Optional. May run for a trial instance too, so it only checks and parses options. */
    int (*init)(Filter *filter);
    /* Optional. Also runs if init failed or never ran. */
    void (*uninit)(Filter *filter);
    int (*offer)(Filter *filter, FormatOffer *inputs, FormatOffer *output);
    /* Optional. The software format that stands for the output, given the one that stands for the first input. */
    enum AVPixelFormat (*predict_format)(const Filter *filter, enum AVPixelFormat input);
    /* `output` has the negotiated format, matrix and range, and the rest of the first input. */
    int (*configure)(Filter *filter, const LinkInfo *inputs, LinkInfo *output);
    /* Takes the frame, also on failure. */
    int (*receive)(Filter *filter, int input, AVFrame *frame);
    /* Optional for one input. Output is wanted, or an input has ended: it is called until each ended input has been
     * seen through filter_input_ended() or filter_request(). AVERROR_EOF ends the output. */
    int (*request)(Filter *filter);
    /* Optional. The graph is about to be freed: sends what frames it can. Returns how many are left, and lost. */
    int (*rescue)(Filter *filter);
    /* Optional. An option flagged AV_OPT_FLAG_RUNTIME_PARAM has changed; after a failure it is changed back. */
    int (*options_changed)(Filter *filter);
} FilterOps;

enum FilterFlags {
    FILTER_TIMELINE = 1,         /* takes enable= and looks at filter_is_disabled() */
    FILTER_DYNAMIC_INPUTS = 2,   /* init calls filter_add_inputs() */
    FILTER_SOFTWARE_OUTPUT = 4,  /* every other filter puts out CUDA frames */
    FILTER_TAKES_DEFERRED = 8,   /* see engine/fusion.h */
    FILTER_KEEPS_LOCALE = 16,    /* it is the program's own code; see numbers.h */
    FILTER_DYNAMIC_OUTPUTS = 32, /* init calls filter_add_outputs(); it has one input */
    FILTER_MAY_ADD_INPUT = 64,   /* it has one, and init may call filter_add_second_input() */
    FILTER_RUN_FOR_SCORES = 128, /* it measures: under --auto, its frames are not downloaded only to be thrown away */
};

struct FilterType {
    const char *name;
    const char *description;
    const AVOption *options;
    size_t size; /* of the state */
    unsigned flags;
    const char *input_names[2]; /* none for a single input */
    const FilterOps *ops;
};

/* The product's filters, ending with NULL. */
extern const FilterType *const builtin_filters[];

/* Those that this build left out for want of libraries, ending with an empty entry. */
typedef struct AbsentFilter {
    const char *name, *build_option, *libraries;
} AbsentFilter;
extern const AbsentFilter absent_filters[];

/* Whether the user named it, and so chose its options. */
static inline bool filter_is_users(const Filter *filter)
{
    return !filter->as_stock && !filter->is_inserted;
}

static inline void offer_format(FormatOffer *offer, enum AVPixelFormat format)
{
    for (int i = 0; i < offer->format_count; i++) {
        if (offer->formats[i] == format)
            return;
    }
    if (offer->format_count < OFFER_MAX_FORMATS)
        offer->formats[offer->format_count++] = format;
}

/* Logs one line under the filter's name and gives AVERROR(EINVAL). A twin on trial gives it as its reason. */
#define FILTER_ERROR(filter, format, ...) \
    (filter_log_error((const Filter *)(filter), format "\n", ##__VA_ARGS__), AVERROR(EINVAL))
__attribute__((format(printf, 2, 3))) void filter_log_error(const Filter *filter, const char *format, ...);

int filter_add_inputs(Filter *filter, int count);
int filter_add_second_input(Filter *filter);

/* They are all alike: whatever is said of "the output" holds for each. */
int filter_add_outputs(Filter *filter, int count);

/* As av_frame_alloc(), but mostly without allocating. */
AVFrame *filter_new_frame(Filter *filter);

/* Passes a frame on, and takes it also on failure. */
int filter_send(Filter *filter, int output, AVFrame *frame);

/* These three belong in FilterOps.request. filter_request() gives AVERROR_EOF once the input has ended. */
int filter_request(Filter *filter, int input);
bool filter_input_ended(Filter *filter, int input);
int filter_close_output(Filter *filter, int64_t pts);

/* When an input that has ended did so, in its time base. */
int64_t filter_input_end(const Filter *filter, int input);

bool filter_is_disabled(const Filter *filter);

/* The device from -filter_hw_device, of any type, or NULL; borrowed. It is known from configure on. */
AVBufferRef *filter_user_device(const Filter *filter);

/* Changes the output link of a running graph. */
int filter_update_output(Filter *filter, const LinkInfo *output);

/* From configure on: takes side data that the filter makes untrue off the output link. A twin's link is
 * as the stock filter left it. */
void filter_drop_link_side_data(Filter *filter, bool (*is_stale)(enum AVFrameSideDataType type));

/* Likewise puts a copy of `data` there, in place of any of its type. Before FFmpeg 8.0 links have no side data. */
int filter_add_link_side_data(Filter *filter, enum AVFrameSideDataType type, const void *data, size_t size);

/* In offer: the software format that stands for what will reach the first input, or AV_PIX_FMT_NONE. It is a guess,
 * since nothing is negotiated yet. */
enum AVPixelFormat filter_guess_input_format(Filter *filter);

/* From configure on: the filter that the output goes straight to, or NULL if that is a stock one. */
const Filter *filter_consumer(const Filter *filter);

/* Whether a filter of this name is anywhere downstream. */
bool filter_feeds(const Filter *filter, const char *name);
