/* cropdetect_cuvf: finds the black borders, and the crop that would remove them. */
#include "engine/measure/meter.h"
#include "engine/measure/report.h"
#include "plugin/quirks.h"

enum { MODE_BLACK, MODE_MOTION_VECTORS };

/* The first and last line, along one axis, that any frame since the last restart has lit. */
typedef struct Span {
    int first, last;
} Span;

typedef struct CropDetector {
    Meter meter;
    float limit;
    int multiple, reset_count, skipped, max_outliers, mode;

    int64_t count; /* of frames planned since the last restart; it starts below zero to skip frames */
    float active_limit;
    int width, height;
    struct {
        float limit;
        bool restarts;
    } plans[MAX_ASYNC_DEPTH];
    Span columns, rows;
} CropDetector;

#define STATE CropDetector
static const AVOption options[] = {
    OPTION(FLOAT, "limit", limit, "brightest black line: a share of the range if below 1, else a code",
           .default_val.dbl = 24.0 / 255, .max = 65535, RUNTIME),
    OPTION_INT("round", multiple, 16, 0, INT_MAX, "make width and height multiples of this"),
    OPTION_INT("reset", reset_count, 0, 0, INT_MAX, "start afresh after this many frames"),
    OPTION_INT("skip", skipped, 2, 0, INT_MAX, "frames to ignore at the start"),
    OPTION_INT("reset_count", reset_count, 0, 0, INT_MAX, "start afresh after this many frames"),
    OPTION_INT("max_outliers", max_outliers, 0, 0, INT_MAX, "bright lines that a border may hold"),
    OPTION_CHOICE("mode", mode, "mode", MODE_BLACK, MODE_BLACK, MODE_MOTION_VECTORS, "what marks a border"),
    CHOICE("mode", "black", MODE_BLACK),
    CHOICE("mode", "mvedges", MODE_MOTION_VECTORS),
    METER_OPTIONS,
};

static int init(Filter *filter)
{
    CropDetector *self = (CropDetector *)filter;
    self->count = -self->skipped;
    self->active_limit = self->limit;
    if (self->mode != MODE_BLACK)
        return FILTER_ERROR(filter, "mode=mvedges is not supported, since CUDA frames carry no motion vectors: use "
                                    "mode=black, or the stock cropdetect on software frames.");
    return 0;
}

static int options_changed(Filter *filter)
{
    CropDetector *self = (CropDetector *)filter;
    if (self->limit != self->active_limit)
        self->count = self->reset_count;
    self->active_limit = self->limit;
    return 0;
}

static int plan(Meter *meter, Measurement *measurement)
{
    CropDetector *self = (CropDetector *)meter;
    const Video *video = &measurement->video;
    if (++self->count <= 0)
        return 0;
    const bool is_due = self->reset_count && self->count > self->reset_count;
    self->plans[measurement->slot].limit = self->limit;
    self->plans[measurement->slot].restarts = is_due || video->width != self->width || video->height != self->height;
    self->count = is_due ? 1 : self->count;
    self->width = video->width;
    self->height = video->height;

    const int highest_code = (1 << measurement->layout.depth) - 1;
    measurement->reduction.quantity = BRIGHT_LINES;
    measurement->reduction.components = video_matrix(video) == AVCOL_SPC_RGB ? COLOUR_COMPONENTS : 1;
    measurement->reduction.threshold = (int)lrintf(self->limit < 1 ? self->limit * (float)highest_code : self->limit);
    return 0;
}

typedef bool IsBright(const Reduction *reduction, int line);

/* Walks inwards from `edge` to just before `stop`. Past the tolerated bright lines, the picture begins where the run of
 * bright lines does. If it is not met, `*found` stays. */
static void find_edge(const CropDetector *self, const Reduction *lines, IsBright *is_bright, int edge, int stop,
                      int step, int *found)
{
    int tolerated = self->max_outliers;
    for (int line = edge, run_start = edge; (stop - line) * step > 0; line += step) {
        if (!is_bright(lines, line)) {
            run_start = line + step;
        } else if (!tolerated--) {
            *found = run_start;
            return;
        }
    }
}

typedef struct Cut {
    int start, length;
} Cut;

/* Grows the span, and centres in it a cut that starts on an even line and whose length is an even multiple. */
static Cut follow_axis(const CropDetector *self, const Reduction *lines, IsBright *is_bright, int count, Span *span)
{
    find_edge(self, lines, is_bright, 0, span->first, 1, &span->first);
    find_edge(self, lines, is_bright, count - 1, FFMAX(span->first, span->last), -1, &span->last);

    const int64_t multiple = self->multiple <= 1 ? 16 : (int64_t)self->multiple << self->multiple % 2;
    const int start = FFALIGN(span->first, 2);
    const int length = span->last + 1 - start;
    const int excess = (int)(length % multiple);
    return (Cut){start + FFALIGN(excess / 2, 2), length - excess};
}

static int report(Meter *meter, Measurement *measurement)
{
    CropDetector *self = (CropDetector *)meter;
    const Reduction *lines = &measurement->reduction;
    AVFrame *frame = measurement->frame;
    if (!lines->components)
        return 0;
    if (self->plans[measurement->slot].restarts) {
        self->columns = (Span){frame->width - 1, 0};
        self->rows = (Span){frame->height - 1, 0};
    }
    const Cut x = follow_axis(self, lines, reduction_column_is_bright, frame->width, &self->columns);
    const Cut y = follow_axis(self, lines, reduction_row_is_bright, frame->height, &self->rows);
    const double limit = self->plans[measurement->slot].limit;
    const double time = frame->pts == AV_NOPTS_VALUE ? -1 : (double)frame->pts * av_q2d(meter->gpu.link.time_base);
    const bool shows_limit = STOCK_PRINTS_CROP_LIMIT || !meter->gpu.filter.as_stock;
    char limit_field[32] = "";
    if (shows_limit)
        snprintf(limit_field, sizeof(limit_field), " limit:%f", limit);
    av_log(meter->gpu.filter.log, AV_LOG_INFO,
           "x1:%d x2:%d y1:%d y2:%d w:%d h:%d x:%d y:%d pts:%" PRId64 " t:%f%s crop=%d:%d:%d:%d\n", self->columns.first,
           self->columns.last, self->rows.first, self->rows.last, x.length, y.length, x.start, y.start, frame->pts,
           time, limit_field, x.length, y.length, x.start, y.start);

    const struct {
        const char *key;
        int value;
    } entries[] = {{"lavfi.cropdetect.x1", self->columns.first},
                   {"lavfi.cropdetect.x2", self->columns.last},
                   {"lavfi.cropdetect.y1", self->rows.first},
                   {"lavfi.cropdetect.y2", self->rows.last},
                   {"lavfi.cropdetect.w", x.length},
                   {"lavfi.cropdetect.h", y.length},
                   {"lavfi.cropdetect.x", x.start},
                   {"lavfi.cropdetect.y", y.start}};
    int status = 0;
    for (size_t i = 0; status >= 0 && i < FF_ARRAY_ELEMS(entries); i++)
        status = set_number(frame, entries[i].key, entries[i].value, 0);
    return status < 0 || !shows_limit ? status : set_number(frame, "lavfi.cropdetect.limit", limit, 6);
}

const GpuFilterType cropdetect_filter = {
    GPU_FILTER("cropdetect_cuvf", "Detect black borders.", options, FILTER_TIMELINE | FILTER_RUN_FOR_SCORES),
    METER(.plan = plan, .report = report),
    .init = init,
    .options_changed = options_changed,
};

const Twin cropdetect_twin = {"cropdetect", &cropdetect_filter.type, FOLLOWS_SIZE};
