#include "planes.h"

static enum AVColorSpace matrix_of(const AVFrame *frame)
{
    if (frame_is_rgb(frame))
        return AVCOL_SPC_RGB;
    if (frame->colorspace != AVCOL_SPC_UNSPECIFIED)
        return frame->colorspace;
    return frame->height > 576 ? AVCOL_SPC_BT709 : AVCOL_SPC_SMPTE170M;
}

Planes planes_like(const AVFrame *frame)
{
    /* H.273, figure 3, in the order of AVChromaLocation. */
    static const double offsets[][2] = {{0, 0.5}, {0, 0.5}, {0.5, 0.5}, {0, 0}, {0.5, 0}, {0, 1}, {0.5, 1}};
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(frame->format);
    Planes planes = {.width = frame->width, .height = frame->height, .matrix = matrix_of(frame)};
    planes.full_range =
        planes.matrix == AVCOL_SPC_RGB || frame->color_range == AVCOL_RANGE_JPEG || !strncmp(format->name, "yuvj", 4);
    for (int c = 0; c < 4; c++) {
        Plane *plane = &planes.at[c];
        plane->width = component_width(frame, c);
        plane->height = component_height(frame, c);
        plane->block_x = c % 3 ? 1 << format->log2_chroma_w : 1;
        plane->block_y = c % 3 ? 1 << format->log2_chroma_h : 1;
        plane->first_x = 0.5 + (plane->block_x - 1) * offsets[frame->chroma_location][0];
        plane->first_y = 0.5 + (plane->block_y - 1) * offsets[frame->chroma_location][1];
        plane->values = scratch(sizeof(double) * plane->width * plane->height);
    }
    return planes;
}

/* H.273, equations 23 to 31. */
static double to_code(const Planes *planes, int component, int depth, double value)
{
    const bool is_chroma = component % 3 && planes->matrix != AVCOL_SPC_RGB;
    if (planes->full_range || component == 3)
        return ((1 << depth) - 1) * value + (is_chroma ? 1 << (depth - 1) : 0);
    return ldexp(is_chroma ? 224 * value + 128 : 219 * value + 16, depth - 8);
}

static double from_code(const Planes *planes, int component, int depth, double code)
{
    const double zero = to_code(planes, component, depth, 0);
    return (code - zero) / (to_code(planes, component, depth, 1) - zero);
}

/* RGB in YUV planes is stored as G, B, R. */
static int stored_component(const Planes *planes, const AVFrame *frame, int component)
{
    static const int gbr[] = {2, 0, 1, 3};
    return planes->matrix == AVCOL_SPC_RGB && !frame_is_rgb(frame) ? gbr[component] : component;
}

Planes planes_of(const AVFrame *frame)
{
    Planes planes = planes_like(frame);
    for (int c = 0; c < 4; c++) {
        const int stored = stored_component(&planes, frame, c);
        EACH_SAMPLE(frame, c, x, y)
            *value_at(&planes.at[c], x, y) =
                c < component_count(frame) ? from_code(&planes, c, frame_depth(frame), sample(frame, stored, x, y))
                                           : c == 3;
    }
    return planes;
}

AVFrame *planes_store(const Planes *planes, AVFrame *frame)
{
    for (int c = 0; c < component_count(frame); c++) {
        EACH_SAMPLE(frame, c, x, y)
            set_sample(frame, stored_component(planes, frame, c), x, y,
                       (int)floor(to_code(planes, c, frame_depth(frame), *value_at(&planes->at[c], x, y)) + 0.5));
    }
    return frame;
}

void planes_clamp(Planes *planes)
{
    for (int c = 0; c < 4; c++) {
        const Plane *plane = &planes->at[c];
        for (int i = 0; i < plane->width * plane->height; i++)
            plane->values[i] = av_clipd(plane->values[i], from_code(planes, c, 16, 0), from_code(planes, c, 16, 65535));
    }
}

static void luma_weights(enum AVColorSpace matrix, double *red, double *blue)
{
    static const double weights[AVCOL_SPC_NB][2] = {
        [AVCOL_SPC_BT709] = {0.2126, 0.0722},   [AVCOL_SPC_FCC] = {0.30, 0.11},
        [AVCOL_SPC_BT470BG] = {0.299, 0.114},   [AVCOL_SPC_SMPTE170M] = {0.299, 0.114},
        [AVCOL_SPC_SMPTE240M] = {0.212, 0.087}, [AVCOL_SPC_BT2020_NCL] = {0.2627, 0.0593}};
    *red = weights[matrix][0];
    *blue = weights[matrix][1];
    CHECK(*red > 0);
}

void ycbcr_to_rgb(enum AVColorSpace matrix, double pixel[3])
{
    if (matrix == AVCOL_SPC_RGB)
        return;
    double kr;
    double kb;
    luma_weights(matrix, &kr, &kb);
    const double luma = pixel[0];
    pixel[0] = luma + 2 * (1 - kr) * pixel[2];
    pixel[2] = luma + 2 * (1 - kb) * pixel[1];
    pixel[1] = (luma - kr * pixel[0] - kb * pixel[2]) / (1 - kr - kb);
}

void rgb_to_ycbcr(enum AVColorSpace matrix, double pixel[3])
{
    if (matrix == AVCOL_SPC_RGB)
        return;
    double kr;
    double kb;
    luma_weights(matrix, &kr, &kb);
    const double luma = kr * pixel[0] + (1 - kr - kb) * pixel[1] + kb * pixel[2];
    pixel[1] = (pixel[2] - luma) / (2 * (1 - kb));
    pixel[2] = (pixel[0] - luma) / (2 * (1 - kr));
    pixel[0] = luma;
}

static double interpolated(const Plane *plane, int pixel_x, int pixel_y)
{
    const double x = (pixel_x + 0.5 - plane->first_x) / plane->block_x;
    const double y = (pixel_y + 0.5 - plane->first_y) / plane->block_y;
    double sum = 0;
    for (int row = (int)floor(y); row <= (int)floor(y) + 1; row++) {
        for (int column = (int)floor(x); column <= (int)floor(x) + 1; column++)
            sum += (1 - fabs(x - column)) * (1 - fabs(y - row)) * *value_at(plane, column, row);
    }
    return sum;
}

static void convert(const Planes *in, const Planes *out, PixelFunction *change, const void *context, double pixel[3])
{
    ycbcr_to_rgb(in->matrix, pixel);
    if (change)
        change(context, pixel);
    rgb_to_ycbcr(out->matrix, pixel);
}

void planes_map(const Planes *in, Planes *out, PixelFunction *change, const void *context)
{
    const Plane *chroma = &in->at[1];
    for (int i = 0; i < in->width * in->height; i++) {
        const int x = i % in->width;
        const int y = i / in->width;
        double pixel[] = {in->at[0].values[i], interpolated(chroma, x, y), interpolated(&in->at[2], x, y)};
        convert(in, out, change, context, pixel);
        out->at[0].values[i] = pixel[0];
        out->at[3].values[i] = in->at[3].values[i];
    }
    const int block = chroma->block_x * chroma->block_y;
    for (int i = 0; i < chroma->width * chroma->height; i++) {
        double pixel[] = {0, chroma->values[i], in->at[2].values[i]};
        for (int k = 0; k < block; k++)
            pixel[0] += *value_at(&in->at[0], i % chroma->width * chroma->block_x + k % chroma->block_x,
                                  i / chroma->width * chroma->block_y + k / chroma->block_x) /
                        block;
        convert(in, out, change, context, pixel);
        out->at[1].values[i] = pixel[1];
        out->at[2].values[i] = pixel[2];
    }
}

AVFrame *reference_pass(const AVFrame *in, const AVFrame *like, const char *kernel, bool by_field,
                        PixelFunction *change, const void *context)
{
    Planes source = planes_of(in);
    Planes result = planes_like(like);
    Planes moved = planes_like(like);
    if (source.matrix == AVCOL_SPC_RGB && result.at[1].block_x > 1) {
        Planes converted = planes_like(in);
        converted.matrix = result.matrix;
        converted.full_range = result.full_range;
        planes_map(&source, &converted, NULL, NULL);
        source = converted;
    }
    moved.matrix = source.matrix;
    moved.full_range = source.full_range;
    planes_resample(&source, &moved, kernel, by_field);

    if (change || moved.matrix != result.matrix) {
        /* RGB that only changes its matrix is not stored on the way. */
        if (change || moved.matrix != AVCOL_SPC_RGB)
            planes_clamp(&moved);
        planes_map(&moved, &result, change, context);
    } else {
        memcpy(result.at, moved.at, sizeof(result.at));
    }
    return planes_store(&result, copy_frame(like));
}
