#include "mapper.h"

#include <string.h>

#include "engine/download.h"
#include "hwctx/abilities.h"
#include "hwctx/download.h"

DECLARE_GPU_KERNEL(palette_changes);
DECLARE_GPU_KERNEL(palette_diffuse_near);
DECLARE_GPU_KERNEL(palette_diffuse_wide);
DECLARE_GPU_KERNEL(palette_ordered);
DECLARE_GPU_KERNEL(palette_table);

#define RGB_BITS 0xFFFFFFU
#define LAST_INDEX (PALETTE_COLOURS - 1)
#define TABLE_BYTES ((size_t)1 << 24)
#define SHARE_OF_GPU 8
/* A job of no more pixels than this searches the palette for each, and does without the table. */
#define SMALL_JOB (1 << 18)

/* See MapParams. */
static const int32_t shares[][3][5] = {
    [DITHER_HECKBERT] = {{0, 0, 0, 12, 0}, {0, 0, 12, 8, 0}},
    [DITHER_FLOYD_STEINBERG] = {{0, 0, 0, 14, 0}, {0, 6, 10, 2, 0}},
    [DITHER_SIERRA2] = {{0, 0, 0, 8, 6}, {2, 4, 6, 4, 2}},
    [DITHER_SIERRA2_4A] = {{0, 0, 0, 16, 0}, {0, 8, 8, 0, 0}},
    [DITHER_SIERRA3] = {{0, 0, 0, 5, 3}, {2, 4, 5, 4, 2}, {0, 2, 3, 2, 0}},
    [DITHER_BURKES] = {{0, 0, 0, 8, 4}, {2, 4, 8, 4, 2}},
    [DITHER_ATKINSON] = {{0, 0, 0, 4, 4}, {0, 4, 4, 4, 0}, {0, 0, 4, 0, 0}},
};

static bool diffuses(const Mapper *mapper)
{
    return mapper->dither > DITHER_BAYER;
}

/* From -32 to 31. */
static int bayer_level(int x, int y)
{
    int level = 0;
    for (int bit = 0; bit < 3; bit++)
        level = 4 * level + 2 * ((x ^ y) >> bit & 1) + (x >> bit & 1);
    return level - 32;
}

void mapper_configure(Mapper *mapper, const GpuFilter *gpu, ColourMetric metric)
{
    mapper->metric = metric;
    mapper->search.mask = metric == METRIC_RGBA ? UINT32_MAX : RGB_BITS;
    mapper->may_use_table = metric != METRIC_RGBA && gpu_memory_size(gpu->stream.device) / SHARE_OF_GPU >= TABLE_BYTES;
    /* The other dithers give an unchanged pixel the same index anyway. */
    mapper->pixels.keeps_previous = mapper->only_changes && diffuses(mapper);
    for (int i = 0; mapper->dither == DITHER_BAYER && i < 64; i++)
        mapper->palette.pattern[i / 8][i % 8] = (int8_t)(bayer_level(i % 8, i / 8) >> mapper->bayer_scale);
}

/* Equal colours keep their order. Most palettes come sorted. */
static void sort_colours(uint32_t *colours, int count, uint32_t mask)
{
    for (int i = 1; i < count; i++) {
        for (int k = i; k && (colours[k - 1] & mask) > (colours[k] & mask); k--)
            FFSWAP(uint32_t, colours[k - 1], colours[k]);
    }
}

static int list_choices(PaletteData *palette, uint32_t least_alpha)
{
    int count = 0;
    for (int i = 0; i < PALETTE_COLOURS; i++) {
        if (palette->colours[i] >> 24 >= least_alpha && (!i || palette->colours[i] != palette->colours[i - 1]))
            palette->choices[count++] = (uint8_t)i;
    }
    return count;
}

/* As in stock's frames, the colours are sorted, and the last transparent one goes to the end. */
void mapper_set_palette(Mapper *mapper, const uint32_t colours[PALETTE_COLOURS])
{
    ColourSearch *search = &mapper->search;
    const bool weighs_alpha = mapper->metric == METRIC_RGBA;
    const uint32_t clear_below = weighs_alpha ? 0 : (uint32_t)mapper->alpha_threshold << 24;
    uint32_t arranged[PALETTE_COLOURS];
    memcpy(arranged, colours, sizeof(arranged));
    int clear = LAST_INDEX;
    while (clear >= 0 && colours[clear] >= clear_below)
        clear--;
    if (clear >= 0)
        FFSWAP(uint32_t, arranged[clear], arranged[LAST_INDEX]);
    sort_colours(arranged, PALETTE_COLOURS - (clear >= 0), search->mask);
    if (search->choice_count && !memcmp(arranged, mapper->palette.colours, sizeof(arranged)))
        return;

    memcpy(mapper->palette.colours, arranged, sizeof(arranged));
    mapper->palette_is_new = true;
    search->clear_below = clear >= 0 ? clear_below : 0;
    search->table = 0;
    if (weighs_alpha || !(search->choice_count = list_choices(&mapper->palette, 0xFF)))
        search->choice_count = list_choices(&mapper->palette, 0);
}

static int prepare_search(Mapper *mapper, GpuStream *stream)
{
    ColourSearch *search = &mapper->search;
    int status = upload_metric(stream, &mapper->oklab, mapper->metric);
    if (status >= 0 && mapper->palette_is_new)
        status = gpu_buffer_write(stream, &mapper->palette_data, &mapper->palette, sizeof(mapper->palette));
    search->oklab = mapper->oklab.address;
    search->palette = mapper->palette_data.address;
    mapper->pixels_searched += (int64_t)mapper->pixels.width * mapper->pixels.height;
    if (status < 0 || search->table || !mapper->may_use_table || mapper->pixels_searched <= SMALL_JOB ||
        (status = gpu_buffer_reserve(stream, &mapper->table, TABLE_BYTES)) < 0)
        return status;
    search->table = mapper->table.address;
    const GpuGrid cells = {256 / CELL_BLUES, 256 / CELL_SIDE, CELL_SIDE, CELL_SIDE, 256 / CELL_SIDE};
    return gpu_launch(stream, &GPU_KERNEL(palette_table), cells, search);
}

static int diffuse(Mapper *mapper, GpuStream *stream, MapParams *params)
{
    const Pixels *pixels = &mapper->pixels;
    const int bands = blocks_for(pixels->height, BAND_ROWS);
    const size_t size = sizeof(DiffusionState) + (bands - 1) * sizeof(uint64_t) * BAND_EDGE_WORDS(pixels->width);
    int status = gpu_buffer_reserve(stream, &mapper->state, size);
    if (status < 0 || (status = gpu_clear(stream, mapper->state.address, size)) < 0)
        return status;
    params->state = mapper->state.address;
    /* Outside the rectangle the indices stay, so they have to mean the same colours. */
    params->only_changes = pixels->previous.address && !mapper->palette_is_new;
    memcpy(params->shares, shares[mapper->dither], sizeof(params->shares));
    const ChangesParams changes = {pixels->current, pixels->previous, pixels->width, pixels->height, params->state};
    if (params->only_changes &&
        (status = gpu_launch(stream, &GPU_KERNEL(palette_changes), pixels_tiles(pixels), &changes)) < 0)
        return status;
    const bool is_wide = params->shares[0][4];
    return gpu_launch(stream, is_wide ? &GPU_KERNEL(palette_diffuse_wide) : &GPU_KERNEL(palette_diffuse_near),
                      (GpuGrid){bands, 1, BAND_ROWS, 1}, params);
}

static int add_output(Mapper *mapper, Turn *turn, Video video)
{
    /* The indices are a plane like that of a grey picture. */
    video.format = AV_PIX_FMT_GRAY8;
    const int status = turn_new_software_output(turn, &mapper->pinned, &video);
    if (status < 0)
        return status;
    AVFrame *frame = turn->outputs[0];
    if (!(frame->buf[1] = av_buffer_alloc(AVPALETTE_SIZE)))
        return AVERROR(ENOMEM);
    frame->format = AV_PIX_FMT_PAL8;
    frame->data[1] = memcpy(frame->buf[1]->data, mapper->palette.colours, AVPALETTE_SIZE);
    return 0;
}

int mapper_run(Mapper *mapper, Turn *turn)
{
    GpuFilter *gpu = turn->gpu;
    GpuStream *stream = &gpu->stream;
    const Video video = pixels_video(turn->inputs[0]);
    GpuPicture indices = {AV_PIX_FMT_GRAY8, video.width, video.height};
    int status = output_follow_size(gpu, &video);
    if (status < 0 || (status = add_output(mapper, turn, video)) < 0 || (status = turn_measure(turn)) < 0 ||
        (status = pixels_take(&mapper->pixels, gpu, turn->inputs[0])) < 0 ||
        (status = prepare_search(mapper, stream)) < 0 ||
        (status = gpu_scratch_assign(stream, &mapper->indices, &indices)) < 0)
        return status;
    MapParams params = {
        mapper->pixels.current, {indices.planes[0], indices.pitches[0], 1}, video.width, video.height, mapper->search};
    status = diffuses(mapper)
                 ? diffuse(mapper, stream, &params)
                 : gpu_launch(stream, &GPU_KERNEL(palette_ordered), pixels_tiles(&mapper->pixels), &params);
    mapper->palette_is_new = false;
    return status < 0 ? status : gpu_download_copy(stream, turn->outputs[0], &indices);
}

void mapper_free(Mapper *mapper, GpuStream *stream)
{
    GpuBuffer *const buffers[] = {&mapper->palette_data, &mapper->oklab, &mapper->table, &mapper->state,
                                  &mapper->indices.buffer};
    for (size_t i = 0; i < FF_ARRAY_ELEMS(buffers); i++)
        gpu_buffer_free(stream, buffers[i]);
    pixels_free(&mapper->pixels, stream);
    pinned_pool_free(&mapper->pinned);
}
