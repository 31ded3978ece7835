/* autorotate_cuvf: turns the picture as its display matrix says, and removes the matrix. */
#include <string.h>

#include <libavutil/display.h>

#include "engine/options.h"
#include "engine/pass_filter.h"
#include "plugin/rotation.h"

/* The tangent of the one degree that the ffmpeg tool lets pass. */
#define MAX_SLANT 0.0175

typedef struct Autorotate {
    PassFilter base;
    KnownRotation known;
} Autorotate;

#define STATE Autorotate
static const AVOption options[] = {COMMON_OPTIONS};

/* The matrix takes (x, y) to (x * m[0] + y * m[3], x * m[1] + y * m[4]). */
static int orientation_of(const Autorotate *self, const int32_t m[9], Orientation *orientation)
{
    const double straight = fabs((double)m[0]);
    const double across = fabs((double)m[1]);
    if (fmin(straight, across) > MAX_SLANT * fmax(straight, across))
        return FILTER_ERROR(self,
                            "The video is rotated by %.1f degrees, and only quarter turns are supported: decode to "
                            "software frames, which ffmpeg rotates itself.",
                            av_display_rotation_get(m));
    const bool transposed = across > straight;
    *orientation = (transposed ? TRANSPOSE : 0) | (m[transposed ? 3 : 0] < 0 ? MIRROR_X : 0) |
                   (m[transposed ? 1 : 4] < 0 ? MIRROR_Y : 0);
    if (*orientation && self->known.output_keeps_matrix)
        return FILTER_ERROR(self, "With -noautorotate this FFmpeg tags the output as rotated, so players would turn "
                                  "it a second time: leave that option out.");
    return 0;
}

static int shape(void *state, Pass *pass)
{
    Autorotate *self = state;
    self->known = filter_input_rotation(state);
    const int status = self->known.applied ? 0 : orientation_of(self, self->known.matrix, &pass->orientation);
    video_turn(&pass->out, pass->orientation);
    return status;
}

static int describe(void *state, const AVFrame *frame, Pass *pass)
{
    const Autorotate *self = state;
    const AVFrameSideData *data = av_frame_get_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX);
    int32_t matrix[9];
    if (self->known.applied)
        return 0;
    if (!data || data->size < sizeof(matrix)) {
        if (self->known.may_be_hidden && !self->base.frame_index)
            av_log(self->base.gpu.filter.log, AV_LOG_WARNING,
                   "This FFmpeg does not put a file's rotation on its frames. If it has one, use transpose_cuvf.\n");
        return 0;
    }
    memcpy(matrix, data->data, sizeof(matrix));
    const Orientation planned = pass->orientation;
    const int status = orientation_of(self, matrix, &pass->orientation);
    if (status < 0 || !((planned ^ pass->orientation) & TRANSPOSE))
        return status;
    return FILTER_ERROR(self,
                        "The frames' rotation was not known when the output's size was set: use "
                        "%s%s%ssidedata=delete:DISPLAYMATRIX in place of this filter.",
                        pass->orientation ? "transpose_cuvf=" : "",
                        pass->orientation ? orientation_name(pass->orientation) : "", pass->orientation ? "," : "");
}

static bool is_display_matrix(enum AVFrameSideDataType type)
{
    return type == AV_FRAME_DATA_DISPLAYMATRIX;
}

const GpuFilterType autorotate_filter =
    PASS_FILTER("autorotate_cuvf", "Turn the picture upright on the GPU, as its display matrix says.", options, 0,
                .shape = shape, .describe = describe, .is_stale = is_display_matrix);
