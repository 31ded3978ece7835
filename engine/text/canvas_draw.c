/* A canvas's way to the GPU: its marks are coded for the video, sorted into tiles and blended. */
#include "canvas.h"

#include <math.h>
#include <string.h>

#include "engine/pass/image.h"
#include "kernels/text/glyphs.h"

#define FIRST_TABLE_BUFFER (256 << 10)

DECLARE_GPU_KERNEL(glyphs_8);
DECLARE_GPU_KERNEL(glyphs_16);

static int tiles_across(const Canvas *canvas)
{
    return blocks_for(canvas->video.width, GLYPH_TILE_WIDTH);
}

/* In tiles. Chroma looks one pixel further than luma. */
static Bounds tiles_under(const Canvas *canvas, Rect area)
{
    return (Bounds){area.x / GLYPH_TILE_WIDTH, FFMAX(area.y - 1, 0) / GLYPH_TILE_HEIGHT,
                    FFMIN(area.x + area.width, canvas->video.width - 1) / GLYPH_TILE_WIDTH + 1,
                    FFMIN(area.y + area.height, canvas->video.height - 1) / GLYPH_TILE_HEIGHT + 1};
}

/* Writes the tiles that have stamps, and leaves in `stamps_by_tile` where each one's will start. */
static int lay_out_table(Canvas *canvas)
{
    const int across = tiles_across(canvas);
    const int total = across * blocks_for(canvas->video.height, GLYPH_TILE_HEIGHT);
    canvas->stamps_by_tile.count = canvas->table.count = canvas->tile_count = 0;
    uint32_t *counts = list_add(&canvas->stamps_by_tile, total, sizeof(*counts));
    if (!counts)
        return AVERROR(ENOMEM);
    memset(counts, 0, total * sizeof(*counts));
    const Mark *marks = canvas->marks.items;
    for (size_t i = 0; i < canvas->marks.count; i++) {
        const Bounds under = tiles_under(canvas, marks[i].area);
        for (int64_t y = under.top; y < under.bottom; y++) {
            for (int64_t x = under.left; x < under.right; x++)
                canvas->tile_count += !counts[y * across + x]++;
        }
    }

    GlyphTile *tiles = list_add(&canvas->table, canvas->tile_count * sizeof(*tiles), 1);
    size_t stamp_count = 0;
    for (int i = 0, used = 0; tiles && i < total; i++) {
        const uint32_t count = counts[i];
        counts[i] = (uint32_t)stamp_count;
        stamp_count += count;
        if (count)
            tiles[used++] =
                (GlyphTile){i % across * GLYPH_TILE_WIDTH, i / across * GLYPH_TILE_HEIGHT, counts[i], count};
    }
    return tiles && list_add(&canvas->table, stamp_count * sizeof(GlyphStamp), 1) ? 0 : AVERROR(ENOMEM);
}

/* Inks are coded where they change, and each plane's light once. */
typedef struct Coder {
    const InkCoding *coding;
    void *log;
    const Mark *last_of[PICTURE_PLANES];
    float codes[PICTURE_PLANES][3];
} Coder;

static int code_mark(Coder *coder, const Mark *mark, GlyphStamp *stamp)
{
    const Mark *last = coder->last_of[mark->plane];
    float *codes = coder->codes[mark->plane];
    int status = 0;
    if (!last || memcmp(mark->ink.rgba, last->ink.rgba, 3) != 0)
        status = mark->plane ? light_codes(mark->plane, &coder->coding->video, codes, coder->log)
                             : ink_codes(mark->ink.rgba, coder->coding, codes, coder->log);
    coder->last_of[mark->plane] = mark;
    const float sign = mark->plane ? -1 : 1;
    const float opacity = mark->ink.opacity * (float)mark->ink.rgba[ALPHA] / (UINT8_MAX * UINT8_MAX);
    *stamp = (GlyphStamp){mark->area.x,
                          mark->area.y,
                          mark->area.width,
                          mark->area.height,
                          mark->origin,
                          mark->pitch,
                          .opacity = sign * opacity * GLYPH_OPACITY_SCALE};
    for (int c = 0; c < 3; c++)
        stamp->codes[c] = sign * codes[c] * GLYPH_CODE_SCALE;
    return status;
}

static int build_table(Canvas *canvas, const InkCoding *coding, void *log)
{
    int status = lay_out_table(canvas);
    if (status < 0)
        return status;
    GlyphStamp *stamps = (GlyphStamp *)((GlyphTile *)canvas->table.items + canvas->tile_count);
    uint32_t *next = canvas->stamps_by_tile.items;
    const Mark *marks = canvas->marks.items;
    Coder coder = {coding, log};
    for (const Mark *mark = marks; status >= 0 && mark < marks + canvas->marks.count; mark++) {
        GlyphStamp stamp;
        status = code_mark(&coder, mark, &stamp);
        const Bounds under = tiles_under(canvas, mark->area);
        for (int64_t y = under.top; y < under.bottom; y++) {
            for (int64_t x = under.left; x < under.right; x++)
                stamps[next[y * tiles_across(canvas) + x]++] = stamp;
        }
    }
    return status;
}

static int send_table(Canvas *canvas, GpuStream *stream, const InkCoding *coding)
{
    const size_t count = canvas->marks.count;
    if (canvas->sent_marks.count == count && !memcmp(&canvas->sent_coding, coding, sizeof(*coding)) &&
        !memcmp(canvas->sent_marks.items, canvas->marks.items, count * sizeof(Mark)))
        return 0;

    canvas->sent_marks.count = 0;
    int status = build_table(canvas, coding, stream->log);
    const size_t size = canvas->table.count;
    if (status >= 0 && size > canvas->sent_table.size)
        status = gpu_buffer_reserve(stream, &canvas->sent_table, FFMAX(2 * size, FIRST_TABLE_BUFFER));
    if (status < 0 || (status = gpu_buffer_write(stream, &canvas->sent_table, canvas->table.items, size)) < 0)
        return status;
    if (!list_add(&canvas->sent_marks, count, sizeof(Mark)))
        return AVERROR(ENOMEM);
    memcpy(canvas->sent_marks.items, canvas->marks.items, count * sizeof(Mark));
    canvas->sent_coding = *coding;
    return 0;
}

/* The share of a pixel that lies in the two pixels' width around the first chroma sample. */
static uint32_t chroma_weight(const Axis *axis, int pixel)
{
    return lrint(fmax(fmin(pixel + 1, axis->origin + 1) - fmax(pixel, axis->origin - 1), 0) * GLYPH_WEIGHT_SUM / 2);
}

static int launch(const Canvas *canvas, GpuFilter *gpu, const InkCoding *coding, const AVFrame *frame)
{
    const Image image = image_of_frame(frame);
    const Axis *across = &image.components[1].x, *down = &image.components[1].y;
    GlyphParams params = {.tiles = canvas->sent_table.address,
                          .stamps = canvas->sent_table.address + canvas->tile_count * sizeof(GlyphTile),
                          .masks = canvas->masks.buffer.address,
                          .width = canvas->video.width,
                          .height = canvas->video.height,
                          .shift = image.layout.shift,
                          .highest_code = (1 << image.layout.depth) - 1,
                          .chroma_shift_x = image.layout.chroma_shift_x,
                          .chroma_shift_y = image.layout.chroma_shift_y,
                          .third_row = down->origin < 1 ? -1 : 2 * (down->origin > 1),
                          .to_opacity = gpu->filter.as_stock ? UINT8_MAX / GLYPH_OPACITY_SCALE : 0};
    for (int i = 0; i < 3; i++) {
        params.across[i] = chroma_weight(across, i - 1);
        params.down[i] = i < 2 ? chroma_weight(down, i) : GLYPH_WEIGHT_SUM - params.down[0] - params.down[1];
    }
    for (int c = 0; c < 4; c++) {
        if (image_has(&image, c) && (c != ALPHA || coding->covers_alpha))
            params.components[c] = image.components[c].grid;
    }
    const GpuKernel *kernel = image.layout.bytes == 1 ? &GPU_KERNEL(glyphs_8) : &GPU_KERNEL(glyphs_16);
    return gpu_launch(&gpu->stream, kernel, (GpuGrid){canvas->tile_count, 1, GLYPH_THREADS_X, GLYPH_THREADS_Y},
                      &params);
}

int canvas_draw(Canvas *canvas, Turn *turn, const InkCoding *coding)
{
    GpuStream *stream = &turn->gpu->stream;
    AVFrame *frame;
    if (!canvas->marks.count || turn->disabled)
        return turn_pass_on(turn, 0, &frame);
    int status = turn_draw_on(turn, &frame);
    if (status < 0 || (status = masks_send(&canvas->masks, stream)) < 0 ||
        (status = send_table(canvas, stream, coding)) < 0)
        return status;
    return launch(canvas, turn->gpu, coding, frame);
}
