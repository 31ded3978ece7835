/* The private structs of libavfilter that cuvf relies on. Each is held against the running library before use. */
#pragma once

#include <stdbool.h>
#include <string.h>

#include <libavfilter/avfilter.h>

#if LIBAVFILTER_VERSION_MAJOR < 8 || LIBAVFILTER_VERSION_MAJOR > 12
#error "cuvf knows FFmpeg 5.1 to 9.x"
#endif

#define LINK_ALPHA_MODE_VERSION AV_VERSION_INT(11, 6, 100)

#define HAS_INIT_DICTIONARY (LIBAVFILTER_VERSION_MAJOR == 8)
#define HAS_SEGMENTS (LIBAVFILTER_VERSION_MAJOR >= 9)
#define HAS_LINK_COLOUR (LIBAVFILTER_VERSION_MAJOR >= 10)
#define HAS_LINK_SIDE_DATA (LIBAVFILTER_VERSION_MAJOR >= 11)
#define HAS_LINK_ALPHA_MODE (LIBAVFILTER_VERSION_INT >= LINK_ALPHA_MODE_VERSION)
#define HAS_SEPARATE_PUBLIC_FILTER (LIBAVFILTER_VERSION_MAJOR >= 11)

typedef struct PrivatePad {
    const char *name;
    enum AVMediaType type;
    int flags;
    void *allocator;
    int (*receive)(AVFilterLink *link, AVFrame *frame);
    int (*request)(AVFilterLink *link);
    int (*configure)(AVFilterLink *link);
} PrivatePad;

enum { QUERY_PASSTHROUGH, QUERY_CONTEXT, QUERY_CONFIGURATIONS };
enum { SETS_OWN_FRAMES_CONTEXT = 1 };

typedef struct PrivateFilter {
    const char *name;
    const char *description;
    const PrivatePad *inputs;
    const PrivatePad *outputs;
    const AVClass *class;
    int flags;
#if HAS_SEPARATE_PUBLIC_FILTER
    int public_padding;
#endif
    uint8_t input_count, output_count, query_kind;
    int (*preinit)(AVFilterContext *context);
    int (*init)(AVFilterContext *context);
#if HAS_INIT_DICTIONARY
    void *init_dictionary;
#endif
    void (*uninit)(AVFilterContext *context);
    union {
        int (*context)(AVFilterContext *context);
        /* The arrays' contents changed within a major version, so they are only ever passed along. */
        int (*configurations)(const AVFilterContext *context, void *inputs, void *outputs);
    } query;
    int state_size;
    int internal_flags;
    int (*command)(AVFilterContext *context, const char *name, const char *value, char *reply, int size, int flags);
    int (*activate)(AVFilterContext *context);
    void *spare[8];
} PrivateFilter;

#if HAS_INIT_DICTIONARY
/* How the stock scale's state starts. Only 5.1 hides swscale's options there, which --auto has to see. */
typedef struct PrivateScale {
    const AVClass *class;
    void *contexts[3];
    AVDictionary *swscale_options;
    int width, height;
    char *size;
} PrivateScale;
#endif

/* A build for 8.1 also runs with 8.0, whose links have a private field in that place. */
static inline bool links_have_alpha_mode(void)
{
    return avfilter_version() >= LINK_ALPHA_MODE_VERSION;
}

/* The time that a link has reached. It comes after the link's pointer to its graph, whose place differs by version. */
static inline int64_t link_current_pts(const AVFilterLink *link)
{
    enum { MAX_WORDS = 64 };
    const int64_t *words = (const int64_t *)link;
    for (int i = 0; i < MAX_WORDS; i++) {
        if (!memcmp(&words[i], &link->dst->graph, sizeof(void *)))
            return words[i + 1];
    }
    return AV_NOPTS_VALUE;
}

static inline const PrivateFilter *private_filter(const AVFilter *filter)
{
    return (const PrivateFilter *)filter;
}

static inline AVFilterPad *pad_at(AVFilterPad *pads, int index)
{
    return (AVFilterPad *)((PrivatePad *)pads + index);
}

static inline int pad_index(const AVFilterPad *pads, const AVFilterPad *pad)
{
    return (int)((const PrivatePad *)pad - (const PrivatePad *)pads);
}
