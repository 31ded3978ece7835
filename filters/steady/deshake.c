/* deshake_cuvf: stabilisation in one pass. A turn is measured when it arrives, and warped once the look-ahead has been
 * measured too. */
#include "engine/held.h"
#include "engine/steady/framing.h"
#include "engine/steady/path_log.h"
#include "engine/steady/tracker.h"
#include "engine/warp/warp_filter.h"

#define AUTOMATIC (-1)
#define USUAL_REACH 0.1   /* of the picture's side */
#define MOST_SCALING 0.01 /* to undo a shake towards the scene */
#define MOST_ASPECT 8.0

enum Edge { EDGE_BLANK, EDGE_ORIGINAL, EDGE_CLAMP, EDGE_MIRROR };

typedef struct Deshake {
    WarpFilter base;
    Rect area;
    int reach_x, reach_y, edge, look_ahead;
    uint8_t fill[4];
    double most_angle, zoom, most_zoom, zoom_speed, rim;

    Tracker tracker;
    CameraPath path;
    Framing framing;
    PathLog log;
} Deshake;

#define STATE Deshake
static const AVOption options[] = {
    OPTION_INT("x", area.x, -1, -1, INT_MAX, "left of the area that is tracked"),
    OPTION_INT("y", area.y, -1, -1, INT_MAX, "its top"),
    OPTION_INT("w", area.width, -1, -1, INT_MAX, "its width"),
    OPTION_INT("h", area.height, -1, -1, INT_MAX, "its height"),
    OPTION_CHOICE("rx", reach_x, "auto", AUTOMATIC, AUTOMATIC, INT_MAX, "most pixels to move the picture across"),
    OPTION_CHOICE("ry", reach_y, "auto", AUTOMATIC, AUTOMATIC, INT_MAX, "most pixels to move it up or down"),
    OPTION_CHOICE("edge", edge, "edge", EDGE_MIRROR, EDGE_BLANK, EDGE_MIRROR, "what shows past the input's edges"),
    CHOICE("edge", "blank", EDGE_BLANK),
    CHOICE("edge", "original", EDGE_ORIGINAL),
    CHOICE("edge", "clamp", EDGE_CLAMP),
    CHOICE("edge", "mirror", EDGE_MIRROR),
    OPTION(COLOR, "fillcolor", fill, "colour of blank edges", .default_val.str = "black"),
    OPTION_INT("smoothing", look_ahead, 25, 2, MOST_LOOK_AHEAD, "frames to look ahead; more give a smoother path"),
    OPTION_DOUBLE("max_angle", most_angle, 5, 0, 45, "most degrees to turn the picture"),
    OPTION_DOUBLE("zoom", zoom, AUTOMATIC, AUTOMATIC, 100, "percent to zoom in, to hide the edges", .unit = "auto"),
    CHOICE("auto", "auto", AUTOMATIC),
    OPTION_DOUBLE("max_zoom", most_zoom, 15, 0, 100, "most percent for zoom=auto"),
    OPTION_DOUBLE("zoom_speed", zoom_speed, 0.03, 0, 100, "most percent that it rises in a frame"),
    OPTION_DOUBLE("rim", rim, 1, 0, 50, "percent of each side that zoom=auto may leave to the edge option"),
    OPTION_STRING("filename", log.path, NULL, "file to write each frame's motion and correction to"),
    WARP_OPTIONS,
};

static int init(Filter *filter)
{
    Deshake *self = (Deshake *)filter;
    if (self->edge == EDGE_ORIGINAL)
        return FILTER_ERROR(self, "edge=original is not supported: use mirror, clamp or blank.");
    if (!(self->zoom >= 0) && self->zoom != AUTOMATIC)
        return FILTER_ERROR(self, "zoom=%g is not a percentage: use 0 to 100, or auto.", self->zoom);
    tracker_forget(&self->tracker);
    /* The turn beyond the look-ahead keeps the GPU at work while the host fits and smooths. */
    self->base.gpu.later = 1;
    self->base.gpu.depth = self->look_ahead + 1;
    return 0;
}

/* The part of the area that lies in the picture. */
static Rect tracked_area(const Deshake *self, const Video *video)
{
    const Rect *area = &self->area;
    const int x = av_clip(area->x, 0, video->width);
    const int y = av_clip(area->y, 0, video->height);
    return (Rect){x, y, FFMIN(area->width < 0 ? INT_MAX : area->width, video->width - x),
                  FFMIN(area->height < 0 ? INT_MAX : area->height, video->height - y)};
}

static int check_input(const Deshake *self, const Video *video)
{
    const Rect area = tracked_area(self, video);
    if (!area.width || !area.height)
        return FILTER_ERROR(self,
                            "x, y, w and h leave nothing of the %dx%d picture to track: choose an area within it.",
                            video->width, video->height);
    return check_held_frames(&self->base.gpu, self->base.gpu.turn_count, video);
}

static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    Deshake *self = (Deshake *)filter;
    const Video video = input_video(inputs);
    int status = check_input(self, &video);
    if (status < 0 || (status = warp_filter_configure(&self->base, &video, inputs, output)) < 0)
        return status;
    return path_log_open(&self->log, filter->log);
}

/* To the next turn. Otherwise its scene ends with it. */
static bool is_tracked(const Turn *turn)
{
    const Turn *next = turn_neighbour(turn, 1);
    return next && !turn->disabled && !next->disabled;
}

static int process(Filter *filter, Turn *turn)
{
    Deshake *self = (Deshake *)filter;
    const Video video = video_of_frame(turn->inputs[0]);
    const int status = turn->place ? 0 : check_input(self, &video);
    return status < 0 || !is_tracked(turn) ? status : tracker_measure(&self->tracker, turn, tracked_area(self, &video));
}

static int read_steps(Deshake *self, const Turn *turn, double aspect)
{
    Turn *ahead;
    while (self->path.known - turn->serial < self->look_ahead &&
           (ahead = turn_neighbour(turn, (int)(self->path.known - turn->serial)))) {
        CameraStep step = {NO_MOTION, .is_cut = true};
        const int status = is_tracked(ahead) ? tracker_read(&self->tracker, ahead, aspect, &step) : 0;
        if (status < 0)
            return status;
        if (step.is_cut)
            tracker_forget(&self->tracker);
        path_add(&self->path, step);
    }
    return 0;
}

static PathLimits limits_for(const Deshake *self, const Video *video, double aspect)
{
    return (PathLimits){self->look_ahead,
                        (video->width * aspect + (double)video->height * I) / 2,
                        (self->reach_x == AUTOMATIC ? USUAL_REACH * video->width : self->reach_x) * aspect,
                        self->reach_y == AUTOMATIC ? USUAL_REACH * video->height : self->reach_y,
                        self->most_angle * M_PI / 180,
                        MOST_SCALING};
}

static int show(Deshake *self, Turn *turn, Similarity view, double complex corner, double aspect)
{
    AVFrame *output;
    if (view.factor == 1 && view.shift == 0)
        return turn_pass_on(turn, 0, &output);
    const Video video = video_of_frame(turn->inputs[0]);
    const double complex origin = similarity_apply(view, -corner) + corner;
    Warp warp = warp_filter_start(&self->base, SHAPE_BICUBIC);
    warp.matrix = (Matrix){{{creal(view.factor), -cimag(view.factor) / aspect, creal(origin) / aspect},
                            {cimag(view.factor) * aspect, creal(view.factor), cimag(origin)},
                            {0, 0, 1}}};
    warp.edges = self->edge == EDGE_MIRROR ? EDGES_MIRRORED : EDGES_REPEATED;
    const int status = self->edge != EDGE_BLANK ? 0
                                                : warp_fill_with(&self->base.stage, &warp, self->fill, turn->inputs[0],
                                                                 self->base.gpu.filter.log);
    return status < 0 ? status : warp_filter_run(&self->base, turn, &warp, &video);
}

static int collect(Filter *filter, Turn *turn)
{
    Deshake *self = (Deshake *)filter;
    const Video video = video_of_frame(turn->inputs[0]);
    const bool has_aspect = video.aspect.num > 0 && video.aspect.den > 0;
    const double aspect = has_aspect ? av_clipd(av_q2d(video.aspect), 1 / MOST_ASPECT, MOST_ASPECT) : 1;
    int status = read_steps(self, turn, aspect);
    if (status < 0)
        return status;
    const PathLimits limits = limits_for(self, &video, aspect);
    const ZoomLimits zoom = {1 + self->most_zoom / 100, self->zoom_speed / 100, self->rim / 100};
    Corrections plan;
    path_advance(&self->path, &limits, &plan);
    Similarity view = plan.at[0];
    if (self->zoom == AUTOMATIC)
        view.factor /= framing_advance(&self->framing, &plan, limits.corner, &zoom);
    else if (!turn->disabled)
        view.factor /= 1 + self->zoom / 100;
    status = path_log_add(&self->log, turn->number, plan.arrival, view, aspect, filter->log);
    return status < 0 ? status : show(self, turn, view, limits.corner, aspect);
}

static void uninit(Filter *filter)
{
    Deshake *self = (Deshake *)filter;
    path_log_close(&self->log);
    tracker_free(&self->tracker, &self->base.gpu.stream);
    warp_filter_uninit(filter);
}

const GpuFilterType deshake_filter = {
    GPU_FILTER("deshake_cuvf", "Stabilise shaky video.", options, FILTER_TIMELINE),
    .needs = OUTPUT_LIKE_INPUT | TIDY_FRAMES,
    .init = init,
    .uninit = uninit,
    .configure = configure,
    .process = process,
    .collect = collect,
};
