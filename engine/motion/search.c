#include "search.h"

#include "engine/gpu_filter.h"

#define COARSEST_SIDE 32 /* the longer one, at most */
#define JUDGED_SIDE 128  /* cuts are told on a level this small, where grain is gone */

DECLARE_GPU_KERNEL(motion_brightness);
DECLARE_GPU_KERNEL(motion_halve);
DECLARE_GPU_KERNEL(motion_match);
DECLARE_GPU_KERNEL(motion_judge);

static int longer_side(const MotionLevel *level)
{
    return FFMAX(level->width, level->height);
}

static MotionField field_for(const MotionLevel *level, DeviceAddress address)
{
    return (MotionField){address, blocks_for(level->width, MOTION_CELL), blocks_for(level->height, MOTION_CELL)};
}

static int pyramid_count(const MotionSearch *search)
{
    return search->keeps_three ? 3 : 2;
}

static int result_count(const MotionSearch *search)
{
    return search->keeps_three ? 3 : 1;
}

static DeviceAddress place_fields(const MotionSearch *search, MotionField fields[2], DeviceAddress next)
{
    for (int i = 0; i <= search->both_ways; i++) {
        fields[i] = field_for(search->pyramids->levels, next);
        next += sizeof(MotionVector) * fields[i].columns * fields[i].rows;
    }
    return next;
}

/* Gives all its place from `start` on, and returns the end. */
static DeviceAddress lay_out(MotionSearch *search, DeviceAddress start)
{
    DeviceAddress next = start;
    for (int i = 0; i < pyramid_count(search); i++) {
        MotionLevel *level = search->pyramids[i].levels;
        search->pyramids[i].turn = 0;
        search->level_count = 0;
        do {
            const int scale = search->scale << search->level_count;
            *level =
                (MotionLevel){.width = blocks_for(search->width, scale), .height = blocks_for(search->height, scale)};
            level->pitch = FFALIGN(level->width + 2 * MOTION_BORDER, 8);
            level->address = next + (size_t)MOTION_BORDER * (level->pitch + 1);
            next += (size_t)level->pitch * (level->height + 2 * MOTION_BORDER);
        } while (++search->level_count < MOTION_MOST_LEVELS && longer_side(level++) > COARSEST_SIDE);
    }
    for (int i = 0; i < result_count(search); i++) {
        search->results[i] = (Motion){.cut_score = next};
        next = place_fields(search, search->results[i].fields, next + sizeof(MotionVector));
    }
    return place_fields(search, search->spare, next);
}

static int fit_size(MotionSearch *search, GpuStream *stream, int width, int height)
{
    if (width == search->width && height == search->height)
        return 0;
    search->width = width;
    search->height = height;
    search->scale = 1;
    while (blocks_for(width, search->scale) * blocks_for(height, search->scale) > search->most_pixels)
        search->scale *= 2;
    const int status = gpu_buffer_reserve(stream, &search->memory, lay_out(search, 0));
    lay_out(search, search->memory.address);
    if (status < 0)
        search->width = 0;
    return status;
}

static GpuGrid grid_with_border(const MotionLevel *level)
{
    return motion_grid(blocks_for(level->width + 2 * MOTION_BORDER, 4), level->height + 2 * MOTION_BORDER);
}

static int build(const MotionSearch *search, Pyramid *pyramid, const Turn *turn)
{
    if (pyramid->turn == turn->serial + 1)
        return 0;
    pyramid->turn = turn->serial + 1;
    GpuStream *stream = &turn->gpu->stream;
    const Image image = image_of_frame(turn->inputs[0]);
    const Layout *layout = &image.layout;
    BrightnessParams params = {.level = pyramid->levels[0],
                               .grid_count = image.matrix == AVCOL_SPC_RGB && image_has(&image, 2) ? 3 : 1,
                               .width = search->width,
                               .height = search->height,
                               .bytes = layout->bytes,
                               .mask = image_mask(&image),
                               .side = search->scale};
    for (int i = 0; i < params.grid_count; i++)
        params.grids[i] = image.components[i].grid;
    params.gain =
        ldexpf(1, 8 - layout->depth - layout->shift) / (float)(params.grid_count * search->scale * search->scale);
    int status = gpu_launch(stream, &GPU_KERNEL(motion_brightness), grid_with_border(&params.level), &params);
    for (int i = 1; status >= 0 && i < search->level_count; i++) {
        const CoarserParams halve = {pyramid->levels[i - 1], pyramid->levels[i]};
        status = gpu_launch(stream, &GPU_KERNEL(motion_halve), grid_with_border(&halve.to), &halve);
    }
    return status;
}

/* What the round before found becomes the guesses. */
static int match(const MotionSearch *search, GpuStream *stream, MatchParams *params, const MotionField *into)
{
    const int ways = 1 + search->both_ways;
    for (int i = 0; i < ways; i++) {
        params->guesses[i] = params->found[i];
        params->found[i] = field_for(params->levels, into[i].address);
    }
    GpuGrid grid = motion_grid(params->found->columns, params->found->rows);
    grid.blocks_z = ways;
    return gpu_launch(stream, &GPU_KERNEL(motion_match), grid, params);
}

static int search_level(const MotionSearch *search, GpuStream *stream, MatchParams *params, int level,
                        const Motion *motion)
{
    params->source = level == search->level_count - 1 ? GUESSES_NONE : GUESSES_COARSER;
    params->looks_around = level > 0;
    const int status = match(search, stream, params, search->spare);
    params->source = GUESSES_SAME_LEVEL;
    return status < 0 ? status : match(search, stream, params, motion->fields);
}

static int search_pair(MotionSearch *search, const Turn *turn, Motion *motion)
{
    GpuStream *stream = &turn->gpu->stream;
    Pyramid *pyramids[2];
    int status = 0;
    for (int i = 0; i < 2; i++) {
        pyramids[i] = &search->pyramids[(turn->serial + i) % pyramid_count(search)];
        status = status < 0 ? status : build(search, pyramids[i], turn_neighbour(turn, i));
        motion->finest[i] = pyramids[i]->levels[0];
    }
    int judged = 0;
    while (longer_side(&pyramids[0]->levels[judged]) > JUDGED_SIDE)
        judged++;
    MatchParams params = {0};
    for (int level = search->level_count - 1; status >= 0 && level >= 0; level--) {
        for (int i = 0; i < 2; i++)
            params.levels[i] = pyramids[i]->levels[level];
        if ((status = search_level(search, stream, &params, level, motion)) >= 0 && level == judged)
            status = gpu_launch(stream, &GPU_KERNEL(motion_judge), (GpuGrid){1, 1, MOTION_JUDGE_THREADS, 1},
                                &(JudgeParams){params.found[0], motion->cut_score});
    }
    return status;
}

const Motion *motion_kept(const MotionSearch *search, int64_t serial)
{
    const Motion *motion = serial < 0 ? NULL : &search->results[serial % result_count(search)];
    return motion && motion->turn == serial + 1 ? motion : NULL;
}

int motion_search(MotionSearch *search, const Turn *turn, const Motion **motion)
{
    const Video video = video_of_frame(turn->inputs[0]);
    const int status = fit_size(search, &turn->gpu->stream, video.width, video.height);
    if (status < 0 || (*motion = motion_kept(search, turn->serial)))
        return status;
    Motion *result = &search->results[turn->serial % result_count(search)];
    result->turn = turn->serial + 1;
    result->length = av_sat_sub64(turn_neighbour(turn, 1)->pts, turn->pts);
    *motion = result;
    return search_pair(search, turn, result);
}

void motion_search_free(MotionSearch *search, GpuStream *stream)
{
    gpu_buffer_free(stream, &search->memory);
}
