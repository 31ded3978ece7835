/* drawbox_cuvf and drawgrid_cuvf: a box, or the lines between cells that repeat. */
#include <string.h>

#include <libavutil/detection_bbox.h>
#include <libavutil/parseutils.h>

#include "engine/draw/ink.h"
#include "engine/draw/lines.h"
#include "engine/expression.h"
#include "engine/gpu_filter.h"
#include "engine/options.h"

#define DETECTIONS "side_data_detection_bboxes"
#define ROUNDS 6 /* of working all the measures out, since each may use the others */

enum { X, Y, WIDTH, HEIGHT, THICKNESS, MEASURES };
static const char *const measure_names[] = {"x", "y", "width", "height", "thickness"};

typedef struct BoxVariables {
    Variables common;
    double measures[MEASURES];
    double fill;
} BoxVariables;

#define MEASURE(name, index) OWN_VARIABLE(name, BoxVariables, measures[index])
static const VariableName variable_names[] = {SIZE_VARIABLES("in_w", "in_h", in),
                                              SIZE_VARIABLES("iw", "ih", in),
                                              ASPECT_VARIABLES,
                                              CHROMA_VARIABLES,
                                              MEASURE("x", X),
                                              MEASURE("y", Y),
                                              MEASURE("w", WIDTH),
                                              MEASURE("h", HEIGHT),
                                              MEASURE("t", THICKNESS),
                                              OWN_VARIABLE("fill", BoxVariables, fill),
                                              {0}};

typedef struct Drawing {
    GpuFilter gpu;
    char *texts[MEASURES];
    char *colour_text, *source;
    int replaces;

    Expression expressions[MEASURES];
    uint8_t rgba[4];
    bool inverts;
    Video video; /* the latest input */
    Lines lines;
    Ink ink;
} Drawing;

#define STATE Drawing
#define ALIASED(name, alias, field, value, help) \
    OPTION_STRING(name, field, value, help, RUNTIME), OPTION_STRING(alias, field, value, help, RUNTIME)
#define DRAWING_OPTIONS(thing, thickness)                                                   \
    OPTION_STRING("x", texts[X], "0", "the left edge of " thing, RUNTIME),                  \
        OPTION_STRING("y", texts[Y], "0", "its top edge", RUNTIME),                         \
        ALIASED("width", "w", texts[WIDTH], "0", "its width; 0 is the picture's"),          \
        ALIASED("height", "h", texts[HEIGHT], "0", "its height; 0 is the picture's"),       \
        ALIASED("color", "c", colour_text, "black", "the lines' colour, or invert"),        \
        ALIASED("thickness", "t", texts[THICKNESS], thickness, "their thickness, or fill"), \
        OPTION_BOOL("replace", replaces, 0, "set colour and alpha rather than mix, if there is alpha", RUNTIME)

static const AVOption box_options[] = {
    DRAWING_OPTIONS("the box", "3"),
    OPTION_STRING("box_source", source, NULL, "side data to take the boxes from", RUNTIME),
    COMMON_OPTIONS,
};
static const AVOption grid_options[] = {DRAWING_OPTIONS("a cell", "1"), COMMON_OPTIONS};

static int parse_options(Filter *filter)
{
    Drawing *self = (Drawing *)filter;
    if (self->source && strcmp(self->source, DETECTIONS) != 0)
        return FILTER_ERROR(filter, "Unknown box_source '%s': the only one is " DETECTIONS ".", self->source);
    const char *colour = self->colour_text ? self->colour_text : "";
    const bool inverts = !strcmp(colour, "invert");
    int status = inverts ? 0 : av_parse_color(self->rgba, colour, -1, filter->log);
    /* No command stops the stock filters from inverting. */
    self->inverts = inverts || (self->inverts && filter->as_stock);
    for (int i = 0; status >= 0 && i < MEASURES; i++)
        status = expression_parse(filter, &self->expressions[i], measure_names[i], self->texts[i], variable_names);
    return status;
}

static void uninit(Filter *filter)
{
    Drawing *self = (Drawing *)filter;
    for (int i = 0; i < MEASURES; i++)
        expression_free(&self->expressions[i]);
}

/* To the stock filters, what is not a number is the least one there is. */
static int whole_pixels(double value)
{
    return isnan(value) ? INT_MIN : (int)av_clipd(value, INT_MIN, INT_MAX);
}

/* What `fill` stands for in a measure, given those so far. */
static double room_for(const Drawing *self, const BoxVariables *variables, int index)
{
    if (index == THICKNESS)
        return INT_MAX;
    const double side = variables->common.in[index % 2];
    const double start = index < WIDTH ? 0 : variables->measures[index % 2];
    if (!self->gpu.filter.as_stock)
        return side - trunc(start);
    /* Theirs wraps round, which takes a box whose place depends on its size off the screen. */
    return (int32_t)((uint32_t)side - (uint32_t)whole_pixels(start));
}

static int refuse_measure(const Drawing *self, int index)
{
    if (self->gpu.filter.as_stock)
        return FILTER_ERROR(self, "Error when evaluating the expression '%s'.", self->texts[index]);
    return FILTER_ERROR(self, "%s='%s' is not a number. It must not depend on itself; the picture is iw by ih.",
                        measure_names[index], self->texts[index]);
}

static int measure(Drawing *self)
{
    const Video *video = &self->video;
    BoxVariables variables = {variables_for(video), {NAN, NAN, NAN, NAN, NAN}};
    /* The twins give these as powers of two, whatever their manual says. */
    for (int axis = 0; axis < 2; axis++)
        variables.common.chroma[axis] = log2(variables.common.chroma[axis]);
    int pixels[MEASURES] = {0};
    for (int step = 0; step < ROUNDS * MEASURES; step++) {
        const int i = step % MEASURES;
        variables.fill = room_for(self, &variables, i);
        variables.measures[i] = expression_value(&self->expressions[i], &variables.common);
        pixels[i] = whole_pixels(variables.measures[i]);
    }
    for (int i = 0; i < MEASURES; i++) {
        if (isnan(variables.measures[i]))
            return refuse_measure(self, i);
    }
    self->lines = (Lines){{pixels[X], pixels[Y], pixels[WIDTH] > 0 ? pixels[WIDTH] : video->width,
                           pixels[HEIGHT] > 0 ? pixels[HEIGHT] : video->height},
                          pixels[THICKNESS],
                          .is_grid = self->gpu.filter.type->options == grid_options};
    return 0;
}

static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    Drawing *self = (Drawing *)filter;
    (void)output;
    self->video = input_video(inputs);
    return measure(self);
}

static int options_changed(Filter *filter)
{
    Drawing *self = (Drawing *)filter;
    const int status = parse_options(filter);
    return status < 0 || !self->video.width ? status : measure(self);
}

/* The stock filters measure again only after a command. */
static int follow_size(Drawing *self, const Video *video)
{
    if (video->width == self->video.width && video->height == self->video.height)
        return 0;
    self->video = *video;
    return self->gpu.filter.as_stock ? 0 : measure(self);
}

static int choose_brush(Drawing *self, const Video *video, Brush *brush)
{
    Layout layout;
    layout_of(video->format, &layout);
    *brush = (Brush){.opacity = self->rgba[ALPHA] / 255.0,
                     .replaces = self->replaces && layout.has_alpha,
                     .inverts = self->inverts,
                     .as_stock = self->gpu.filter.as_stock};
    const int status = self->inverts ? 0 : ink_update(&self->ink, self->rgba, video, self->gpu.filter.log);
    memcpy(brush->samples, self->ink.paint.samples, sizeof(brush->samples));
    if (brush->as_stock && !layout.rgb)
        stock_yuv_of(self->rgba, AVCOL_RANGE_MPEG, brush->samples);
    return status;
}

/* NULL if the frame has none. */
static const AVDetectionBBoxHeader *detections_of(const Drawing *self, const AVFrame *frame)
{
    const AVFrameSideData *data = av_frame_get_side_data(frame, AV_FRAME_DATA_DETECTION_BBOXES);
    if (!data && self->gpu.filter.as_stock)
        av_log(self->gpu.filter.log, AV_LOG_WARNING, "No detection bboxes.\n");
    return data ? (const AVDetectionBBoxHeader *)data->data : NULL;
}

static int process(Filter *filter, Turn *turn)
{
    Drawing *self = (Drawing *)filter;
    const Video video = video_of_frame(turn->inputs[0]);
    Brush brush;
    int status = follow_size(self, &video);
    if (status < 0 || (status = choose_brush(self, &video, &brush)) < 0)
        return status;
    const AVDetectionBBoxHeader *detections =
        self->source && !turn->disabled ? detections_of(self, turn->inputs[0]) : NULL;
    const unsigned count =
        detections ? detections->nb_bboxes
                   : !self->source && !turn->disabled && lines_show(&self->lines, video.width, video.height);
    AVFrame *output;
    if (!count)
        return turn_pass_on(turn, 0, &output);
    if ((status = turn_draw_on(turn, &output)) < 0)
        return status;
    const Image image = image_of_frame(output);
    for (unsigned i = 0; status >= 0 && i < count; i++) {
        Lines lines = self->lines;
        if (detections) {
            const AVDetectionBBox *box = av_get_detection_bbox(detections, i);
            lines.cell = (Rect){box->x, box->y, box->w, box->h};
        }
        status = lines_paint(&self->gpu.stream, &image, &lines, &brush);
    }
    return status;
}

#define DRAWING_FILTER(name, description, options)                                                                     \
    {                                                                                                                  \
        GPU_FILTER(name, description, options, FILTER_TIMELINE),                                                       \
            .needs = OUTPUT_LIKE_INPUT | TIDY_FRAMES, .init = parse_options, .uninit = uninit, .configure = configure, \
            .options_changed = options_changed, .process = process                                                     \
    }

const GpuFilterType drawbox_filter = DRAWING_FILTER("drawbox_cuvf", "Draw a box on the GPU.", box_options);
const GpuFilterType drawgrid_filter = DRAWING_FILTER("drawgrid_cuvf", "Draw a grid on the GPU.", grid_options);

const Twin drawbox_twin = {"drawbox", &drawbox_filter.type, FOLLOWS_SIZE | NEEDS_USUAL_CHROMA};
const Twin drawgrid_twin = {"drawgrid", &drawgrid_filter.type, FOLLOWS_SIZE | NEEDS_USUAL_CHROMA};
