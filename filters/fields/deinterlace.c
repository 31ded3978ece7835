/* yadif_cuvf and bwdif_cuvf: a whole frame from each field, or from the first of each two. */
#include <libavutil/pixdesc.h>

#include "engine/fields/rows.h"
#include "engine/options.h"
#include "plugin/quirks.h"

enum { EACH_FIELD = 1, NO_SPATIAL_CHECK = 2 };
enum { PARITY_AUTO = -1, TOP_FIRST, BOTTOM_FIRST };

typedef struct Deinterlace {
    FieldFilter base;
    int mode, parity, only_interlaced;

    Deinterlacer method;
    BwdifEdges edges;
    bool has_begun; /* a field of this run has been filled in */
} Deinterlace;

#define STATE Deinterlace
#define MODE_OPTION(value, highest)                                                                      \
    OPTION_CHOICE("mode", mode, "mode", value, 0, highest, "a frame for each frame, or for each field"), \
        CHOICE("mode", "send_frame", 0), CHOICE("mode", "send_field", EACH_FIELD)
#define FIELD_OPTIONS                                                                                             \
    OPTION_CHOICE("parity", parity, "parity", PARITY_AUTO, PARITY_AUTO, BOTTOM_FIRST, "which field comes first"), \
        CHOICE("parity", "tff", TOP_FIRST), CHOICE("parity", "bff", BOTTOM_FIRST),                                \
        CHOICE("parity", "auto", PARITY_AUTO),                                                                    \
        OPTION_CHOICE("deint", only_interlaced, "deint", 0, 0, 1, "which frames to deinterlace"),                 \
        CHOICE("deint", "all", 0), CHOICE("deint", "interlaced", 1), COMMON_OPTIONS
static const AVOption yadif_options[] = {
    MODE_OPTION(0, EACH_FIELD | NO_SPATIAL_CHECK),
    CHOICE("mode", "send_frame_nospatial", NO_SPATIAL_CHECK),
    CHOICE("mode", "send_field_nospatial", EACH_FIELD | NO_SPATIAL_CHECK),
    FIELD_OPTIONS,
};
static const AVOption bwdif_options[] = {MODE_OPTION(EACH_FIELD, EACH_FIELD), FIELD_OPTIONS};

static int init(Filter *filter)
{
    Deinterlace *self = (Deinterlace *)filter;
    self->method = filter->type->options == bwdif_options ? BWDIF : YADIF;
    self->base.gpu.earlier = self->base.gpu.later = 1;
    return 0;
}

/* The stock filters refuse what is smaller. */
static int check_size(const Deinterlace *self, const LinkInfo *input)
{
    const Filter *filter = &self->base.gpu.filter;
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(link_sample_format(input));
    const bool is_bwdif = self->method == BWDIF;
    if (AV_CEIL_RSHIFT(input->width, is_bwdif * format->log2_chroma_w) >= 3 &&
        AV_CEIL_RSHIFT(input->height, is_bwdif * format->log2_chroma_h) >= 3 + is_bwdif)
        return 0;
    if (filter->as_stock)
        return is_bwdif ? FILTER_ERROR(filter, "Video with planes less than 3 columns or 4 lines is not supported")
                        : FILTER_ERROR(filter, "Video of less than 3 columns or lines is not supported");
    av_log(filter->log, AV_LOG_WARNING, "At %dx%d there is too little to deinterlace well: edge rows are repeated.\n",
           input->width, input->height);
    return 0;
}

static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    Deinterlace *self = (Deinterlace *)filter;
    if (filter->as_stock && self->method == BWDIF)
        self->edges = stock_bwdif_edges();
    field_timing_configure(filter, output, self->mode & EACH_FIELD);
    return check_size(self, inputs);
}

/* Film that is flagged for pulldown has a few interlaced frames among its own, which are better left alone. */
static bool is_near_pulldown(const Turn *turn)
{
    bool found = false;
    for (int side = -1; side <= 1; side += 2) {
        const AVFrame *frame = turn_nearest(turn, side)->inputs[0];
        found |= !frame_is_interlaced(frame) && frame->repeat_pict;
    }
    return found;
}

static int show_fields(Deinterlace *self, Turn *turn)
{
    const GpuFilter *gpu = turn->gpu;
    const AVFrame *frame = turn->inputs[0];
    const Turn *next = turn_neighbour(turn, 1);
    const bool top_first = top_comes_first(frame, self->parity == PARITY_AUTO ? -1 : self->parity == TOP_FIRST);
    DeinterlaceParams params = {.fields = {{top_first, false, !self->has_begun && next}, {!top_first, true, !next}},
                                .field_shift = self->mode & EACH_FIELD,
                                .skips_check = self->mode & NO_SPATIAL_CHECK,
                                .edge_rows = 1 + self->edges.counts_bytes,
                                .edges_in_time = self->edges.in_time};
    self->has_begun = true;
    int status = turn_deinterlace(turn, self->method, &params);

    /* The stream's last frame is taken to last as long as the one before it. */
    const int64_t before = turn_nearest(turn, -1)->pts;
    const int64_t after = next || turn->rescued      ? turn_next_time(turn)
                          : before == AV_NOPTS_VALUE ? before
                                                     : av_sat_add64(turn->pts, av_sat_sub64(turn->pts, before));
    const int64_t duration = field_time(gpu, turn->duration, self->mode & EACH_FIELD ? 0 : turn->duration);
    for (int i = 0; status >= 0 && i < turn->output_count; i++) {
        frame_set_fields(turn->outputs[i], false, frame_is_top_first(frame));
        frame_set_timing(turn->outputs[i], field_time(gpu, turn->pts, i ? after : turn->pts), duration);
        status = self->mode & EACH_FIELD ? captions_keep_half(turn->outputs[i], i) : 0;
    }
    return status;
}

static int process(Filter *filter, Turn *turn)
{
    Deinterlace *self = (Deinterlace *)filter;
    self->has_begun &= turn->place > 0;
    const bool is_spared = self->only_interlaced && (!frame_is_interlaced(turn->inputs[0]) || is_near_pulldown(turn));
    /* As in the twins, enable= is that of the next frame, on whose arrival this one is worked on. */
    if (!is_spared && !turn_nearest(turn, 1)->disabled)
        return show_fields(self, turn);
    AVFrame *output;
    const int status = turn_pass_on(turn, 0, &output);
    if (status >= 0)
        frame_set_timing(output, field_time(turn->gpu, turn->pts, turn->pts),
                         field_time(turn->gpu, turn->duration, turn->duration));
    return status;
}

const GpuFilterType yadif_filter = {
    GPU_FILTER("yadif_cuvf", "Deinterlace along edges on the GPU.", yadif_options, FILTER_TIMELINE),
    FIELD_FILTER,
    .init = init,
    .configure = configure,
    .process = process,
};

const GpuFilterType bwdif_filter = {
    GPU_FILTER("bwdif_cuvf", "Deinterlace with Weston's filter on the GPU.", bwdif_options, FILTER_TIMELINE),
    FIELD_FILTER,
    .init = init,
    .configure = configure,
    .process = process,
};

const Twin yadif_twin = {"yadif", &yadif_filter.type};

const Twin bwdif_twin = {"bwdif", &bwdif_filter.type};
