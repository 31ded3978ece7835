#include "stock_colours.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

#include "engine/colour/lut_steps.h"
#include "plugin/stock_graph.h"
#include "video/transfer.h"

#define SIDE 65 /* as swscale's own */
#define POINTS (SIDE * SIDE * SIDE)

typedef uint16_t Point[3];

/* Either tag that is missing is taken from the other side, unless that is wide or HDR. */
static int primaries_beside(const Video *video, const Video *other)
{
    if (video->primaries != AVCOL_PRI_UNSPECIFIED)
        return video->primaries;
    return other->primaries > AVCOL_PRI_RESERVED && other->primaries <= AVCOL_PRI_SMPTE240M ? other->primaries
                                                                                            : AVCOL_PRI_BT709;
}

static int transfer_beside(const Video *video, const Video *other)
{
    if (video->transfer != AVCOL_TRC_UNSPECIFIED)
        return video->transfer;
    return other->transfer == AVCOL_TRC_UNSPECIFIED || transfer_is_hdr(other->transfer) ? AVCOL_TRC_BT709
                                                                                        : other->transfer;
}

bool stock_colours_differ(const Video *from, const Video *to)
{
    return primaries_beside(from, to) != primaries_beside(to, from) ||
           transfer_beside(from, to) != transfer_beside(to, from);
}

/* A row of the lattice is a plane of the cube. */
static Point *plane_in(const AVFrame *lattice, int blue)
{
    return (Point *)(lattice->data[0] + (ptrdiff_t)blue * lattice->linesize[0]);
}

static int draw_lattice(AVFrame *lattice, const AVMasteringDisplayMetadata *display)
{
    lattice->format = AV_PIX_FMT_RGB48;
    lattice->width = SIDE * SIDE;
    lattice->height = SIDE;
    AVMasteringDisplayMetadata *attached = av_mastering_display_metadata_create_side_data(lattice);
    const int status = attached ? av_frame_get_buffer(lattice, 0) : AVERROR(ENOMEM);
    if (status < 0)
        return status;
    *attached = *display;
    for (int i = 0; i < POINTS; i++) {
        const int place[] = {i % SIDE, i / SIDE % SIDE, i / SIDE / SIDE};
        for (int c = 0; c < 3; c++)
            plane_in(lattice, place[2])[i % (SIDE * SIDE)][c] = (uint16_t)(place[c] * UINT16_MAX / (SIDE - 1));
    }
    return 0;
}

static void fill_cube(const ColourTable *table, const void *source, void *data)
{
    (void)table;
    const Point *points = source;
    uint32_t(*words)[2] = data;
    const double unit = 1.0 / UINT16_MAX;
    for (int i = 0; i < POINTS; i++)
        cube_set_point(words[i], (const double[]){points[i][0] * unit, points[i][1] * unit, points[i][2] * unit});
}

static int make_cube(StockColours *kept)
{
    static atomic_int_fast64_t made;
    AVFrame *lattice = av_frame_alloc();
    int status = lattice ? draw_lattice(lattice, &kept->display) : AVERROR(ENOMEM);
    if (status >= 0 && (status = stock_filter_rgb_frame("scale", kept->arguments, lattice)) >= 0 &&
        !(kept->cube = av_buffer_alloc(POINTS * sizeof(Point))))
        status = AVERROR(ENOMEM);
    for (int blue = 0; status >= 0 && blue < SIDE; blue++)
        memcpy((Point *)kept->cube->data + (ptrdiff_t)blue * SIDE * SIDE, plane_in(lattice, blue),
               sizeof(Point[SIDE * SIDE]));
    kept->serial = ++made;
    av_frame_free(&lattice);
    return status;
}

int colour_steps_as_swscale(ColourSteps *steps, StockColours *kept, const AVFrame *frame, const Video *from,
                            const Video *to)
{
    StockColours wanted = {0};
    snprintf(wanted.arguments, sizeof(wanted.arguments),
             "in_primaries=%d:in_transfer=%d:out_primaries=%d:out_transfer=%d", from->primaries, from->transfer,
             to->primaries, to->transfer);
    const AVFrameSideData *display = av_frame_get_side_data(frame, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA);
    if (display)
        wanted.display = *(const AVMasteringDisplayMetadata *)display->data;
    if (!kept->cube || memcmp(kept, &wanted, offsetof(StockColours, cube)) != 0) {
        av_buffer_unref(&kept->cube);
        *kept = wanted;
        const int status = make_cube(kept);
        if (status < 0)
            return status;
    }
    const ColourTable table = {fill_cube, CUBE_POINTS(SIDE) * sizeof(uint32_t[2]), kept->serial};
    colour_steps_clip(steps);
    colour_steps_add(
        steps, (ColourStep){COLOUR_OP_TETRAHEDRAL, SIDE, .values = {SIDE - 1}, .table = table, .source = kept->cube});
    colour_steps_map(steps, affine_scaling(1 / (CUBE_HIGH - CUBE_LOW), CUBE_LOW / (CUBE_LOW - CUBE_HIGH)));
    return 0;
}
