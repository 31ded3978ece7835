/* Twins: the filters that --auto puts in place of stock ones, to do what those would have done.
 *
 * A filter declares a Twin in its own file and lists it in its family's meson.build. The stock graph is configured
 * first, so `adapt` sees every size and format. The twin is then set up on trial, and whatever it refuses stays on the
 * CPU. See docs/adding-a-filter.md.
 */
#pragma once

#include "filter.h"
#include "video/video.h"

#define REASON_SIZE 128

typedef struct Swap Swap;

enum TwinTraits {
    /* The stock filter takes frames of a size that its link did not have. Otherwise they are scaled to that first. */
    FOLLOWS_SIZE = 1,
    /* On software frames the stock filter costs less than an upload. */
    CHEAP_ON_CPU = 2,
    /* Its later inputs are better left in software: see SOFTWARE_EXTRAS. */
    PREFERS_SOFTWARE_EXTRAS = 4,
    /* The stock filter only uploads, so it is replaced where its input is on the GPU already. */
    UPLOADS = 8,
    /* The stock filter only hands its second input to its second output, so the twin has neither. */
    PASSES_SECOND_INPUT = 16,
    /* It takes pal8 frames, as RGB with alpha. */
    READS_PALETTES = 32,
    /* It stays on the CPU for 4:1:1, 4:1:0 and 4:4:0. */
    NEEDS_USUAL_CHROMA = 64,
    /* It makes one frame of many, so a job with few outputs may still be long. */
    GATHERS = 128,
    /* A supplied filter whose type has the stock name, and so needs no placeholder. */
    HAS_STOCK_NAME = 256,
    /* It scores one input against another, so a conversion before it has to be FFmpeg's to the bit. */
    COMPARES = 512,
};

typedef struct Twin {
    const char *names; /* of the stock filters, with commas between */
    const FilterType *type;
    unsigned traits;
    /* Optional. Edits the settings, or refuses. */
    int (*adapt)(Swap *swap);
    /* Optional. Changes what the samples of a frame with the `given` tags are taken for. See engine/as_stock.h. */
    void (*read_tags)(const Filter *filter, const Video *given, Video *taken);
    /* For a CUDA filter that most builds lack: the options of a placeholder, which makes its name known. It is replaced
     * before negotiation, always, and by a filter that aims for the right picture as a named one does. */
    const AVOption *supplied_options;
    bool yields_to_stock; /* where FFmpeg has that filter after all */
    /* Optional. Whether these arguments need a later FFmpeg. See renaming.h. */
    bool (*stock_is_too_old)(const char *arguments);
} Twin;

/* The product's twins, ending with NULL. */
extern const Twin *const builtin_twins[];

/* A placeholder only collects text. */
typedef struct Placeholder {
    Filter filter;
    char *values[16];
} Placeholder;
#define PLACEHOLDER_OPTION(index, name_)                                                            \
    {                                                                                               \
        .name = (name_), .help = "see cuvf --auto", .offset = offsetof(Placeholder, values[index]), \
        .type = AV_OPT_TYPE_STRING, .flags = AV_OPT_FLAG_VIDEO_PARAM | AV_OPT_FLAG_FILTERING_PARAM  \
    }

/* The place in the stock graph that an instance has taken. */
struct StockPlace {
    const Twin *twin;
    bool follows_size;
    int own;                   /* see Swap */
    bool resizes;              /* see Swap */
    char refusal[REASON_SIZE]; /* its first error */
    LinkInfo output, inputs[]; /* all the stock filter's */
};

/* Options as text, with choices by name. */
typedef struct StockSettings {
    AVDictionary *given;    /* as the user wrote them; the twin has to take each */
    AVDictionary *defaults; /* the stock filter's for the rest, which the twin takes where it has such an option */
} StockSettings;

struct Swap {
    void *stock;      /* the filter's context */
    const char *name; /* for the summary */
    StockSettings settings;
    const LinkInfo *inputs; /* NULL for a supplied filter */
    LinkInfo output;
    bool resizes; /* the stock filter is meant to change its output's size in mid-stream */
    int own;      /* whatever else `adapt` has to tell the instance */
    int absorbed; /* filters after this one whose work the twin does too */
    char reason[REASON_SIZE];
};

/* Whether CUVF_AUTO or CUVF_NVDEC is set, for an FFmpeg that the twins know. */
bool auto_is_asked_for(void);

/* The first reason counts. It names the option or the format. Returns 0. */
__attribute__((format(printf, 2, 3))) int swap_refuse(Swap *swap, const char *format, ...);

/* Refuses unless the file that an option names, if any, can be read a second time, as a pipe cannot. Returns 0. */
int swap_check_file(Swap *swap, const char *option);

/* The name of the filter that makes the first input's buffers, or asks this one for them. */
const char *swap_producer_name(const Swap *swap);

/* Whether a filter of this name comes straight before it. */
bool swap_follows(const Swap *swap, const char *name);

/* For a supplied filter: see filter_guess_input_format(). */
int swap_guess_input_format(const Swap *swap, enum AVPixelFormat *format);

/* Whether an input's link says that its colours are multiplied by alpha. */
bool swap_is_premultiplied(const Swap *swap, int input);

/* NULL if the user did not give it. */
const char *setting_given(const StockSettings *settings, const char *name);

/* Whether it is one of `values`, as given or by default. Lists have commas. */
bool setting_is(const StockSettings *settings, const char *name, const char *values);

int settings_put(StockSettings *settings, const char *name, const char *value);
void settings_drop(StockSettings *settings, const char *names);
void settings_clear(StockSettings *settings);
