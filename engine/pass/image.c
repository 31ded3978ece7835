#include "image.h"

#include <libavutil/common.h>

double site_across(enum AVChromaLocation siting)
{
    return siting == AVCHROMA_LOC_CENTER || siting == AVCHROMA_LOC_TOP || siting == AVCHROMA_LOC_BOTTOM ? 0.5 : 0;
}

double site_down(enum AVChromaLocation siting)
{
    if (siting == AVCHROMA_LOC_TOP || siting == AVCHROMA_LOC_TOPLEFT)
        return 0;
    return siting == AVCHROMA_LOC_BOTTOM || siting == AVCHROMA_LOC_BOTTOMLEFT ? 1 : 0.5;
}

Axis axis_of(int start, int extent, int shift, double site)
{
    const int first = start >> shift;
    return (Axis){.count = AV_CEIL_RSHIFT(start + extent, shift) - first,
                  .spacing = 1 << shift,
                  .origin = (first << shift) - start + 0.5 + site * ((1 << shift) - 1),
                  .extent = extent};
}

static void set_levels(Component *component, const Layout *layout, bool colour_difference, bool full_range)
{
    const double unit = 1 << (layout->depth + layout->shift - 8);
    if (colour_difference)
        component->zero = 128 * unit;
    else
        component->zero = full_range ? 0 : 16 * unit;
    if (full_range)
        component->scale = ((1 << layout->depth) - 1) << layout->shift;
    else
        component->scale = (colour_difference ? 224 : 219) * unit;
}

Image image_of(const GpuPicture *picture, const Video *video, int left, int top)
{
    Image image = {.matrix = video_matrix(video)};
    const Layout *layout = &image.layout;
    layout_of(picture->format, &image.layout);
    const bool rgb_in_yuv_planes = image.matrix == AVCOL_SPC_RGB && !layout->rgb;
    const bool full_range = video_is_full_range(video);

    for (int i = 0; i < 4; i++) {
        Component *component = &image.components[i];
        const int stored = planar_index(rgb_in_yuv_planes, i);
        const bool chroma = i == 1 || i == 2;
        const int shift_x = chroma ? layout->chroma_shift_x : 0;
        const int shift_y = chroma ? layout->chroma_shift_y : 0;
        component->x = axis_of(left, video->width, shift_x, site_across(video->siting));
        component->y = axis_of(top, video->height, shift_y, site_down(video->siting));
        set_levels(component, layout, chroma && image.matrix != AVCOL_SPC_RGB, i == ALPHA || full_range);

        const int plane = component->plane = layout->components[stored].plane;
        const int step = layout->components[stored].step;
        const int64_t offset = (int64_t)(top >> shift_y) * picture->pitches[plane] + (int64_t)(left >> shift_x) * step +
                               layout->components[stored].offset;
        if (step)
            component->grid = (SampleGrid){picture->planes[plane] + offset, picture->pitches[plane], step};
    }
    return image;
}

Image image_of_frame(const AVFrame *frame)
{
    const GpuPicture picture = gpu_picture_of(frame);
    const Video video = video_of_frame(frame);
    return image_of(&picture, &video, (int)frame->crop_left, (int)frame->crop_top);
}

Image image_field(const Image *image, int field)
{
    Image result = *image;
    for (int i = 0; i < 4; i++) {
        Component *component = &result.components[i];
        component->grid.address += (int64_t)field * component->grid.pitch;
        component->grid.pitch *= 2;
        component->y.count = (component->y.count + 1 - field) / 2;
        component->y.origin += field * component->y.spacing;
        component->y.spacing *= 2;
    }
    return result;
}

const Component *image_plane(const Image *image, int plane)
{
    const Component *first = NULL;
    for (const Component *own = image->components; own < image->components + 4; own++) {
        if (own->grid.step && own->plane == plane && (!first || own->grid.address < first->grid.address))
            first = own;
    }
    return first;
}

bool image_has(const Image *image, int component)
{
    return layout_has(&image->layout, component);
}

int component_for_plane(const Image *image, int plane)
{
    return planar_component(image->matrix == AVCOL_SPC_RGB, plane);
}

static bool same_axis(const Axis *a, const Axis *b)
{
    return a->count == b->count && a->spacing == b->spacing && a->origin == b->origin && a->extent == b->extent;
}

bool same_sites(const Component *a, const Component *b)
{
    return same_axis(&a->x, &b->x) && same_axis(&a->y, &b->y);
}

Quantiser image_quantiser(const Image *image, bool dither)
{
    const Layout *layout = &image->layout;
    /* At 16 bits a float's own error would show through the dither, and nothing is there to hide. */
    return (Quantiser){(float)((1 << layout->depth) - 1), layout->shift, layout->bytes, dither && layout->depth < 16};
}

uint32_t image_mask(const Image *image)
{
    const uint32_t sample = ((1U << image->layout.depth) - 1) << image->layout.shift;
    return image->layout.bytes == 1 ? UINT32_MAX : sample << 16 | sample;
}

Coding image_coding(const Image *image, int component)
{
    const double highest = ((1 << image->layout.depth) - 1) << image->layout.shift;
    return (Coding){image->components[component].scale / highest, image->components[component].zero / highest};
}

Affine image_encoding(const Image *image)
{
    Affine map = {0};
    for (int i = 0; i < 3; i++) {
        const Coding coding = image_coding(image, i);
        map.at[i][i] = coding.gain;
        map.at[i][3] = coding.bias;
    }
    return map;
}

Affine image_decoding(const Image *image)
{
    Affine map = {0};
    for (int i = 0; i < 3 && image_has(image, i); i++) {
        map.at[i][i] = 1 / image->components[i].scale;
        map.at[i][3] = -image->components[i].zero / image->components[i].scale;
    }
    return map;
}

Matrix image_gains(const Image *image)
{
    const Component *components = image->components;
    return matrix_diagonal((const double[]){1 / components[0].scale, 1 / components[1].scale, 1 / components[2].scale});
}

bool grid_is_aligned_to(const SampleGrid *grid, int bytes)
{
    return grid->address % bytes == 0 && grid->pitch % bytes == 0;
}

bool grid_is_aligned(const SampleGrid *grid)
{
    return grid_is_aligned_to(grid, VECTOR_ALIGNMENT);
}
