/* The transitions that treat all of the picture alike. */
#include "kernels/compose/mix.h"
#include "pair.h"
#include "transition_kinds.h"

/* The first picture has gone into the colour after this much of the transition. */
#define DIP_PHASE 0.2F
#define PIXELIZE_STEPS 50

DECLARE_GPU_KERNEL(mix);
DECLARE_GPU_KERNEL(mix_blurred);
DECLARE_GPU_KERNEL(mix_moved);
DECLARE_GPU_KERNEL(mix_pixels);

static PicturePair both(const TransitionFrame *frame)
{
    return pair_of(&frame->sources[0], &frame->sources[1], &frame->target);
}

static int launch_mix(const TransitionFrame *frame, MixParams *params)
{
    params->pair = both(frame);
    return gpu_launch(&frame->gpu->stream, &GPU_KERNEL(mix), pair_grid(&params->pair), params);
}

/* What is left of each picture in a fade that `dips` through something else. */
static MixLane shares_at(float remaining, bool dips)
{
    if (!dips)
        return (MixLane){{remaining, 1 - remaining}};
    return (MixLane){{remaining * smooth_step(1 - DIP_PHASE, 1, remaining),
                      (1 - remaining) * (1 - smooth_step(DIP_PHASE, 1, remaining))}};
}

int transition_evenly(const TransitionFrame *frame)
{
    const Transition transition = frame->transition;
    const bool has_colour = transition == FADE_BLACK || transition == FADE_WHITE;
    const int neutral = 1 << (frame->target.layout.depth - 1);
    int colour[4] = {0, neutral, neutral};
    const int status = has_colour ? transition_colour(frame, transition == FADE_WHITE, colour) : 0;
    MixParams params = {.kind = MIX_EVEN};
    for (int i = 0; i < 16 && image_plane(&frame->target, i / 4); i++) {
        const int component = lane_component(&frame->target, i / 4, i % 4);
        const bool dips = has_colour || (transition == FADE_GRAYS && (component == 1 || component == 2));
        MixLane *lane = &params.lanes[i / 4][i % 4];
        *lane = shares_at(frame->remaining, dips);
        lane->colour = dips ? (1 - lane->gains[0] - lane->gains[1]) * (float)colour[component] : 0;
    }
    return status < 0 ? status : launch_mix(frame, &params);
}

/* Samples that differ much go over sooner (fast) or later (slow). */
int transition_by_difference(const TransitionFrame *frame)
{
    const bool is_fast = frame->transition == FADE_FAST;
    const float to_share = 1 / (float)((1 << frame->target.layout.depth) - 1);
    MixParams params = {.kind = MIX_BY_DIFFERENCE,
                        .k = {log2f(fmaxf(frame->remaining, 1e-30F)), is_fast ? 1 : 2, is_fast ? to_share : -to_share}};
    return launch_mix(frame, &params);
}

int transition_dissolving(const TransitionFrame *frame)
{
    MixParams params = {.kind = MIX_DISSOLVE, .threshold = (uint32_t)ceil((double)frame->remaining * UINT32_MAX)};
    return launch_mix(frame, &params);
}

/* Takes as many rows as fit. */
static void lay_out_tile(MixPixelsParams *params)
{
    params->tile_rows = 32;
    do {
        params->tile_rows /= 2;
        params->tile_vectors = 0;
        for (int i = 0; i < 4; i++) {
            const PlanePair *plane = &params->pair.planes[i];
            const int across = (PIXELS_TILE_WIDTH >> plane->shift_x) * plane->target.step / VECTOR_ALIGNMENT;
            params->planes[i] = (TilePlane){across ? params->tile_vectors : INT_MAX, av_log2(across)};
            params->tile_vectors += across * (params->tile_rows >> plane->shift_y);
        }
    } while (params->tile_vectors > PIXELS_TILE_VECTORS);
}

static void set_reach(MixPixelsParams *params, float share)
{
    params->highest = (float)params->pair.highest;
    params->to_share = 1 / params->highest;
    params->furthest = powf(share * params->highest, 2);
    params->doubt = 2e-6F * share * params->highest * params->highest;
    params->furthest_share = share * share;
    while (share > 0 && sqrtf(nextafterf(params->furthest_share, 2)) <= share)
        params->furthest_share = nextafterf(params->furthest_share, 2);
}

int transition_by_pixels(const TransitionFrame *frame)
{
    const float remaining = frame->remaining;
    const bool by_distance = frame->transition == DISTANCE;
    MixPixelsParams params = {both(frame)};
    params.furthest = -1;
    if (by_distance)
        set_reach(&params, remaining);
    lay_out_tile(&params);
    for (int i = 0; i < 4; i++) {
        const Component *own = &frame->target.components[component_for_plane(&frame->target, i)];
        if (!own->grid.address)
            continue;
        const TilePlane *tile = &params.planes[own->plane];
        const PlanePair *plane = &params.pair.planes[own->plane];
        const MixLane shares = shares_at(remaining, !by_distance && i != ALPHA);
        params.components[i] =
            (TileComponent){tile->first_vector * VECTOR_ALIGNMENT + (int)(own->grid.address - plane->target.address),
                            own->grid.step,
                            VECTOR_ALIGNMENT << tile->row_shift,
                            plane->shift_x,
                            image_has(&frame->target, i),
                            {shares.gains[0], shares.gains[1]},
                            {remaining - shares.gains[0], 1 - remaining - shares.gains[1]}};
    }
    const GpuGrid grid = {blocks_for(frame->video.width, PIXELS_TILE_WIDTH),
                          blocks_for(frame->video.height, params.tile_rows), PIXELS_TILE_WIDTH, 1};
    return gpu_launch(&frame->gpu->stream, &GPU_KERNEL(mix_pixels), grid, &params);
}

int transition_moving(const TransitionFrame *frame)
{
    const float remaining = frame->remaining;
    const Video *video = &frame->video;
    MixMovedParams params = {both(frame), .sizes = {video->width, video->height}, .amount = remaining};
    if (frame->transition == PIXELIZE) {
        /* Blocks grow in steps, to a twentieth of the shorter side. */
        const float growth = ceilf(fminf(remaining, 1 - remaining) * PIXELIZE_STEPS) / PIXELIZE_STEPS;
        params.amount = 2 * growth * (float)FFMIN(video->width, video->height) / 20;
        params.share = remaining;
        params.movements[0] = params.movements[1] = growth > 0 ? MOVE_BLOCKS : MOVE_NOT;
    } else if (frame->transition == ZOOM_IN) {
        params.amount = smooth_step(0.5F, 1, remaining);
        params.share = smooth_step(0, 0.5F, remaining);
        params.movements[0] = params.movements[1] = MOVE_ZOOM;
    } else {
        params.movements[frame->transition == SQUEEZE_H] = MOVE_SQUEEZE;
    }
    const GpuGrid grid = {blocks_for(pair_row_bytes(&params.pair) / params.pair.bytes, MOVED_TILE_SAMPLES),
                          blocks_for(video->height, MOVED_TILE_ROWS), 32, MOVED_THREADS_Y, params.pair.plane_count};
    return gpu_launch(&frame->gpu->stream, &GPU_KERNEL(mix_moved), grid, &params);
}

/* The blur is widest in the middle, at half of the picture. */
int transition_blurring(const TransitionFrame *frame)
{
    const int widest = frame->video.width / 2;
    const float strength = 2 * fminf(frame->remaining, 1 - frame->remaining);
    const MixBlurredParams params = {both(frame), (int)(1 + (float)widest * strength), frame->remaining};
    const GpuGrid grid = {blocks_for(frame->video.height, BLURRED_WARPS), 1, 32, BLURRED_WARPS,
                          params.pair.plane_count};
    return gpu_launch(&frame->gpu->stream, &GPU_KERNEL(mix_blurred), grid, &params);
}
