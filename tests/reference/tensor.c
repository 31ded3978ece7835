#include "tensor.h"

/* The triangle-weighted mean around (x, y), over the samples that belong to the crop. All is in pixels. */
static double mean_around(const Plane *plane, CuvfRect crop, double x, double y, double reach_x, double reach_y)
{
    double sum = 0;
    double total = 0;
    for (int row = crop.y / plane->block_y; row * plane->block_y < crop.y + crop.height; row++) {
        const double down = 1 - fabs(plane->first_y + row * plane->block_y - y) / fmax(reach_y, plane->block_y);
        for (int i = crop.x / plane->block_x; down > 0 && i * plane->block_x < crop.x + crop.width; i++) {
            const double across = 1 - fabs(plane->first_x + i * plane->block_x - x) / fmax(reach_x, plane->block_x);
            sum += down * fmax(across, 0) * *value_at(plane, i, row);
            total += down * fmax(across, 0);
        }
    }
    return sum / total;
}

static void colour_at(const CuvfTensorFormat *format, const Planes *planes, CuvfRect crop, CuvfRect placed, int x,
                      int y, double colour[3])
{
    const double step_x = (double)crop.width / placed.width;
    const double step_y = (double)crop.height / placed.height;
    const bool widened = format->resize == CUVF_TENSOR_ANTIALIASED;
    double pixel[3];
    for (int c = 0; c < 3; c++)
        pixel[c] = mean_around(&planes->at[c], crop, crop.x + (x - placed.x + 0.5) * step_x,
                               crop.y + (y - placed.y + 0.5) * step_y, widened ? step_x : 0, widened ? step_y : 0);
    ycbcr_to_rgb(planes->matrix, pixel);
    for (int c = 0; c < 3; c++)
        colour[c] = av_clipd(pixel[format->order == CUVF_TENSOR_BGR ? 2 - c : c], 0, 1);
}

double *reference_tensor(const CuvfTensorFormat *format, const AVFrame *frame, CuvfRect crop, CuvfRect placed)
{
    const Planes planes = planes_of(frame);
    double *tensor = scratch(sizeof(double) * 3 * format->width * format->height);
    for (int i = 0; i < format->width * format->height; i++) {
        const int x = i % format->width;
        const int y = i / format->width;
        double colour[3] = {format->fill[0], format->fill[1], format->fill[2]};
        if (x >= placed.x && x < placed.x + placed.width && y >= placed.y && y < placed.y + placed.height)
            colour_at(format, &planes, crop, placed, x, y, colour);
        for (int c = 0; c < 3; c++) {
            const double deviation = format->deviation[c] > 0 ? format->deviation[c] : 1;
            tensor[3 * i + c] =
                format->type == CUVF_TENSOR_U8 ? 255 * colour[c] : (colour[c] - format->mean[c]) / deviation;
        }
    }
    return tensor;
}
