#include "tracker.h"

#include "engine/gpu_filter.h"

#define SEARCHED_PIXELS (480 * 270)
#define FULL_CONFIDENCE 0.04 /* low, so that a sharp subject counts for no more than a blurred background */
#define CENTRE_WEIGHT 0.3    /* against the edges, since subjects are mostly near it */
#define MOST_DOUBT 0.9       /* short of 1, so that a fit that began on a subject can leave it */
#define DOUBT_RATE 0.25F
#define DRIFT_RATE 0.25
#define SURE_CONFIDENCE 0.1
#define SURE_SHARE 0.3

DECLARE_GPU_KERNEL(steady_patches);

int tracker_measure(Tracker *tracker, Turn *turn, Rect area)
{
    GpuStream *stream = &turn->gpu->stream;
    const Motion *motion;
    tracker->search.most_pixels = SEARCHED_PIXELS;
    int status = turn_measure(turn);
    if (status < 0 || (status = motion_search(&tracker->search, turn, &motion)) < 0)
        return status;
    const int cell = MOTION_CELL * tracker->search.scale;
    PatchesParams params = {motion->fields[0], motion->cut_score, .left = area.x / cell, .top = area.y / cell};
    params.width = blocks_for(area.x + area.width, cell) - params.left;
    params.height = blocks_for(area.y + area.height, cell) - params.top;
    params.columns = tracker->columns = FFMIN(blocks_for(params.width, PATCH_CELLS), PATCHES_A_SIDE);
    params.rows = tracker->rows = FFMIN(blocks_for(params.height, PATCH_CELLS), PATCHES_A_SIDE);
    const size_t size = sizeof(PatchesHeader) + sizeof(PatchMotion) * params.columns * params.rows;
    if ((status = gpu_readback_map(stream, &turn->results, size, &params.results)) < 0)
        return status;
    return gpu_launch(stream, &GPU_KERNEL(steady_patches), (GpuGrid){1, params.rows, PATCHES_A_SIDE, 1}, &params);
}

static double weight_of(const Tracker *tracker, int column, int row, double confidence)
{
    const double across = (2 * column + 1.0) / tracker->columns - 1;
    const double down = (2 * row + 1.0) / tracker->rows - 1;
    return FFMIN(confidence / FULL_CONFIDENCE, 1) *
           (CENTRE_WEIGHT + (1 - CENTRE_WEIGHT) * FFMAX(across * across, down * down)) *
           (1 - MOST_DOUBT * tracker->doubts[row * tracker->columns + column]);
}

static void place_landmarks(Tracker *tracker, const PatchMotion *patches, double aspect, double complex corner)
{
    for (int row = 0, i = 0; row < tracker->rows; row++) {
        for (int column = 0; column < tracker->columns; column++, i++) {
            const PatchMotion *patch = &patches[i];
            tracker->landmarks[i] =
                (Landmark){(patch->x * aspect + (double)patch->y * I) / PATCH_PLACE_STEPS - corner,
                           patch->across * aspect + patch->down * I, weight_of(tracker, column, row, patch->weight)};
        }
    }
}

static void update_doubts(Tracker *tracker)
{
    for (int i = 0; i < tracker->columns * tracker->rows; i++) {
        const Landmark *landmark = &tracker->landmarks[i];
        if (landmark->weight > 0)
            tracker->doubts[i] += DOUBT_RATE * ((float)!landmark->is_used - tracker->doubts[i]);
    }
}

/* A flash, or something that sweeps past the lens, can score as a cut. */
static bool is_surely_one_scene(const Tracker *tracker, const PatchMotion *patches)
{
    const int count = tracker->columns * tracker->rows;
    int matched = 0;
    for (int i = 0; i < count; i++)
        matched += patches[i].weight > SURE_CONFIDENCE && tracker->landmarks[i].squared_error < 1;
    return matched > SURE_SHARE * count;
}

int tracker_read(Tracker *tracker, Turn *turn, double aspect, CameraStep *step)
{
    const int status = turn_wait(turn);
    if (status < 0)
        return status;
    const PatchesHeader *header = turn->results.bytes;
    const PatchMotion *patches = (const PatchMotion *)(header + 1);
    const MotionSearch *search = &tracker->search;
    const double complex corner = (search->width * aspect + (double)search->height * I) / (2 * search->scale);
    place_landmarks(tracker, patches, aspect, corner);
    CameraFit fit = fit_camera(tracker->landmarks, tracker->columns * tracker->rows, corner);
    step->is_cut = header->cut_score >= MOTION_CUT_SCORE && !is_surely_one_scene(tracker, patches);
    fit.motion.shift *= search->scale;
    /* To undo a wrong step would add a jolt. One that goes on as before needs no undoing. */
    step->motion = similarity_between(tracker->drift, fit.motion, fit.trust);
    tracker->drift = similarity_between(tracker->drift, step->motion, DRIFT_RATE);
    update_doubts(tracker);
    return 0;
}

void tracker_forget(Tracker *tracker)
{
    memset(tracker->doubts, 0, sizeof(tracker->doubts));
    tracker->drift = NO_MOTION;
}

void tracker_free(Tracker *tracker, GpuStream *stream)
{
    motion_search_free(&tracker->search, stream);
}
