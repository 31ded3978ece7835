/* delogo_cuvf: hides a rectangle with what lies around it. */
#include <string.h>

#include "engine/draw/infill.h"
#include "engine/expression.h"
#include "engine/gpu_filter.h"
#include "engine/options.h"

#define UNSET "-1"
#define FAR (1 << 29) /* two measures add up without overflow */

enum { X, Y, WIDTH, HEIGHT, MEASURES };
static const char *const measure_names[] = {"x", "y", "w", "h"};

/* The twin knows the first four, but leaves them at 0. */
static const VariableName variable_names[] = {PLACE_VARIABLES, SIZE_VARIABLES("w", "h", out), TIME_VARIABLES, {0}};

typedef struct Delogo {
    GpuFilter gpu;
    char *texts[MEASURES];
    int shows;

    Expression expressions[MEASURES];
    bool has_warned;
} Delogo;

#define STATE Delogo
static const AVOption options[] = {
    OPTION_STRING("x", texts[X], UNSET, "the logo's left edge"), OPTION_STRING("y", texts[Y], UNSET, "its top edge"),
    OPTION_STRING("w", texts[WIDTH], UNSET, "its width"),        OPTION_STRING("h", texts[HEIGHT], UNSET, "its height"),
    OPTION_BOOL("show", shows, 0, "outline the area"),           COMMON_OPTIONS,
};

static int init(Filter *filter)
{
    Delogo *self = (Delogo *)filter;
    int status = 0;
    for (int i = 0; status >= 0 && i < MEASURES; i++) {
        if (self->texts[i] && !strcmp(self->texts[i], UNSET))
            return FILTER_ERROR(filter, "The option %s is not set: give the logo's x, y, w and h.", measure_names[i]);
        status = expression_parse(filter, &self->expressions[i], measure_names[i], self->texts[i], variable_names);
    }
    return status;
}

static void uninit(Filter *filter)
{
    Delogo *self = (Delogo *)filter;
    for (int i = 0; i < MEASURES; i++)
        expression_free(&self->expressions[i]);
}

/* What is not a number is far up and to the left, or empty. */
static Rect area_at(const Delogo *self, const Turn *turn)
{
    Variables variables = {0};
    variables_set_time(&variables, turn->number, turn->pts, &self->gpu.link);
    int pixels[MEASURES];
    for (int i = 0; i < MEASURES; i++)
        pixels[i] = (int)fmin(fmax(expression_value(&self->expressions[i], &variables), -FAR), FAR);
    return (Rect){pixels[X], pixels[Y], pixels[WIDTH], pixels[HEIGHT]};
}

static Rect clipped(Rect area, const Video *video)
{
    const int left = FFMAX(area.x, 0);
    const int top = FFMAX(area.y, 0);
    return (Rect){left, top, FFMIN(area.x + area.width, video->width) - left,
                  FFMIN(area.y + area.height, video->height) - top};
}

/* The stock filter needs a border on the left and above, and moves the area for it. */
static Rect moved_inside(const Filter *filter, Rect area, const Video *video)
{
    if (area.x <= 0 || area.y <= 0 || area.x + area.width > video->width || area.y + area.height > video->height)
        av_log(filter->log, AV_LOG_WARNING,
               "Logo area is outside of the frame, auto set the area inside of the frame\n");
    area.x = area.x > 0 ? area.x : 2;
    area.y = area.y > 0 ? area.y : 2;
    return area;
}

static int process(Filter *filter, Turn *turn)
{
    Delogo *self = (Delogo *)filter;
    const Video video = video_of_frame(turn->inputs[0]);
    Rect area = turn->disabled ? (Rect){0} : area_at(self, turn);
    if (filter->as_stock && !turn->disabled)
        area = moved_inside(filter, area, &video);
    const Infill infill = {clipped(area, &video), video.aspect, self->shows, filter->as_stock};
    AVFrame *output;
    if (infill.area.width <= 0 || infill.area.height <= 0) {
        if (!turn->disabled && !filter->as_stock && !self->has_warned)
            av_log(filter->log, AV_LOG_WARNING, "The area of %dx%d at %d,%d covers nothing of the %dx%d picture.\n",
                   area.width, area.height, area.x, area.y, video.width, video.height);
        self->has_warned |= !turn->disabled;
        return turn_pass_on(turn, 0, &output);
    }
    const int status = turn_draw_on(turn, &output);
    if (status < 0)
        return status;
    const Image image = image_of_frame(output);
    return infill_run(&turn->gpu->stream, &image, &infill);
}

const GpuFilterType delogo_filter = {
    GPU_FILTER("delogo_cuvf", "Hide a logo on the GPU.", options, FILTER_TIMELINE),
    .needs = OUTPUT_LIKE_INPUT,
    .init = init,
    .uninit = uninit,
    .process = process,
};

const Twin delogo_twin = {"delogo", &delogo_filter.type, FOLLOWS_SIZE};
