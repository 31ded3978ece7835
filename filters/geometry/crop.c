/* crop_cuvf: a part of the picture, which may move from frame to frame. */
#include "engine/expression.h"
#include "engine/options.h"
#include "engine/pass_filter.h"

/* Arrays are by axis. */
typedef struct Crop {
    PassFilter base;
    char *size_texts[2], *place_texts[2];
    int keep_aspect;
    int exact;

    Expression sizes[2], places[2];
    Variables values;
    int place[2];
    int slack[2]; /* the largest place that fits */
} Crop;

#define STATE Crop
static const AVOption options[] = {
    OPTION_STRING("out_w", size_texts[0], "iw", "width of the area", RUNTIME),
    OPTION_STRING("w", size_texts[0], "iw", "width of the area", RUNTIME),
    OPTION_STRING("out_h", size_texts[1], "ih", "height of the area", RUNTIME),
    OPTION_STRING("h", size_texts[1], "ih", "height of the area", RUNTIME),
    OPTION_STRING("x", place_texts[0], "(in_w-out_w)/2", "left edge of the area, for each frame", RUNTIME),
    OPTION_STRING("y", place_texts[1], "(in_h-out_h)/2", "top edge of the area, for each frame", RUNTIME),
    OPTION_BOOL("keep_aspect", keep_aspect, 0, "keep the display aspect ratio"),
    OPTION_BOOL("exact", exact, 0, "do not round to whole chroma samples"),
    COMMON_OPTIONS,
};

static const VariableName names[] = {GEOMETRY_VARIABLES, PLACE_VARIABLES, TIME_VARIABLES, {0}};

static int init(void *state, PassOutput *output)
{
    (void)output;
    Crop *crop = state;
    int status = 0;
    for (int axis = 0; status >= 0 && axis < 2; axis++) {
        status = expression_parse(state, &crop->sizes[axis], axis ? "h" : "w", crop->size_texts[axis], names);
        if (status >= 0)
            status = expression_parse(state, &crop->places[axis], axis ? "y" : "x", crop->place_texts[axis], names);
    }
    return status;
}

static void uninit(void *state)
{
    Crop *crop = state;
    for (int axis = 0; axis < 2; axis++) {
        expression_free(&crop->sizes[axis]);
        expression_free(&crop->places[axis]);
    }
}

/* An area that sticks out is pushed back in, but one that is fixed far from the picture is a mistake. */
static int check_place(const Crop *crop, int axis, int input_side, int side)
{
    if (crop->base.gpu.filter.as_stock || expression_uses(&crop->places[axis], "n,t,x,y"))
        return 0;
    double place;
    const int status = expression_evaluate(&crop->base.gpu.filter, axis ? "y" : "x", crop->place_texts[axis], names,
                                           &crop->values, &place);
    if (status >= 0 && (place > input_side || place < -side))
        return FILTER_ERROR(crop, "With %s=%g the area is outside the picture: use 0 to %d.", axis ? "y" : "x", place,
                            input_side - side);
    return status;
}

static int shape(void *state, Pass *pass)
{
    Crop *crop = state;
    Variables *values = &crop->values;
    /* The stock filter's expressions go on seeing the size that its link had at first. */
    const StockPlace *stock = crop->base.gpu.filter.as_stock;
    const Video first = stock ? input_video(stock->inputs) : pass->in;
    *values = variables_for(&first);
    values->n = 0;
    /* Each side may use the other's result, so the width is worked out twice. */
    for (int turn = 0; turn < 3; turn++)
        values->out[turn % 2] = expression_value(&crop->sizes[turn % 2], values);

    const int input[] = {first.width, first.height};
    const int present[] = {pass->in.width, pass->in.height};
    int size[2];
    for (int axis = 0; axis < 2; axis++) {
        const double wanted = rint(values->out[axis]);
        size[axis] = wanted >= 1 && wanted < INT_MAX ? (int)wanted : 0;
        if (!crop->exact && size[axis] > 1)
            size[axis] = whole_chroma(values, axis, size[axis]);
        if (!size[axis] || size[axis] > input[axis])
            return FILTER_ERROR(crop, "The area %gx%g does not fit the picture: use a size from 1x1 to %dx%d.",
                                values->out[0], values->out[1], input[0], input[1]);
        const int status = check_place(crop, axis, input[axis], size[axis]);
        if (status < 0)
            return status;
        crop->slack[axis] = FFMAX(present[axis] - size[axis], 0);
        crop->place[axis] = crop->slack[axis] / 2;
    }

    pass->out.width = size[0];
    pass->out.height = size[1];
    pass->in.width = FFMIN(size[0], present[0]);
    pass->in.height = FFMIN(size[1], present[1]);
    if (crop->keep_aspect && !stock)
        pass->out.aspect = av_mul_q(pass->in.aspect, (AVRational){input[0] * size[1], input[1] * size[0]});
    return 0;
}

static int describe(void *state, const AVFrame *frame, Pass *pass)
{
    Crop *crop = state;
    Variables *values = &crop->values;
    variables_set_time(values, crop->base.frame_index, frame->pts, &crop->base.gpu.link);
    expression_place(crop->places, values);

    int *place = crop->place;
    for (int axis = 0; axis < 2; axis++) {
        if (!isnan(values->place[axis]))
            place[axis] = (int)lrint(av_clipd(values->place[axis], 0, crop->slack[axis]));
        if (!crop->exact)
            place[axis] = whole_chroma(values, axis, place[axis]);
    }
    pass->left += place[0];
    pass->top += place[1];
    pass->chroma_offset_x = whole_chroma(values, 0, place[0]) - place[0];
    pass->chroma_offset_y = whole_chroma(values, 1, place[1]) - place[1];
    return 0;
}

const GpuFilterType crop_filter = PASS_FILTER("crop_cuvf", "Crop the picture on the GPU.", options, 0, .init = init,
                                              .uninit = uninit, .shape = shape, .describe = describe);

const Twin crop_twin = {"crop", &crop_filter.type, FOLLOWS_SIZE | CHEAP_ON_CPU};
