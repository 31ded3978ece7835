#include "cambi_plan.h"

#include <math.h>
#include <string.h>

#include <libavutil/common.h>
#include <libavutil/intfloat.h>
#include <libavutil/mem.h>

#define LEAST_TILE_ROWS 16
#define MAX_POOL_BLOCKS 256 /* for each scale */

DECLARE_GPU_KERNEL(cambi_prepare_8);
DECLARE_GPU_KERNEL(cambi_prepare_16);
DECLARE_GPU_KERNEL(cambi_mode);
DECLARE_GPU_KERNEL(cambi_contrast);
DECLARE_GPU_KERNEL(cambi_pool);

static DeviceAddress take(DeviceAddress *next, size_t size)
{
    const DeviceAddress address = *next;
    *next += size;
    return address;
}

static size_t area_of(const CambiPlane *plane)
{
    return (size_t)plane->pitch * plane->height;
}

static CambiPlane place_plane(const CambiPlan *plan, int scale, DeviceAddress *next)
{
    CambiPlane plane = {.width = AV_CEIL_RSHIFT(plan->width, scale + plan->halves),
                        .height = AV_CEIL_RSHIFT(plan->height, scale + plan->halves)};
    plane.pitch = FFALIGN(plane.width, CAMBI_RUN);
    plane.levels = take(next, area_of(&plane) * sizeof(uint16_t));
    return plane;
}

/* Gives all its place from `next` on, and returns the end. */
static DeviceAddress lay_out(CambiPlan *plan, DeviceAddress next)
{
    CambiContrastParams *contrast = &plan->contrast;
    plan->prepare.target = place_plane(plan, 0, &next);
    contrast->tile_count = 0;
    for (int i = CAMBI_SCALES - 1; i >= 0; i--) {
        CambiScale *scale = &contrast->scales[i];
        const CambiPlane plane = scale->plane = place_plane(plan, i, &next);
        scale->keys = take(&next, area_of(&plane) * sizeof(uint32_t));
        scale->pooled = FFMAX((int)(plan->pooled_share * (plane.width * plane.height)), 1);
        scale->first_tile = contrast->tile_count;
        contrast->tile_count +=
            blocks_for(plane.width, CAMBI_TILE_COLUMNS) * blocks_for(plane.height, contrast->tile_rows);
    }
    return next;
}

/* The nearest samples. The position is a running sum of floats, whose drift decides which ones libvmaf takes. */
static void pick_samples(int32_t *picks, int count, int available)
{
    const float spacing = (float)available / count;
    float position = spacing / 2 - 0.5F;
    for (int i = 0; i < count; i++) {
        picks[i] = av_clip((int)(position + 0.5), 0, available - 1);
        position += spacing;
    }
}

static int write_picks(CambiPlan *plan, GpuStream *stream, const Component *luma)
{
    const size_t size = (plan->width + plan->height) * sizeof(int32_t);
    int32_t *picks = av_malloc(size);
    if (!picks)
        return AVERROR(ENOMEM);
    pick_samples(picks, plan->width, luma->x.count);
    pick_samples(picks + plan->width, plan->height, luma->y.count);
    const int status = gpu_buffer_write(stream, &plan->picks, picks, size);
    av_free(picks);
    plan->prepare.columns = plan->picks.address;
    plan->prepare.rows = plan->picks.address + plan->width * sizeof(int32_t);
    return status;
}

/* Half of the 49 pixels at 4K, and 1.5 fewer each time the area is halved. */
static int most_flat_when_busy(int width, int height)
{
    const int squares = (width / 64) * (height / 64);
    return (15 + 3 * (squares > 1 ? av_ceil_log2(squares) : 0)) / 2;
}

int cambi_plan_start(CambiPlan *plan, GpuStream *stream, const Image *image, const CambiViewing *viewing)
{
    const Component *luma = &image->components[0];
    plan->prepare = (CambiPrepareParams){.width = plan->width,
                                         .height = plan->height,
                                         .halves = plan->halves,
                                         .shift = image->layout.shift,
                                         .depth = image->layout.depth,
                                         .undithers = plan->undithers,
                                         .most_when_busy = most_flat_when_busy(plan->width, plan->height)};
    /* A taller tile spends less on filling its first windows, and a shorter one gives the GPU more to do at once. */
    plan->contrast =
        (CambiContrastParams){.radius = plan->window / 2, .tile_rows = FFMAX(plan->window - 1, LEAST_TILE_ROWS)};
    cambi_list_steps(viewing, &plan->contrast);
    plan->contrast.span_levels = CAMBI_HISTOGRAM_LEVELS - 2 * plan->contrast.step_count;

    const int status = gpu_buffer_reserve(stream, &plan->scratch, lay_out(plan, 0));
    if (status < 0)
        return status;
    lay_out(plan, plan->scratch.address);
    return plan->width == luma->x.count && plan->height == luma->y.count ? 0 : write_picks(plan, stream, luma);
}

static int prepare(const CambiPlan *plan, GpuStream *stream, const Image *image)
{
    const int bytes = image->layout.bytes;
    CambiPrepareParams params = plan->prepare;
    params.luma = image->components[0].grid;
    params.vectors = !params.columns && params.luma.step == bytes && grid_is_aligned(&params.luma);
    const GpuGrid grid = {blocks_for(plan->width, CAMBI_STRIP_COLUMNS),
                          blocks_for(plan->height, CAMBI_PREPARE_WARPS * CAMBI_STRIP_ROWS), 32, CAMBI_PREPARE_WARPS};
    return gpu_launch(stream, bytes == 1 ? &GPU_KERNEL(cambi_prepare_8) : &GPU_KERNEL(cambi_prepare_16), grid, &params);
}

static int make_scale(const CambiPlan *plan, GpuStream *stream, int scale)
{
    const CambiScale *scales = plan->contrast.scales;
    const CambiModeParams params = {scale ? scales[scale - 1].plane : plan->prepare.target, scales[scale].plane,
                                    scales[scale].keys, scale ? 2 : 1};
    const GpuGrid grid = {blocks_for(params.target.width, 2 * 32),
                          blocks_for(params.target.height, CAMBI_MODE_WARPS * CAMBI_MODE_ROWS), 32, CAMBI_MODE_WARPS};
    return gpu_launch(stream, &GPU_KERNEL(cambi_mode), grid, &params);
}

static int find_contrasts(const CambiContrastParams *params, GpuStream *stream)
{
    const int spans = FFMAX(params->brightest - params->darkest, 0) / params->span_levels + 1;
    const GpuGrid grid = {blocks_for(params->tile_count, CAMBI_CONTRAST_WARPS), spans, 32, CAMBI_CONTRAST_WARPS};
    return gpu_launch(stream, &GPU_KERNEL(cambi_contrast), grid, params);
}

static int pool(const CambiPlan *plan, GpuStream *stream, DeviceAddress results)
{
    CambiPoolParams params = {.pools = results};
    memcpy(params.scales, plan->contrast.scales, sizeof(params.scales));
    const int blocks = blocks_for(area_of(&params.scales[0].plane), CAMBI_POOL_BLOCK_KEYS);
    const GpuGrid grid = {FFMIN(blocks, MAX_POOL_BLOCKS), CAMBI_SCALES, 32, CAMBI_POOL_THREADS / 32};
    int status = 0;
    for (; status >= 0 && params.known_digits <= CAMBI_DIGITS; params.known_digits++)
        status = gpu_launch(stream, &GPU_KERNEL(cambi_pool), grid, &params);
    return status;
}

int cambi_plan_run(const CambiPlan *plan, GpuStream *stream, const Image *image, DeviceAddress results)
{
    int status = prepare(plan, stream, image);
    for (int scale = 0; status >= 0 && scale < CAMBI_SCALES; scale++)
        status = make_scale(plan, stream, scale);
    if (status >= 0)
        status = find_contrasts(&plan->contrast, stream);
    return status < 0 ? status : pool(plan, stream, results);
}

static double pooled_sum(const CambiPool *pooled)
{
    const CambiCutoff *cutoff = &pooled->cutoffs[CAMBI_DIGITS];
    return (0x1p32 * pooled->high_sum + pooled->low_sum) * CAMBI_CONTRAST_UNIT +
           (double)cutoff->wanted * av_int2float(cutoff->digits + CAMBI_KEY_ORIGIN);
}

/* Each scale weighs twice as much as the next smaller. */
double cambi_plan_score(const CambiPlan *plan, const void *results)
{
    const CambiPool *pools = results;
    double score = 0;
    for (int i = 0; i < CAMBI_SCALES; i++)
        score = 2 * score + pooled_sum(&pools[i]) / plan->contrast.scales[i].pooled;
    return score / (plan->window * plan->window);
}

void cambi_plan_free(CambiPlan *plan, GpuStream *stream)
{
    gpu_buffer_free(stream, &plan->scratch);
    gpu_buffer_free(stream, &plan->picks);
}
