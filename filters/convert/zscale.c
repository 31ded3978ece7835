/* zscale_cuvf: size, format and colours, with zscale's options. */
#include "zscale.h"

#include <libavutil/mem.h>
#include <libavutil/pixdesc.h>

#include "engine/convert/swscale_flags.h"
#include "plugin/quirks.h"

#define DEFAULT_WHITE_NITS 100
#define MAX_LEVEL 1e6 /* of a peak or of white; far beyond it, floats overflow */

static int choose_resampler(const Filter *filter, Stage *stage)
{
    static const ResampleKernel kernels[] = {RESAMPLE_NEAREST,  RESAMPLE_BILINEAR, RESAMPLE_BICUBIC, RESAMPLE_SPLINE16,
                                             RESAMPLE_SPLINE36, RESAMPLE_LANCZOS,  RESAMPLE_SPLINE64};
    int kernel = stage->kind == STAGE_SCALE ? NO_KERNEL : (int)kernels[stage->filter];
    const int status = swscale_flags_read(filter, stage->flags, &kernel);
    if (stage->kind == STAGE_SCALE && (kernel == NO_KERNEL || kernel == RESAMPLE_BICUBIC))
        kernel = RESAMPLE_BICUBIC_SHARP;
    stage->resampler = (Resampler){kernel};
    const double first = stage->params[0];
    const char *takes = resampler_tune(&stage->resampler,
                                       kernel != RESAMPLE_LANCZOS ? first
                                       : first < 1                ? 1
                                                                  : floor(first),
                                       stage->params[1]);
    return status < 0 || !takes
               ? status
               : FILTER_ERROR(filter, "param_a or param_b does not fit this filter, which takes %s.", takes);
}

static int check_tags(const Filter *filter, const StatedTags *tags)
{
    if (tags->matrix == AVCOL_SPC_RESERVED || tags->matrix == AVCOL_SPC_SMPTE2085)
        return FILTER_ERROR(filter, "The matrix numbered %d is not supported: name one, such as bt709.", tags->matrix);
    return tags->primaries == AS_INPUT ? 0 : retagging_check(&(Retagging){tags->primaries}, (void *)filter);
}

static int check_stage(const Filter *filter, Stage *stage)
{
    if (isnan(stage->white_nits))
        stage->white_nits = DEFAULT_WHITE_NITS;
    if (stage->white_nits < 1 || stage->white_nits > MAX_LEVEL)
        return FILTER_ERROR(filter, "npl=%g is out of range: it is in nits, from 1 to %g.", stage->white_nits,
                            MAX_LEVEL);
    if (stage->peak > MAX_LEVEL || (stage->peak > 0 && stage->peak < 1 / MAX_LEVEL))
        return FILTER_ERROR(filter, "peak=%g is out of range: it is in units of npl.", stage->peak);
    if (stage->curve == TONE_NONE || stage->curve == TONE_HABLE)
        stage->curve_parameter = NAN;
    const char *takes = tone_parameter_problem(stage->curve, stage->curve_parameter);
    if (takes)
        return FILTER_ERROR(filter, "param=%g does not fit this curve, which takes %s.", stage->curve_parameter, takes);
    stage->size.rules = SIZE_AS_ZSCALE;
    stage->size.divisor = FFMAX(stage->size.divisor, 1);
    int status = check_tags(filter, &stage->in);
    if (status < 0 || (status = check_tags(filter, &stage->out)) < 0 || (status = choose_resampler(filter, stage)) < 0)
        return status;
    return size_options_check(filter, &stage->size);
}

/* The table describes a first stage, so a later one is read as that of a spare filter. It keeps the texts. */
static int read_stage(const char *text, Stage *stage)
{
    static const AVClass class = {"zscale", av_default_item_name, zscale_stage_options, LIBAVUTIL_VERSION_INT};
    Zscale *spare = av_mallocz(sizeof(*spare));
    if (!spare)
        return AVERROR(ENOMEM);
    spare->base.gpu.filter.class = &class;
    av_opt_set_defaults(spare);
    const int status = av_set_options_string(spare, text, "=", ":");
    *stage = spare->stages[0];
    av_free(spare);
    return status;
}

static int init(void *state, PassOutput *output)
{
    Zscale *self = state;
    const Filter *filter = state;
    int status = 0;
    /* After a command, they have been read already. */
    self->stage_count = FFMAX(self->stage_count, 1);
    for (int i = self->stage_count; status >= 0 && i < MAX_STAGES && self->later[i - 1]; i = ++self->stage_count)
        status = read_stage(self->later[i - 1], &self->stages[i]);
    self->retagging = (Retagging){AVCOL_PRI_UNSPECIFIED, AVCOL_TRC_UNSPECIFIED};
    output->format = self->format;
    for (Stage *stage = self->stages; status >= 0 && stage < self->stages + self->stage_count; stage++) {
        status = check_stage(filter, stage);
        if (filter->as_stock)
            continue;
        if (stage->out.matrix > AVCOL_SPC_RGB)
            output->matrix = stage->out.matrix;
        output->range = stated_or(stage->out.range, 1, output->range);
        self->retagging.primaries = stated_or(stage->out.primaries, 0, self->retagging.primaries);
        self->retagging.transfer = stated_or(stage->out.transfer, 0, self->retagging.transfer);
    }
    return status;
}

static void uninit(void *state)
{
    Zscale *self = state;
    for (int i = 0; i < MAX_STAGES; i++) {
        Stage *stage = &self->stages[i];
        size_options_free(&stage->size);
        char **texts[] = {&stage->size.width, &stage->size.height, &stage->size.size, &stage->flags};
        for (size_t k = 0; k < FF_ARRAY_ELEMS(texts); k++)
            av_freep(texts[k]);
    }
    for (int i = 0; i < MAX_PASSES - 1; i++)
        converter_free(&self->converters[i], &self->base.gpu.stream);
}

static int apply_overrides(Zscale *self, Pass *pass)
{
    const StatedTags *stated = &self->stages[0].in;
    Video *in = &pass->in;
    const bool gives_rgb = self->format == AV_PIX_FMT_NONE
                               ? video_matrix(in) == AVCOL_SPC_RGB
                               : av_pix_fmt_desc_get(self->format)->flags & AV_PIX_FMT_FLAG_RGB;
    if (!zscale_is_twin(self) && self->stages[0].out.matrix == AVCOL_SPC_RGB && !gives_rgb)
        return FILTER_ERROR(self, "matrix=gbr needs an RGB format: add format=rgb0.");
    const bool is_yuv = video_matrix(in) != AVCOL_SPC_RGB;
    if (is_yuv && stated->range != AS_INPUT)
        override_input_range(pass, stated_or(stated->range, 1, in->range));
    if (is_yuv && stated->matrix != AS_INPUT)
        override_input_matrix(pass, stated->matrix);
    in->transfer = stated_or(stated->transfer, 0, in->transfer);
    assume_bt2020_for_hdr(in);
    retagging_shape(&self->retagging, &self->base);
    return 0;
}

static int shape(void *state, Pass *pass)
{
    Zscale *self = state;
    const StockPlace *place = self->base.gpu.filter.as_stock;
    int status = place ? 0 : apply_overrides(self, pass);
    /* The stock filter keeps its output's size when its input's changes. */
    Video video = place ? input_video(place->inputs) : pass->in;
    pass->dither = false;
    for (Stage *stage = self->stages; status >= 0 && stage < self->stages + self->stage_count; stage++) {
        Video next = video;
        next.format = stage + 1 < self->stages + self->stage_count ? AV_PIX_FMT_GBRPF32 : pass->out.format;
        status = size_options_apply(state, &stage->size, &video, &next);
        video = next;
        stage->width = pass->out.width = video.width;
        stage->height = pass->out.height = video.height;
        pass->dither = stage->dither;
    }
    pass->out.aspect = resized_aspect(&pass->in, &pass->out);
    return status;
}

bool zscale_maps_tones(const Zscale *self)
{
    bool found = false;
    for (int i = 0; i < self->stage_count; i++)
        found |= self->stages[i].kind == STAGE_TONEMAP;
    return found;
}

static int process(Filter *filter, Turn *turn)
{
    Zscale *self = (Zscale *)filter;
    const AVFrame *frame = turn->inputs[0];
    const Video given = filter->as_stock ? turn->tags : video_of_frame(frame);
    Video tags = given;
    Passes passes;
    passes.count = 1;
    int status = pass_filter_describe(&self->base, turn, passes.at);
    if (status < 0 || (status = zscale_route(self, frame, &tags, &passes)) < 0)
        return status;
    for (int i = 0; keeps_fields_apart(&self->base.gpu, frame) && i < passes.count; i++)
        pass_keep_fields_apart(&passes.at[i]);
    const Video *out = &passes_last(&passes)->out;
    const bool resizes = out->width != given.width || out->height != given.height;
    const bool recolours = (tags.primaries != given.primaries || tags.transfer != given.transfer) &&
                           (filter->as_stock || passes.at[0].steps.count);
    turn->tags = tags;

    AVFrame *output;
    if ((status = turn_run_passes(turn, &passes, self->converters, &output)) < 0)
        return status;
    if (resizes && (!filter->as_stock || STOCK_DROPS_SIDE_DATA))
        frame_drop_side_data(output, side_data_depends_on_size);
    /* After a tonemap, whatever still said HDR would be untrue. */
    if (recolours)
        frame_drop_side_data(output, filter->as_stock && !zscale_maps_tones(self) ? side_data_stock_drops_with_colour
                                                                                  : side_data_depends_on_colour);
    return 0;
}

#define STATE Zscale
#define ZSCALE_FILTER(name, description, options)                                                              \
    PASS_FILTER_RUN_BY(process, name, description, options, 0, .init = init, .uninit = uninit, .shape = shape, \
                       .chooses_fields = true)
const GpuFilterType zscale_filter =
    ZSCALE_FILTER("zscale_cuvf", "Change size, format and colours on the GPU, as zscale does.", ZSCALE_OPTIONS);
const GpuFilterType zscale_twin_type = ZSCALE_FILTER("zscale_cuvf", "", zscale_stage_options);
