/* palettegen_cuvf: chooses a palette for a stream, or one for each frame. */
#include <libavutil/intreadwrite.h>

#include "engine/options.h"
#include "engine/palette/histogram.h"
#include "engine/palette/median_cut.h"
#include "engine/palette/palette_frames.h"
#include "plugin/quirks.h"

typedef struct Generator {
    GpuFilter gpu;
    int max_colors, reserve_transparent, counting, use_alpha;
    uint8_t transparency_colour[4];

    Histogram histogram;
} Generator;

#define STATE Generator
static const AVOption options[] = {
    OPTION_INT("max_colors", max_colors, 256, 2, 256, "most colours in the palette"),
    OPTION_BOOL("reserve_transparent", reserve_transparent, 1, "keep one of them for transparency"),
    OPTION(COLOR, "transparency_color", transparency_colour, "colour of that entry", .default_val.str = "lime"),
    OPTION_CHOICE("stats_mode", counting, "mode", COUNT_ALL, COUNT_ALL, COUNT_EACH_FRAME, "which pixels count"),
    CHOICE("mode", "full", COUNT_ALL),
    CHOICE("mode", "diff", COUNT_CHANGES),
    CHOICE("mode", "single", COUNT_EACH_FRAME),
    OPTION_BOOL("use_alpha", use_alpha, 0, "choose colours with alpha"),
    COMMON_OPTIONS,
};

static int init(Filter *filter)
{
    Generator *self = (Generator *)filter;
    self->reserve_transparent &= !self->use_alpha;
    if (self->max_colors - self->reserve_transparent < 2)
        return FILTER_ERROR(filter, "max_colors=2 leaves one colour: raise it, or set reserve_transparent=0.");
    return 0;
}

static void uninit(Filter *filter)
{
    histogram_free(&((Generator *)filter)->histogram);
}

static enum AVPixelFormat predict_format(const Filter *filter, enum AVPixelFormat input)
{
    (void)filter, (void)input;
    return AV_PIX_FMT_RGB32;
}

static int offer(Filter *filter, FormatOffer *inputs, FormatOffer *output)
{
    offer_format(output, AV_PIX_FMT_RGB32);
    return offer_conversion(filter, inputs, output);
}

static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    (void)inputs;
    Generator *self = (Generator *)filter;
    output->width = output->height = PALETTE_SIDE;
    output->aspect = (AVRational){1, 1};
    describe_rgb_output(filter, output);
    histogram_configure(&self->histogram, &self->gpu, choose_metric(filter, self->use_alpha), self->counting);
    return 0;
}

/* Of all that was counted since the last one. The log and the metadata are stock's. */
static int make_palette(Generator *self, Turn *turn)
{
    Histogram *histogram = &self->histogram;
    void *log = self->gpu.filter.log;
    const int status = histogram_fetch(histogram);
    if (status < 0 || !histogram->count)
        return status;
    uint32_t colours[PALETTE_COLOURS];
    const int count = median_cut(histogram->colours, histogram->count, histogram->metric,
                                 self->max_colors - self->reserve_transparent, colours);
    char ratio[32];
    snprintf(ratio, sizeof(ratio), "%f", (double)count / histogram->count);
    av_log(log, AV_LOG_INFO, "%d%s colors generated out of %d colors; ratio=%s\n", count,
           self->reserve_transparent ? "(+1)" : "", histogram->count, ratio);
    histogram->count = 0;

    /* Stock warns of a colour that comes twice, although it does no harm and there is nothing to change. */
    const int repeat_level = self->gpu.filter.as_stock ? AV_LOG_WARNING : AV_LOG_VERBOSE;
    for (int i = 1; i < PALETTE_COLOURS; i++) {
        if (i >= count)
            colours[i] = colours[i - 1];
        else if (colours[i] == colours[i - 1])
            av_log(log, repeat_level, "Duped color: %08" PRIX32 "\n", colours[i]);
    }
    if (self->reserve_transparent)
        colours[PALETTE_COLOURS - 1] = AV_RB24(self->transparency_colour);
    AVFrame *frame = new_palette_frame(&self->gpu, colours);
    if (!frame || av_dict_set(&frame->metadata, "lavfi.color_quant_ratio", ratio, 0) < 0) {
        av_frame_free(&frame);
        return AVERROR(ENOMEM);
    }
    return put_out_palette(&self->gpu, turn, frame);
}

static int process(Filter *filter, Turn *turn)
{
    Generator *self = (Generator *)filter;
    if (filter->as_stock && STOCK_PALETTES_USE_OKLAB && turn->tags.transfer != AVCOL_TRC_UNSPECIFIED &&
        turn->tags.transfer != AVCOL_TRC_IEC61966_2_1)
        av_log(filter->log, AV_LOG_WARNING, "The input frame is not in sRGB, colors may be off\n");
    const int status = histogram_add(&self->histogram, turn->inputs[0]);
    return status < 0 || self->counting != COUNT_EACH_FRAME ? status : make_palette(self, turn);
}

static int end(Filter *filter)
{
    return make_palette((Generator *)filter, NULL);
}

const GpuFilterType palettegen_filter = {
    GPU_FILTER("palettegen_cuvf", "Choose a palette for a stream on the GPU.", options, FILTER_SOFTWARE_OUTPUT),
    .init = init,
    .uninit = uninit,
    .offer = offer,
    .predict_format = predict_format,
    .configure = configure,
    .process = process,
    .end = end,
};

const Twin palettegen_twin = {"palettegen", &palettegen_filter.type, FOLLOWS_SIZE | GATHERS};
