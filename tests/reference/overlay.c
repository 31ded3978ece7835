#include "overlay.h"

#include "tonemap.h"

/* BT.2087's matrix, and BT.2408's display-referred mapping. */
void reference_graphics(const void *frame, double rgb[3])
{
    static const double to_bt2020[3][3] = {{0.6274038959, 0.3292830384, 0.0433130657},
                                           {0.0690972894, 0.9195403951, 0.0113623156},
                                           {0.0163914389, 0.0880133079, 0.8955952532}};
    const enum AVColorTransferCharacteristic transfer = ((const AVFrame *)frame)->color_trc;
    double light[3] = {0};
    for (int i = 0; i < 9; i++)
        light[i / 3] += to_bt2020[i / 3][i % 3] * pow(av_clipd(rgb[i % 3], 0, 1), 2.4);
    const double shown = 0.203 * (0.2627 * light[0] + 0.6780 * light[1] + 0.0593 * light[2]);
    for (int i = 0; i < 3; i++) {
        const double scene = shown > 0 ? 0.203 * light[i] * pow(shown, (1 - 1.2) / 1.2) : 0;
        if (transfer == AVCOL_TRC_SMPTE2084)
            rgb[i] = reference_pq_signal(203 * light[i]);
        else if (transfer == AVCOL_TRC_ARIB_STD_B67)
            rgb[i] = scene <= 1 / 12.0 ? sqrt(3 * scene) : 0.17883277 * log(12 * scene - 0.28466892) + 0.55991073;
        else
            rgb[i] = pow(light[i], 1 / 2.4);
    }
}

typedef struct Scene {
    const AVFrame *main;
    Planes below, above;
    Placing placing;
    bool converts_light;
    int right, bottom;
} Scene;

/* Subsampled chroma moves to the main picture's sites. */
static Planes overlay_planes(const AVFrame *main, const AVFrame *overlay)
{
    Planes planes = planes_of(overlay);
    if (planes.at[1].block_x == 1)
        return planes;
    AVFrame *like = new_frame(av_get_pix_fmt_name(main->format), overlay->width, overlay->height);
    like->chroma_location = main->chroma_location;
    Planes moved = planes_like(like);
    moved.matrix = planes.matrix;
    moved.full_range = planes.full_range;
    planes_resample(&planes, &moved, "bicubic", false);
    planes_clamp(&moved);
    return moved;
}

/* The overlay at a pixel of the main picture: in its colours, and times alpha. */
static void overlay_pixel(const Scene *scene, int x, int y, double pixel[4])
{
    x = av_clip(x - scene->placing.x, 0, scene->above.width - 1);
    y = av_clip(y - scene->placing.y, 0, scene->above.height - 1);
    for (int c = 0; c < 4; c++) {
        const Plane *plane = &scene->above.at[c];
        pixel[c] = *value_at(plane, x / plane->block_x, y / plane->block_y);
    }
    const bool stays_weighed = scene->placing.premultiplied && !scene->converts_light;
    for (int c = 0; c < 3 && scene->placing.premultiplied && scene->converts_light; c++)
        pixel[c] = pixel[3] > 0 ? pixel[c] / pixel[3] : 0;
    ycbcr_to_rgb(scene->above.matrix, pixel);
    if (scene->converts_light)
        reference_graphics(scene->main, pixel);
    rgb_to_ycbcr(scene->below.matrix, pixel);
    for (int c = 0; c < 3; c++)
        pixel[c] *= scene->placing.opacity * (stays_weighed ? 1 : pixel[3]);
    pixel[3] *= scene->placing.opacity;
}

/* The share of a pixel that lies under a window of one sample's width. */
static double share(int pixel, double centre, int block)
{
    return fmax(fmin(pixel + 1, centre + block / 2.0) - fmax(pixel, centre - block / 2.0), 0) / block;
}

static double blended(const Scene *scene, int component, int x, int y)
{
    const Plane *plane = &scene->below.at[component];
    const int left = x * plane->block_x;
    const int top = y * plane->block_y;
    const bool by_block = scene->above.at[1].block_x > 1;
    const double centre_x = left + (by_block ? plane->block_x / 2.0 : plane->first_x);
    const double centre_y = top + (by_block ? plane->block_y / 2.0 : plane->first_y);
    double colour = 0;
    double cover = 0;
    double opaque = 0;
    for (int row = top - 1; row <= top + 1; row++) {
        for (int column = left - 1; column <= left + 1; column++) {
            const double weight = share(column, centre_x, plane->block_x) * share(row, centre_y, plane->block_y);
            double pixel[4] = {0};
            if (weight > 0)
                overlay_pixel(scene, column, row, pixel);
            colour += weight * pixel[component];
            cover += weight * pixel[3];
            opaque += share(column, left + plane->block_x / 2.0, plane->block_x) *
                      share(row, top + plane->block_y / 2.0, plane->block_y) *
                      *value_at(&scene->below.at[3], FFMIN(column, scene->right - 1), FFMIN(row, scene->bottom - 1));
        }
    }
    const double alpha = cover + opaque * (1 - cover);
    const double value = *value_at(plane, x, y);
    if (component == 3)
        return alpha;
    return alpha > 0 ? (colour + value * opaque * (1 - cover)) / alpha : value;
}

AVFrame *reference_overlay(const AVFrame *main, const AVFrame *overlay, Placing placing)
{
    const Scene scene = {.main = main,
                         .below = planes_of(main),
                         .above = overlay_planes(main, overlay),
                         .placing = placing,
                         .converts_light =
                             main->color_primaries == AVCOL_PRI_BT2020 && overlay->color_primaries != AVCOL_PRI_BT2020,
                         .right = FFMIN(placing.x + overlay->width, main->width),
                         .bottom = FFMIN(placing.y + overlay->height, main->height)};
    Planes result = planes_of(main);
    for (int c = 0; c < component_count(main); c++) {
        const Plane *plane = &result.at[c];
        EACH_SAMPLE(main, c, x, y) {
            const int left = x * plane->block_x;
            const int top = y * plane->block_y;
            if (left >= placing.x && left < scene.right && top >= placing.y && top < scene.bottom)
                *value_at(plane, x, y) = blended(&scene, c, x, y);
        }
    }
    return planes_store(&result, copy_frame(main));
}
