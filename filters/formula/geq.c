/* geq_cuvf: an expression for each plane gives its samples. */
#include "engine/expression.h"
#include "engine/formula/runner.h"
#include "engine/options.h"
#include "engine/view.h"
#include "plugin/quirks.h"

typedef struct Geq {
    GpuFilter gpu;
    char *yuv[3], *gbr[3], *alpha;
    int interpolation;

    Formula formulas[4];
    FormulaRunner runner;
    Converter before, after; /* between YUV and RGB, where the expressions are for the other */
} Geq;

#define STATE Geq
#define EXPRESSION_OPTION(name, alias, field, help) \
    OPTION_STRING(name, field, NULL, help), OPTION_STRING(alias, field, NULL, help)
#define INTERPOLATION_OPTION(name)                                                    \
    OPTION_CHOICE(name, interpolation, "interp", SAMPLE_BILINEAR, 0, SAMPLE_BILINEAR, \
                  "how places between samples are read")
static const AVOption options[] = {
    EXPRESSION_OPTION("lum_expr", "lum", yuv[0], "the expression for luma"),
    EXPRESSION_OPTION("cb_expr", "cb", yuv[1], "the expression for blue chroma"),
    EXPRESSION_OPTION("cr_expr", "cr", yuv[2], "the expression for red chroma"),
    EXPRESSION_OPTION("alpha_expr", "a", alpha, "the expression for alpha"),
    EXPRESSION_OPTION("red_expr", "r", gbr[2], "the expression for red"),
    EXPRESSION_OPTION("green_expr", "g", gbr[0], "the expression for green"),
    EXPRESSION_OPTION("blue_expr", "b", gbr[1], "the expression for blue"),
    INTERPOLATION_OPTION("interpolation"),
    INTERPOLATION_OPTION("i"),
    CHOICE("interp", "nearest", SAMPLE_NEAREST),
    CHOICE("interp", "n", SAMPLE_NEAREST),
    CHOICE("interp", "bilinear", SAMPLE_BILINEAR),
    CHOICE("interp", "b", SAMPLE_BILINEAR),
    COMMON_OPTIONS,
};

#define GEQ_VARIABLES "X, Y, W, H, SW, SH, N, T"
static const FormulaDialect dialects[] = {{GEQ_VARIABLES, {"lum", "cb", "cr", "alpha", [OWN_PLANE] = "p"}, true},
                                          {GEQ_VARIABLES, {"g", "b", "r", "alpha", [OWN_PLANE] = "p"}, true}};

static int init(Filter *filter)
{
    static const char *const option_names[2][3] = {{"lum_expr", "cb_expr", "cr_expr"},
                                                   {"green_expr", "blue_expr", "red_expr"}};
    Geq *self = (Geq *)filter;
    const bool is_rgb = self->gbr[0] || self->gbr[1] || self->gbr[2];
    if (is_rgb && (self->yuv[0] || self->yuv[1] || self->yuv[2]))
        return FILTER_ERROR(filter, "Give lum, cb and cr, or r, g and b, but not both.");
    if (!is_rgb && !self->yuv[0])
        return FILTER_ERROR(filter, "Give an expression for lum, or for r, g or b.");
    int status = 0;
    for (int plane = 0; status >= 0 && plane < 3; plane++) {
        /* Chroma that is not given takes the other chroma's expression, or else luma's. */
        const int given = is_rgb || !plane || self->yuv[plane] ? plane : self->yuv[3 - plane] ? 3 - plane : 0;
        const char *text = !is_rgb ? self->yuv[given] : self->gbr[plane] ? self->gbr[plane] : "p(X,Y)";
        status = formula_set(filter, &self->formulas[plane], option_names[is_rgb][given], text, dialects[is_rgb]);
    }
    /* 65535 is opaque at any depth. The stock filter makes the picture clear, whatever its manual says. */
    const char *alpha = self->alpha ? self->alpha : filter->as_stock ? "0" : "65535";
    return status < 0 ? status : formula_set(filter, &self->formulas[ALPHA], "alpha_expr", alpha, dialects[is_rgb]);
}

static void uninit(Filter *filter)
{
    Geq *self = (Geq *)filter;
    for (int i = 0; i < 4; i++)
        formula_free(&self->formulas[i]);
    formula_runner_free(&self->runner, &self->gpu.stream);
    converter_free(&self->before, &self->gpu.stream);
    converter_free(&self->after, &self->gpu.stream);
}

static int evaluate(Geq *self, const Turn *turn, const Image *source, const Image *target)
{
    const bool stops_short = self->gpu.filter.as_stock && self->interpolation && STOCK_GEQ_STOPS_SHORT;
    const FormulaWork work = {{&self->formulas[0], &self->formulas[1], &self->formulas[2], &self->formulas[3]},
                              {source},
                              target,
                              .n = (double)turn->number,
                              .t = expression_time(turn->pts, self->gpu.link.time_base),
                              .sampling = stops_short ? SAMPLE_BILINEAR_SHORT : self->interpolation};
    return formula_run(&self->runner, &self->gpu.stream, &work);
}

/* In 4:4:4 planes of the other kind and the same depth. YUV is what FFmpeg's own conversion would make. */
static int evaluate_converted(Geq *self, const Turn *turn, const Video *video, const AVFrame *output)
{
    const AVFrame *frame = turn->inputs[0];
    GpuStream *stream = &self->gpu.stream;
    Layout layout;
    layout_of(video->format, &layout);
    layout.rgb = !self->yuv[0];
    layout.chroma_shift_x = layout.chroma_shift_y = 0;
    Pass pass;
    pass_start_on(&pass, frame, video);
    pass.dither = false;
    pass.out.format = equivalent_format(&layout, is_fully_planar);
    pass.out.matrix = layout.rgb ? AVCOL_SPC_RGB : AVCOL_SPC_SMPTE170M;
    pass.out.range = layout.rgb ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    if (pass.out.format == AV_PIX_FMT_NONE)
        pass.out.format = deep_format(&layout, layout.has_alpha);
    if (keeps_fields_apart(&self->gpu, frame))
        pass_keep_fields_apart(&pass);

    Image source;
    GpuPicture result = {pass.out.format, video->width, video->height};
    int status = convert_frame(&self->before, stream, &pass, frame, &source);
    if (status < 0 || (status = gpu_scratch_assign(stream, &self->after.scratch, &result)) < 0)
        return status;
    const Image target = image_of(&result, &pass.out, 0, 0);
    if ((status = evaluate(self, turn, &source, &target)) < 0)
        return status;
    FFSWAP(Video, pass.in, pass.out);
    if (keeps_fields_apart(&self->gpu, frame))
        pass_keep_fields_apart(&pass);
    const GpuPicture to = gpu_picture_of(output);
    return pass_run(&self->after.runner, stream, &pass, &result, &to);
}

static int process(Filter *filter, Turn *turn)
{
    Geq *self = (Geq *)filter;
    AVFrame *output;
    if (turn->disabled)
        return turn_pass_on(turn, 0, &output);
    const Video video = video_of_frame(turn->inputs[0]);
    const int status = turn_new_output(turn, turn->inputs[0], &video, &output);
    if (status < 0)
        return status;
    if ((video_matrix(&video) == AVCOL_SPC_RGB) != !self->yuv[0])
        return evaluate_converted(self, turn, &video, output);
    const Image source = image_of_frame(turn->inputs[0]);
    const Image target = image_of_frame(output);
    return evaluate(self, turn, &source, &target);
}

const GpuFilterType geq_filter = {
    GPU_FILTER("geq_cuvf", "Work out each sample from an expression on the GPU.", options, FILTER_TIMELINE),
    .needs = OUTPUT_LIKE_INPUT | TIDY_FRAMES,
    .init = init,
    .uninit = uninit,
    .process = process,
};

const Twin geq_twin = {"geq", &geq_filter.type};
