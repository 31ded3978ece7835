#include "writer.h"

#include <string.h>

#include "engine/pass/plane_stage.h"

DECLARE_GPU_KERNEL(enhance_write_luma);
DECLARE_GPU_KERNEL(enhance_write_rgb);
DECLARE_GPU_KERNEL(enhance_write_subsampled);

int map_writer_margin(int colours, int shuffle)
{
    return colours == 1 ? 0 : blocks_for(SUBSAMPLING_REACH, shuffle);
}

static bool is_luma_on_rgb(const Image *out, const WriterSettings *settings)
{
    return settings->channels != AVCOL_SPC_RGB && out->matrix == AVCOL_SPC_RGB;
}

unsigned map_writer_replaces(const Image *out, const WriterSettings *settings)
{
    if (settings->strength < 1 || is_luma_on_rgb(out, settings))
        return 0;
    return settings->channels == AVCOL_SPC_RGB ? COLOUR_BITS : 1;
}

static Storage storage_of(const Image *out, const WriterSettings *settings)
{
    const Component *components = out->components;
    if (settings->channels != AVCOL_SPC_RGB && out->matrix != AVCOL_SPC_RGB)
        return STORED_LUMA_ONLY;
    if (components[0].plane == components[1].plane && components[1].plane == components[2].plane)
        return image_plane(out, 0) == &components[ALPHA] ? STORED_ALPHA_FIRST : STORED_ALPHA_LAST;
    return out->layout.components[1].plane == out->layout.components[2].plane ? STORED_IN_PAIRS : STORED_IN_PLANES;
}

/* By plane, and then by place within a pixel. */
static int place_in_memory(const Image *out, int component)
{
    const Component *own = &out->components[component];
    int place = 0;
    for (const Component *other = out->components; other < out->components + ALPHA; other++)
        place += other->plane == own->plane ? other->grid.address < own->grid.address : other->plane < own->plane;
    return place;
}

static void set_subsampling(const Axis *chroma, float weights[SUBSAMPLING_TAPS])
{
    if (chroma->spacing == 1)
        return;
    /* The weights are the same at any size. */
    const Axis pixels = axis_of(0, HALVE_MIN_SIDE, 0, 0);
    const Axis samples = {HALVE_MIN_SIDE / 2, 2, chroma->origin, HALVE_MIN_SIDE};
    WeightsSpec spec = axis_spec(&pixels, &samples, RESAMPLE_BICUBIC);
    spec.mix[0][0] = 1;
    HalveWeights halving;
    weights_for_halving(&spec, &halving);
    memcpy(weights, halving.at + (HALVE_MAX_TAPS - SUBSAMPLING_TAPS) / 2, SUBSAMPLING_TAPS * sizeof(float));
}

/* An output value is `made` of the network's colours, plus `kept` of the values that are there. */
static int find_mix(const Image *out, const WriterSettings *settings, Affine *made, Matrix *kept, void *log)
{
    Matrix matrix = matrix_identity();
    Matrix replaced = matrix_identity();
    int status = 0;
    if (settings->channels == AVCOL_SPC_RGB) {
        status = matrix_between(AVCOL_SPC_RGB, out->matrix, &matrix, log);
    } else if (is_luma_on_rgb(out, settings)) {
        /* Adding the change of luma to R, G and B leaves chroma alone. */
        matrix = (Matrix){{{1}, {1}, {1}}};
        status = matrix_between(AVCOL_SPC_RGB, settings->channels, &replaced, log);
        replaced = matrix_product(matrix, replaced);
    }
    *made = affine_then(affine_then(affine_of(matrix), image_encoding(out)), affine_scaling(settings->strength, 0));
    for (int i = 0; i < 9; i++)
        kept->at[i / 3][i % 3] = (i / 3 == i % 3) - settings->strength * replaced.at[i / 3][i % 3];
    return status;
}

static SampleTarget target_of(const Image *out, int plane, bool dither)
{
    const Component *first = image_plane(out, plane);
    if (!first)
        return (SampleTarget){0};
    return (SampleTarget){.address = first->grid.address,
                          .pitch = first->grid.pitch,
                          .pixel_shift = av_log2(first->grid.step / out->layout.bytes),
                          .aligned = grid_is_aligned(&first->grid),
                          .quantiser = image_quantiser(out, dither)};
}

int map_writer_describe(MapWriter *writer, const Image *out, const WriterSettings *settings, void *log)
{
    Affine made;
    Matrix kept;
    const int status = find_mix(out, settings, &made, &kept, log);
    if (status < 0)
        return status;
    const Layout *layout = &out->layout;
    *writer = (MapWriter){.params = {.width = out->components[0].x.count,
                                     .height = out->components[0].y.count,
                                     .shuffle = settings->shuffle,
                                     .storage = storage_of(out, settings),
                                     .chroma_shift_y = layout->chroma_shift_y,
                                     .mixes = !map_writer_replaces(out, settings)},
                          .takes_rgb = settings->channels == AVCOL_SPC_RGB,
                          .chroma_shift_x = layout->chroma_shift_x};
    WriteParams *params = &writer->params;
    float rows[3][4];
    affine_store(made, rows);
    const double highest = ((1 << layout->depth) - 1) << layout->shift;
    for (int i = 0; i < 3; i++) {
        const int place = place_in_memory(out, i);
        params->planes[i] = target_of(out, i, settings->dither);
        params->grids[place] = out->components[i].grid;
        memcpy(params->matrix[place], rows[i], sizeof(rows[i]));
        for (int from = 0; from < 3; from++)
            params->kept[place][place_in_memory(out, from)] = (float)(kept.at[i][from] / highest);
    }
    if (layout->has_alpha)
        params->grids[ALPHA] = out->components[ALPHA].grid;
    set_subsampling(&out->components[1].x, params->across);
    set_subsampling(&out->components[1].y, params->down);
    return 0;
}

int map_writer_run(MapWriter *writer, GpuStream *stream, const MapView *map, MapArea tile)
{
    WriteParams *params = &writer->params;
    const int shuffle = params->shuffle;
    params->map = *map;
    params->tile = (MapArea){tile.left * shuffle, tile.top * shuffle, FFMIN(tile.right * shuffle, params->width),
                             FFMIN(tile.bottom * shuffle, params->height)};
    const int width = params->tile.right - params->tile.left;
    const int height = params->tile.bottom - params->tile.top;
    if (width <= 0 || height <= 0)
        return 0;
    for (int i = 0; i < 3; i++) {
        SampleTarget *plane = &params->planes[i];
        plane->count = AV_CEIL_RSHIFT(params->tile.right, i ? writer->chroma_shift_x : 0) << plane->pixel_shift;
        plane->rows = AV_CEIL_RSHIFT(params->tile.bottom, i ? params->chroma_shift_y : 0);
    }

    const bool subsamples = writer->takes_rgb && writer->chroma_shift_x;
    const int writers = WRITE_THREADS_X - (subsamples ? 2 * SUBSAMPLING_MARGIN : 0);
    const GpuGrid grid = {blocks_for(width, writers * WRITE_COLUMNS),
                          blocks_for(height, WRITE_THREADS_Y * (subsamples ? SUBSAMPLING_ROWS : WRITE_ROWS)),
                          WRITE_THREADS_X, WRITE_THREADS_Y};
    const GpuKernel *whole = writer->takes_rgb ? &GPU_KERNEL(enhance_write_rgb) : &GPU_KERNEL(enhance_write_luma);
    return gpu_launch(stream, subsamples ? &GPU_KERNEL(enhance_write_subsampled) : whole, grid, params);
}
