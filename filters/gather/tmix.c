/* tmix_cuvf: a weighted sum of each frame and those before it. */
#include <stdlib.h>
#include <string.h>

#include "engine/gather/outputs.h"
#include "engine/gather/weighted_sum.h"
#include "engine/held.h"
#include "engine/options.h"
#include "plugin/quirks.h"

#define MAX_FRAMES 1024
#define SEPARATORS " |"

typedef struct Tmix {
    GpuFilter gpu;
    char *text;
    float scale;
    int planes;

    float each[MAX_FRAMES];
    Weights weights;
    GpuBuffer table;
} Tmix;

#define STATE Tmix
static const AVOption options[] = {
    OPTION_INT("frames", weights.count, 3, 1, MAX_FRAMES, "frames to mix"),
    OPTION_STRING("weights", text, "1 1 1", "weight of each frame, from the oldest", RUNTIME),
    OPTION(FLOAT, "scale", scale, "factor of the sum; 0 divides it by the weights'", .max = INT16_MAX, RUNTIME),
    OPTION(FLAGS, "planes", planes, "planes to mix", .default_val.i64 = 15, .max = 15, RUNTIME),
    COMMON_OPTIONS,
};

/* The last weight repeats. The stock filter lets anything follow a number. */
static int read_weights(Tmix *self)
{
    const char *rest = self->text ? self->text : "";
    for (int n = 0; n < self->weights.count; n++) {
        rest += strspn(rest, SEPARATORS);
        const int length = (int)strcspn(rest, SEPARATORS);
        char *end = (char *)rest;
        self->each[n] = n && !length ? self->each[n - 1] : strtof(rest, &end);
        const bool is_read = length ? end == rest + length || (end > rest && self->gpu.filter.as_stock) : n;
        if (!is_read || !isfinite(self->each[n]))
            return FILTER_ERROR(self, "Weight %d, '%.*s', is not a number: write weights such as '1 2 1'.", n + 1,
                                FFMIN(length, 40), rest);
        rest += length;
    }
    return 0;
}

static int options_changed(Filter *filter)
{
    Tmix *self = (Tmix *)filter;
    Weights *weights = &self->weights;
    const int status = read_weights(self);
    if (status < 0)
        return status;
    float total = 0;
    bool are_equal = true;
    for (int n = 0; n < weights->count; n++) {
        total += self->each[n];
        are_equal &= self->each[n] == self->each[0];
    }
    weights->each = self->each;
    weights->factor = self->scale != 0 ? self->scale : 1 / total;
    weights->rounds_half_up = are_equal && weights->factor == 1 / total && (!filter->as_stock || STOCK_ROUNDS_MEANS_UP);
    if (weights->rounds_half_up) {
        for (int n = 0; n < weights->count; n++)
            self->each[n] = 1;
        weights->factor = 1 / (float)weights->count;
    }
    if (isnormal(weights->factor))
        return 0;
    /* The stock filter makes zeros, until a command sets the scale. */
    weights->factor = 0;
    return filter->as_stock ? 0 : FILTER_ERROR(self, "The weights add up to %g: set scale as well.", total);
}

static int init(Filter *filter)
{
    Tmix *self = (Tmix *)filter;
    self->gpu.earlier = self->weights.count - 1;
    return options_changed(filter);
}

static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    (void)output;
    const Video video = input_video(inputs);
    return check_held_frames((GpuFilter *)filter, ((Tmix *)filter)->weights.count, &video);
}

/* A twin counts the planes of the stock filter's format, and otherwise they are Y, U, V, A or G, B, R, A. */
static unsigned mixed_components(const Tmix *self, const Video *video)
{
    const StockPlace *stock = self->gpu.filter.as_stock;
    const bool rgb = video_matrix(video) == AVCOL_SPC_RGB;
    Layout layout;
    layout_of(stock ? stock->inputs->format : rgb ? AV_PIX_FMT_GBRAP : AV_PIX_FMT_YUVA444P, &layout);
    unsigned components = 0;
    for (int i = 0; i < 4; i++)
        components |= (self->planes >> layout.components[i].plane & 1) << i;
    return components;
}

static int process(Filter *filter, Turn *turn)
{
    Tmix *self = (Tmix *)filter;
    const int earlier = self->gpu.earlier;
    const Video video = video_of_frame(turn->inputs[0]);
    AVFrame *output;
    int status = turn->place ? 0 : check_held_frames(&self->gpu, self->weights.count, &video);
    if (status < 0)
        return status;
    if (!earlier || (turn->disabled && !filter->as_stock))
        return turn_pass_on(turn, 0, &output);
    /* When it is off, the stock filter gives the oldest of its frames. */
    if (turn->disabled)
        return turn_pass_on_held(turn, turn_nearest(turn, -earlier)->inputs[0], &output);
    if (filter->as_stock)
        turn->duration = 0;
    self->weights.components = mixed_components(self, &video);
    status = turn_new_bare_output(turn, &output);
    return status < 0 ? status : weighted_sum(turn, -earlier, &self->weights, &self->table, output);
}

static void uninit(Filter *filter)
{
    Tmix *self = (Tmix *)filter;
    gpu_buffer_free(&self->gpu.stream, &self->table);
}

const GpuFilterType tmix_filter = {
    GPU_FILTER("tmix_cuvf", "Mix successive frames.", options, FILTER_TIMELINE),
    .needs = OUTPUT_LIKE_INPUT | TIDY_FRAMES,
    .init = init,
    .uninit = uninit,
    .configure = configure,
    .options_changed = options_changed,
    .process = process,
};

const Twin tmix_twin = {"tmix", &tmix_filter.type};
