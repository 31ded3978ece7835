/* The twin of scale, and so of every conversion that FFmpeg inserts: swscale's kernels, chroma and tags. */
#include "scale_twin.h"
#include "plugin/quirks.h"

static int init(void *state, PassOutput *output)
{
    ScaleTwin *self = state;
    self->keeps_sides = false;
    if (place_of(state)->own & AS_SCALE2REF) {
        const LinkInfo *link = &place_of(state)->inputs[1];
        self->scale.size.rules = SIZE_AS_SCALE2REF;
        self->scale.size.reference = (Video){link_sample_format(link), link->width, link->height, link->aspect};
    }
    for (int i = 0; STOCK_TRUNCATES_KERNEL_PARAMS && i < 2; i++)
        self->scale.params[i] = trunc(self->scale.params[i]);
    output->format = self->scale.format;
    const int status = scale_init(state, RESAMPLE_BICUBIC_SHARP);
    /* Stock's values for these depend on how far it has read ahead. */
    for (int i = 0; status >= 0 && i < 2; i++) {
        if (expression_uses(&self->scale.size.sides[i], "ref_n,ref_t,ref_pos"))
            return FILTER_ERROR(self, "The reference's time is not supported.");
    }
    return status;
}

static void uninit(void *state)
{
    ScaleTwin *self = state;
    converter_free(&self->converter, &self->scale.base.gpu.stream);
    size_options_free(&self->scale.size);
    av_buffer_unref(&self->colours.cube);
}

static int shape(void *state, Pass *pass)
{
    ScaleTwin *self = state;
    Scale *scale = state;
    SizeOptions size = scale->size;
    int status = 0;
    if (!self->keeps_sides || scale->has_new_reference) {
        status = size_options_evaluate(state, &size, &pass->in, &pass->out, self->sides);
    } else if (place_of(scale)->own & KEEPS_SIZE) {
        self->sides[0] = scale->base.shaped.out.width;
        self->sides[1] = scale->base.shaped.out.height;
        size.fit = FIT_EXACT;
    }
    self->keeps_sides = status >= 0 && !place_of(scale)->resizes;
    scale->has_new_reference = false;
    pass_set_resampler(pass, &scale->resampler);
    pass->as_swscale = true;
    return status < 0 ? status : size_options_fit(state, &size, self->sides, &pass->in, &pass->out);
}

static int option_or(int option, int unset, int fallback)
{
    return option == unset ? fallback : option;
}

static void take_colours(Video *video, Video tags, enum AVPixelFormat format)
{
    tags.format = format;
    if (STOCK_SCALES_BY_FRAME_TAGS && is_grey(format)) {
        tags.matrix = AVCOL_SPC_UNSPECIFIED;
        tags.range = AVCOL_RANGE_JPEG;
    }
    if (!STOCK_SCALES_BY_FRAME_TAGS && tags.range == AVCOL_RANGE_MPEG)
        tags.format = without_implied_range(format);
    const Video taken = as_stock_video(&tags);
    video->matrix = taken.matrix;
    video->range = taken.range;
    video->siting = option_or(tags.siting, AVCHROMA_LOC_UNSPECIFIED, AVCHROMA_LOC_CENTER);
}

/* Where links have no tags, the output's range goes by its format, and its matrix tag is never changed to another. */
static void retag_without_links(const Video *out, Video *tags)
{
    tags->range = out->range;
    if (out->matrix == AVCOL_SPC_RGB)
        tags->matrix = AVCOL_SPC_RGB;
    else if (tags->matrix == AVCOL_SPC_RGB)
        tags->matrix = AVCOL_SPC_UNSPECIFIED;
}

/* Without subsampling, a siting means nothing. */
static bool is_idle(const Pass *pass, enum AVPixelFormat stock, const Video *in, const Video *out)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(pass->in.format);
    const bool same_colours = is_rgb_format(pass->in.format) || is_grey(pass->in.format) ||
                              (in->matrix == out->matrix && (in->range == out->range || implies_full_range(stock)));
    return pass->in.width == pass->out.width && pass->in.height == pass->out.height && same_colours &&
           (!format->log2_chroma_w || in->siting == out->siting);
}

/* swscale only repacks planes that keep their size and meaning, wherever their chroma is said to lie. */
static bool copies_chroma(const StockPlace *place, const Pass *pass)
{
    Layout in;
    Layout out;
    if (pass->in.width != pass->out.width || pass->in.height != pass->out.height || pass->in.range != pass->out.range ||
        pass->in.matrix != pass->out.matrix || !layout_of(place->inputs->format, &in) ||
        !layout_of(place->output.format, &out))
        return false;
    return in.chroma_shift_x == out.chroma_shift_x && in.chroma_shift_y == out.chroma_shift_y &&
           (is_fully_planar(&in) == is_fully_planar(&out) || (in.depth == 8 && out.depth == 8) ||
            (is_fully_planar(&in) && out.depth > 8));
}

static int describe(void *state, const AVFrame *frame, Pass *pass)
{
    const Scale *scale = state;
    const StockPlace *place = place_of(scale);
    Video *tags = scale->base.stock_tags;
    pass->by_field = scale->interlaced == FROM_FRAME ? frame_is_interlaced(frame) : scale->interlaced;
    if (!STOCK_READS_COLOUR_TAGS && place->inputs->format == place->output.format &&
        pass->in.width == pass->out.width && pass->in.height == pass->out.height &&
        scale->out_matrix == AVCOL_SPC_UNSPECIFIED && scale->in_range == scale->out_range)
        return 0;

    const Video in = {.matrix = option_or(scale->in_matrix, AVCOL_SPC_UNSPECIFIED, tags->matrix),
                      .range = option_or(scale->in_range, AVCOL_RANGE_UNSPECIFIED, tags->range),
                      .siting = scale->in_chroma.siting};
    Video out = {.matrix = STOCK_READS_COLOUR_TAGS ? (int)place->output.matrix : scale->out_matrix,
                 .range = STOCK_READS_COLOUR_TAGS ? (int)place->output.range : scale->out_range,
                 .siting = option_or(scale->out_chroma.siting, AVCHROMA_LOC_UNSPECIFIED,
                                     STOCK_SCALES_BY_FRAME_TAGS ? scale->in_chroma.siting : 0)};
    if (!STOCK_SCALES_BY_FRAME_TAGS)
        out.matrix = option_or(out.matrix, AVCOL_SPC_UNSPECIFIED, in.matrix);
    take_colours(&pass->in, in, place->inputs->format);
    take_colours(&pass->out, out, place->output.format);
    pass->in_shift = scale_place_chroma(&scale->in_chroma, &pass->in);
    pass->out_shift = scale_place_chroma(&scale->out_chroma, &pass->out);
    if (scale_twin_changes_matrix(pass)) {
        pass->in.siting = pass->out.siting = AVCHROMA_LOC_CENTER;
        pass->in_shift = pass->out_shift = (ChromaShift){0};
    } else if (copies_chroma(place, pass)) {
        pass->out.siting = pass->in.siting;
        pass->in_shift = pass->out_shift = (ChromaShift){0};
    }

    if (!STOCK_READS_COLOUR_TAGS) {
        retag_without_links(&pass->out, tags);
        tags->range = option_or(scale->out_range, AVCOL_RANGE_UNSPECIFIED, tags->range);
        return 0;
    }
    /* A frame with nothing to do goes on as it came or, from FFmpeg 8.0, with the tags that the options gave it. */
    if (!STOCK_SCALES_BY_FRAME_TAGS && place->inputs->format == place->output.format &&
        in.matrix == place->output.matrix && in.range == place->output.range && in.siting == out.siting &&
        is_idle(pass, place->output.format, &in, &out))
        return 0;
    if (STOCK_SCALES_BY_FRAME_TAGS && place->inputs->format == place->output.format &&
        is_idle(pass, place->output.format, &in, &out)) {
        tags->matrix = in.matrix;
        tags->range = in.range;
        tags->siting = in.siting;
        return 0;
    }
    tags->matrix = place->output.matrix;
    tags->range = place->output.range;
    if (STOCK_SCALES_BY_FRAME_TAGS || out.siting != AVCHROMA_LOC_UNSPECIFIED)
        tags->siting = out.siting;
    return 0;
}

static int process(Filter *filter, Turn *turn)
{
    ScaleTwin *self = (ScaleTwin *)filter;
    Scale *scale = &self->scale;
    Video given = turn->tags;
    given.primaries = option_or(scale->in_primaries, AVCOL_PRI_UNSPECIFIED, given.primaries);
    given.transfer = option_or(scale->in_transfer, AVCOL_TRC_UNSPECIFIED, given.transfer);
    turn->tags.primaries = option_or(scale->retagging.primaries, AVCOL_PRI_UNSPECIFIED, given.primaries);
    turn->tags.transfer = option_or(scale->retagging.transfer, AVCOL_TRC_UNSPECIFIED, given.transfer);
    const bool retags = turn->tags.primaries != given.primaries || turn->tags.transfer != given.transfer;

    Pass pass;
    scale_follow_time(scale, turn);
    int status = pass_filter_describe(&scale->base, turn, &pass);
    if (status < 0)
        return status;
    const bool resizes = pass.in.width != pass.out.width || pass.in.height != pass.out.height;
    AVFrame *output;
    status = scale_twin_run(self, turn, &pass, &given, &output);
    if (status >= 0 && resizes && STOCK_DROPS_SIDE_DATA)
        frame_drop_side_data(output, side_data_depends_on_size);
    if (status >= 0 && retags)
        frame_drop_side_data(output, side_data_stock_drops_with_colour);
    return status;
}

#define STATE ScaleTwin
const GpuFilterType scale_twin_type =
    SCALE_FILTER(process, "scale", "", .init = init, .uninit = uninit, .shape = shape, .describe = describe);
