#include "histogram.h"

#include <libavutil/intreadwrite.h>
#include <libavutil/mem.h>

#include "hwctx/abilities.h"

DECLARE_GPU_KERNEL(palette_count);
DECLARE_GPU_KERNEL(palette_list);

/* In a table of this size, each opaque colour has a slot of its own. */
#define FULL_BITS 24
#define SLOT_BYTES sizeof(uint64_t)
#define SHARE_OF_GPU 8
/* A smaller one starts with room for so many frames of new colours, and grows by 2^3 whenever that is used up. */
#define FIRST_FRAMES 32
#define GROWTH_BITS 3
#define LIST_ROUNDING 4096 /* colours, so that the list is seldom pinned anew */

void histogram_configure(Histogram *histogram, GpuFilter *gpu, ColourMetric metric, Counting counting)
{
    histogram->gpu = gpu;
    histogram->metric = metric;
    histogram->counting = counting;
    histogram->pixels.keeps_previous = counting == COUNT_CHANGES;
    const size_t slots = gpu_memory_size(gpu->stream.device) / SHARE_OF_GPU / SLOT_BYTES;
    histogram->most_bits = av_log2(FFMIN(slots, 1 << FULL_BITS));
}

/* Tables are kept at most half full. */
static int bits_for(int64_t pixels)
{
    return av_ceil_log2((int)av_clip64(2 * pixels, LIST_SLOTS, 1 << FULL_BITS));
}

static int64_t room_for_pixels(int bits)
{
    return bits == FULL_BITS ? UINT32_MAX : (INT64_C(1) << bits) / 2;
}

static ColourSlots slots_of(const Histogram *histogram)
{
    const DeviceAddress address = histogram->table.address;
    return (ColourSlots){address, address + (SLOT_BYTES << histogram->bits),
                         histogram->bits == FULL_BITS ? 1 << (32 - FULL_BITS) : 0x9E3779B1, 32 - histogram->bits};
}

static int start_table(Histogram *histogram, int64_t frame_pixels)
{
    GpuStream *stream = &histogram->gpu->stream;
    const int wanted = FFMAX(bits_for(FIRST_FRAMES * frame_pixels), histogram->bits + GROWTH_BITS);
    const int roomy = histogram->counting == COUNT_EACH_FRAME ? 0 : FFMIN(wanted, histogram->most_bits);
    histogram->bits = FFMAX(bits_for(frame_pixels), roomy);
    const size_t size = (SLOT_BYTES << histogram->bits) + 2 * sizeof(uint32_t);
    const int status = gpu_buffer_reserve(stream, &histogram->table, size);
    return status < 0 ? status : gpu_clear(stream, histogram->table.address, size);
}

static int queue_count(Histogram *histogram, const AVFrame *frame, int64_t frame_pixels)
{
    Pixels *pixels = &histogram->pixels;
    int status = histogram->pixels_in_table ? 0 : start_table(histogram, frame_pixels);
    if (status < 0 || (status = pixels_take(pixels, histogram->gpu, frame)) < 0)
        return status;
    histogram->pixels_in_table += frame_pixels;
    CountParams params = {pixels->current, pixels->previous, pixels->width, pixels->height, slots_of(histogram)};
    /* Of a pixel that changes, stock counts the colour that it had. */
    if (pixels->previous.address)
        FFSWAP(SampleGrid, params.pixels, params.others);
    return gpu_launch(&histogram->gpu->stream, &GPU_KERNEL(palette_count), pixels_tiles(pixels), &params);
}

int histogram_add(Histogram *histogram, const AVFrame *frame)
{
    GpuStream *stream = &histogram->gpu->stream;
    const Video video = video_of_frame(frame);
    const int64_t frame_pixels = (int64_t)video.width * video.height;
    int status = 0;
    if (histogram->pixels_in_table + frame_pixels > room_for_pixels(histogram->bits))
        status = histogram_fetch(histogram);
    if (status < 0 || (status = gpu_begin(stream)) < 0)
        return status;
    return gpu_end(stream, queue_count(histogram, frame, frame_pixels));
}

/* The place in `index` that has the number of this colour, from 1, or else a 0. */
static int *find(int *index, int bits, const WeightedColour *colours, const WeightedColour *wanted)
{
    const uint64_t key = AV_RN64(wanted->at);
    size_t place = key * UINT64_C(0x9E3779B97F4A7C15) >> (64 - bits);
    while (index[place] && AV_RN64(colours[index[place] - 1].at) != key)
        place = (place + 1) & (((size_t)1 << bits) - 1);
    return &index[place];
}

static int merge(Histogram *histogram, const WeightedColour *added, int count)
{
    const int known = histogram->count;
    WeightedColour *colours = av_realloc_array(histogram->colours, (size_t)known + count + 1, sizeof(*colours));
    if (!colours)
        return AVERROR(ENOMEM);
    histogram->colours = colours;
    const int bits = av_log2(known) + 2;
    int *index = av_calloc((size_t)1 << bits, sizeof(*index));
    if (!index)
        return AVERROR(ENOMEM);
    for (int i = 0; i < known; i++)
        *find(index, bits, colours, &colours[i]) = i + 1;
    for (int i = 0; i < count; i++) {
        const int number = *find(index, bits, colours, &added[i]);
        if (number)
            colours[number - 1].weight += added[i].weight;
        else
            colours[histogram->count++] = added[i];
    }
    av_free(index);
    return 0;
}

static int queue_list(Histogram *histogram, size_t count)
{
    GpuStream *stream = &histogram->gpu->stream;
    int status = upload_metric(stream, &histogram->oklab, histogram->metric);
    ListParams params = {slots_of(histogram), histogram->oklab.address};
    const size_t size = FFALIGN(count + 1, LIST_ROUNDING) * sizeof(WeightedColour);
    if (status < 0 || (status = gpu_readback_map(stream, &histogram->list, size, &params.list)) < 0)
        return status;
    const GpuGrid grid = {(1 << histogram->bits) / LIST_SLOTS, 1, LIST_THREADS, 1};
    return gpu_launch(stream, &GPU_KERNEL(palette_list), grid, &params);
}

/* Ends the work that was begun, and waits for its result. */
static int await(GpuStream *stream, Readback *readback, int status)
{
    status = gpu_readback_end(stream, status, readback);
    return status < 0 ? status : gpu_readback_wait(stream, readback);
}

int histogram_fetch(Histogram *histogram)
{
    GpuStream *stream = &histogram->gpu->stream;
    Readback *tally = &histogram->tally;
    if (!histogram->pixels_in_table)
        return 0;
    histogram->pixels_in_table = 0;
    int status = gpu_begin(stream);
    if (status >= 0)
        status = await(stream, tally, gpu_readback_copy(stream, tally, slots_of(histogram).tallies, sizeof(int)));
    if (status < 0 || (status = gpu_begin(stream)) < 0)
        return status;
    const int count = *(const int *)tally->bytes;
    status = await(stream, &histogram->list, queue_list(histogram, count));
    return status < 0 ? status : merge(histogram, histogram->list.bytes, count);
}

void histogram_free(Histogram *histogram)
{
    if (!histogram->gpu)
        return;
    GpuStream *stream = &histogram->gpu->stream;
    pixels_free(&histogram->pixels, stream);
    gpu_buffer_free(stream, &histogram->table);
    gpu_buffer_free(stream, &histogram->oklab);
    gpu_readback_free(stream, &histogram->tally);
    gpu_readback_free(stream, &histogram->list);
    av_freep(&histogram->colours);
}
