#include "pictures.h"

#include <libavutil/common.h>

static CuvfPicture picture_of(const Image *image)
{
    const Layout *layout = &image->layout;
    const Component *luma = &image->components[0];
    const Component *chroma = &image->components[1];
    CuvfPicture picture = {.width = luma->x.count,
                           .height = luma->y.count,
                           .bytes = layout->bytes,
                           .depth = layout->depth,
                           .shift = layout->shift,
                           .is_rgb = image->matrix == AVCOL_SPC_RGB,
                           .full_range = luma->zero == 0,
                           .has_alpha = layout->has_alpha,
                           .coding = {.chroma_shift_x = layout->chroma_shift_x,
                                      .chroma_shift_y = layout->chroma_shift_y,
                                      .site_x = (float)(chroma->x.origin - luma->x.origin),
                                      .site_y = (float)(chroma->y.origin - luma->y.origin)}};
    for (int i = 0; i < 4; i++) {
        const Component *component = &image->components[i];
        picture.plane[i] = (CuvfPlane){(unsigned char *)component->grid.address, component->grid.pitch,
                                       component->grid.step, component->x.count, component->y.count};
    }
    return picture;
}

static int set_decoding(CuvfCoding *coding, const Image *image, enum AVColorSpace working, void *log)
{
    Matrix matrix;
    const int status = matrix_between(image->matrix, working, &matrix, log);
    const Affine from_codes = affine_then(affine_scaling(1 << image->layout.shift, 0), image_decoding(image));
    affine_store(affine_then(from_codes, affine_of(matrix)), coding->matrix);
    return status;
}

static int set_encoding(CuvfCoding *coding, const Image *image, enum AVColorSpace working, void *log)
{
    Matrix matrix;
    const int status = matrix_between(working, image->matrix, &matrix, log);
    affine_store(affine_then(affine_of(matrix), image_encoding(image)), coding->matrix);
    return status;
}

static enum AVColorSpace working_matrix(int level, const Image *first, const Image *output)
{
    if (level == CUVF_LEVEL_RGB)
        return AVCOL_SPC_RGB;
    if (first->matrix != AVCOL_SPC_RGB)
        return first->matrix;
    return output->matrix != AVCOL_SPC_RGB ? output->matrix : AVCOL_SPC_BT709;
}

static bool needs_no_interpolation(const Axis *in, const Axis *out)
{
    return in->spacing == 1 || (in->spacing == out->spacing && in->origin == out->origin);
}

/* A tile's address is worked out in 32 bits. */
static bool plane_suits_tiles(const Component *component, int step)
{
    const SampleGrid *grid = &component->grid;
    return grid->step == step && grid_is_aligned_to(grid, step * CUVF_TILE_WIDTH / component->x.spacing) &&
           grid->pitch > 0 && (int64_t)grid->pitch * component->y.count <= INT32_MAX;
}

static bool suits_tiles(const Image *image, int tiles)
{
    const Layout *layout = &image->layout;
    const Component *u = &image->components[1];
    const Component *v = &image->components[2];
    const int bytes = layout->bytes;
    if (layout->has_alpha || layout->chroma_shift_x > 1 || layout->chroma_shift_y > layout->chroma_shift_x ||
        !plane_suits_tiles(&image->components[0], bytes))
        return false;
    const bool semi_planar =
        layout->chroma_shift_x && plane_suits_tiles(u, 2 * bytes) && v->grid.address == u->grid.address + bytes;
    if (tiles == CUVF_TILES_SEMI_PLANAR_420)
        return semi_planar && layout->chroma_shift_y;
    return semi_planar || (plane_suits_tiles(u, bytes) && plane_suits_tiles(v, bytes));
}

void choose_tiles(CuvfFrame *frame, const Image *first, const Image *output, int tiles)
{
    const CuvfPicture *in = frame->in;
    const CuvfPicture *out = &frame->out;
    frame->tiled = suits_tiles(first, tiles) && suits_tiles(output, tiles) && in->coding.reads_nearest &&
                   in->coding.chroma_shift_x == out->coding.chroma_shift_x &&
                   in->coding.chroma_shift_y == out->coding.chroma_shift_y && in->depth == out->depth &&
                   in->width >= out->width && in->height >= out->height;
}

int describe_input(CuvfPicture *picture, const Image *input, const Image *first, const Image *output, int level,
                   void *log)
{
    const Component *chroma = &input->components[1];
    const Component *sites = &output->components[1];
    *picture = picture_of(input);
    picture->coding.reads_nearest = input->layout.has_chroma && needs_no_interpolation(&chroma->x, &sites->x) &&
                                    needs_no_interpolation(&chroma->y, &sites->y);
    return level == CUVF_LEVEL_RAW ? 0
                                   : set_decoding(&picture->coding, input, working_matrix(level, first, output), log);
}

int describe_pictures(CuvfFrame *frame, const Image *inputs, const Image *output, int level, bool dither, void *log)
{
    const enum AVColorSpace working = working_matrix(level, inputs, output);
    CuvfPicture *out = &frame->out;
    *out = picture_of(output);
    out->coding.dither = dither && out->depth < inputs->layout.depth;
    int status = level == CUVF_LEVEL_RAW ? 0 : set_encoding(&out->coding, output, working, log);
    for (int i = 0; status >= 0 && i < frame->inputs; i++)
        status = describe_input(&frame->in[i], &inputs[i], inputs, output, level, log);
    return status;
}

GpuGrid grid_for_pictures(const CuvfFrame *frame, int level, int block_width, int block_height)
{
    const CuvfPlane *plane = &frame->out.plane[level == CUVF_LEVEL_RAW ? 0 : 1];
    const int columns = frame->tiled ? CUVF_TILE_WIDTH >> frame->out.coding.chroma_shift_x : 1;
    return (GpuGrid){blocks_for(plane->width, block_width * columns), blocks_for(plane->height, block_height),
                     block_width, block_height};
}
