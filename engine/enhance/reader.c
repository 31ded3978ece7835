#include "reader.h"

#include <string.h>

#include "engine/pass/plane_stage.h"

DECLARE_GPU_KERNEL(enhance_read);

static ChromaAxis chroma_axis(const Axis *chroma)
{
    ChromaAxis axis = {.shift = chroma->spacing / 2, .last = chroma->count - 1};
    if (!axis.shift)
        return axis;
    /* Every pair of pixels has the same weights, so one pair stands for the picture. */
    axis.offset = chroma->origin < 0.5;
    const Axis sample = {.count = 1, .spacing = 2, .origin = chroma->origin + axis.offset, .extent = 2};
    const Axis pixels = axis_of(0, 2, 0, 0);
    WeightsSpec spec = axis_spec(&sample, &pixels, RESAMPLE_BICUBIC);
    spec.mix[0][0] = 1;
    weights_for_doubling(&spec, DOUBLING_FEW_TAPS, &axis.weights);
    return axis;
}

int map_reader_describe(ReadParams *reader, const Image *in, enum AVColorSpace channels, void *log)
{
    Matrix matrix;
    const int status = matrix_between(in->matrix, channels, &matrix, log);
    if (status < 0)
        return status;
    const Component *components = in->components;
    *reader = (ReadParams){.grids = {components[0].grid, components[1].grid, components[2].grid},
                           .x = chroma_axis(&components[1].x),
                           .y = chroma_axis(&components[1].y),
                           .width = components[0].x.count,
                           .height = components[0].y.count,
                           .reads_chroma = channels == AVCOL_SPC_RGB || channels != in->matrix,
                           .bytes = in->layout.bytes,
                           .mask = image_mask(in)};
    if (channels != AVCOL_SPC_RGB)
        memset(matrix.at[1], 0, 2 * sizeof(matrix.at[1]));
    affine_store(affine_then(image_decoding(in), affine_of(matrix)), reader->matrix);
    return 0;
}

int map_reader_run(ReadParams *reader, GpuStream *stream, const MapView *map)
{
    const MapArea *area = &map->area;
    reader->map = *map;
    reader->first_row = area->top - (area->top + reader->y.offset) % 2;
    const GpuGrid grid = {blocks_for(area->right - area->left, READ_THREADS_X),
                          blocks_for(area->bottom - reader->first_row, READ_THREADS_Y * READ_ROWS), READ_THREADS_X,
                          READ_THREADS_Y};
    return gpu_launch(stream, &GPU_KERNEL(enhance_read), grid, reader);
}
