/* pad_cuvf: the picture on a larger one of a plain colour. */
#include <string.h>

#include <libavutil/avstring.h>

#include "engine/expression.h"
#include "engine/options.h"
#include "engine/pass_filter.h"
#include "hwctx/pool.h"

/* Arrays are by axis. */
typedef struct Pad {
    PassFilter base;
    char *size_texts[2], *place_texts[2];
    uint8_t colour[4];
    int per_frame;
    AVRational aspect;
} Pad;

#define STATE Pad
static const AVOption options[] = {
    OPTION_STRING("width", size_texts[0], "iw", "output width"),
    OPTION_STRING("w", size_texts[0], "iw", "output width"),
    OPTION_STRING("height", size_texts[1], "ih", "output height"),
    OPTION_STRING("h", size_texts[1], "ih", "output height"),
    OPTION_STRING("x", place_texts[0], "0", "left edge of the picture"),
    OPTION_STRING("y", place_texts[1], "0", "top edge of the picture"),
    OPTION(COLOR, "color", colour, "colour of the bars", .default_val.str = "black"),
    OPTION_CHOICE("eval", per_frame, "eval", 0, 0, 1, "accepted; expressions always follow the input's size"),
    CHOICE("eval", "init", 0),
    CHOICE("eval", "frame", 1),
    OPTION(RATIONAL, "aspect", aspect, "grow to this display aspect ratio", .max = DBL_MAX),
    COMMON_OPTIONS,
};

static const VariableName names[] = {GEOMETRY_VARIABLES, PLACE_VARIABLES, {0}};

/* Each of a pair may use the other's result, so the first is worked out twice. */
static int evaluate_size(const Pad *pad, Variables *values)
{
    for (int turn = 0; turn < 3; turn++) {
        const int axis = turn % 2;
        double side;
        const int status =
            expression_evaluate(&pad->base.gpu.filter, axis ? "h" : "w", pad->size_texts[axis], names, values, &side);
        if (status < 0)
            return status;
        values->out[axis] = turn && fabs(side) < 1 ? values->in[axis] : side;
    }
    return 0;
}

static int evaluate_place(const Pad *pad, Variables *values)
{
    int status = 0;
    for (int turn = 0; status >= 0 && turn < 3; turn++)
        status = expression_evaluate(&pad->base.gpu.filter, turn % 2 ? "y" : "x", pad->place_texts[turn % 2], names,
                                     values, &values->place[turn % 2]);
    return status;
}

static int init(void *state, PassOutput *output)
{
    (void)output;
    Variables *values = &(Variables){0};
    const int status = evaluate_size(state, values);
    return status < 0 ? status : evaluate_place(state, values);
}

static void grow_to_aspect(const Pad *pad, AVRational pixel, Variables *values)
{
    const AVRational shape = pixel.num ? av_div_q(pad->aspect, pixel) : pad->aspect;
    const double height = round(trunc(values->out[0]) * shape.den / shape.num);
    if (trunc(values->out[1]) < height)
        values->out[1] = height;
    else
        values->out[0] = round(trunc(values->out[1]) * shape.num / shape.den);
}

/* As with the twin, a bar on the right covers the last of an odd number of columns. */
static void lay_out(const Variables *values, int axis, bool trims, int *picture, int *side, int *before, int *after)
{
    const int wanted = (int)values->out[axis];
    const int slack = wanted - *picture;
    const double place = trunc(values->place[axis]);
    *before = whole_chroma(values, axis, place >= 0 && place <= slack ? (int)place : slack / 2);
    *side = FFMAX(whole_chroma(values, axis, wanted), *before + *picture);
    if (trims && *side > *before + *picture && *picture > 1)
        *picture = whole_chroma(values, axis, *picture);
    *after = *side - *before - *picture;
}

/* The stock filter's output stays as large as it was when its input changes. A picture that no longer fits is cut. */
static void keep_first_size(const StockPlace *stock, Video *in, Variables *values)
{
    if (in->width == stock->inputs->width && in->height == stock->inputs->height)
        return;
    values->out[0] = stock->output.width;
    values->out[1] = stock->output.height;
    values->in[0] = in->width = FFMIN(in->width, stock->output.width);
    values->in[1] = in->height = FFMIN(in->height, stock->output.height);
}

static int shape(void *state, Pass *pass)
{
    const Pad *pad = state;
    Variables *values = &(Variables){0};
    const StockPlace *stock = pad->base.gpu.filter.as_stock;
    Video in = pass->in;
    in.aspect = stock && !pad->per_frame ? stock->inputs->aspect : in.aspect;
    *values = variables_for(&in);
    int status = evaluate_size(pad, values);
    if (status >= 0 && pad->aspect.num && pad->aspect.den)
        grow_to_aspect(pad, in.aspect, values);
    if (stock && !pad->per_frame)
        keep_first_size(stock, &pass->in, values);
    if (status < 0 || (status = evaluate_place(pad, values)) < 0)
        return status;
    if (!(values->out[0] >= values->in[0] && values->out[1] >= values->in[1] &&
          fmax(values->out[0], values->out[1]) < GPU_MAX_SIDE + 1))
        return FILTER_ERROR(pad, "Cannot pad to %gx%g: use a size from the input's %dx%d to %d a side.", values->out[0],
                            values->out[1], pass->in.width, pass->in.height, GPU_MAX_SIDE);

    lay_out(values, 0, true, &pass->in.width, &pass->out.width, &pass->bars.left, &pass->bars.right);
    lay_out(values, 1, stock && stock->own, &pass->in.height, &pass->out.height, &pass->bars.top, &pass->bars.bottom);
    pass->bars_as_stock = stock ? av_pix_fmt_desc_get(stock->output.format) : NULL;
    memcpy(pass->bar_colour, pad->colour, sizeof(pad->colour));
    return 0;
}

const GpuFilterType pad_filter =
    PASS_FILTER("pad_cuvf", "Add bars around the picture on the GPU.", options, 0, .init = init, .shape = shape);

static int adapt(Swap *swap)
{
    swap->resizes = setting_is(&swap->settings, "eval", "frame");
    /* Where its producer writes straight into its output, the stock filter's bar covers an odd last row too. */
    swap->own = av_match_name(swap_producer_name(swap), "scale,transpose,hflip,eq,unsharp,yadif,bwdif");
    return 0;
}

/* Grey is the same under any matrix, and one that is kept lets the pass fuse. */
static void read_tags(const Filter *filter, const Video *given, Video *taken)
{
    const uint8_t *colour = ((const Pad *)filter)->colour;
    const enum AVColorSpace matrix = taken->matrix;
    read_tags_to_draw(filter, given, taken);
    if (colour[0] == colour[1] && colour[1] == colour[2])
        taken->matrix = matrix;
}

const Twin pad_twin = {"pad", &pad_filter.type, FOLLOWS_SIZE, adapt, read_tags};
