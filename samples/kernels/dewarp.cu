/* Straightens the picture of an equidistant fisheye lens: kernel_cuvf=file=dewarp.cu:size=1280x720:params='view=100'
 *
 * `lens` is the angle across the input's width and `view` that across the output's. `pan` turns the view to the right.
 * All are in degrees.
 */
#include <cuvf_kernel.cuh>

CUVF_PARAMS(float lens = 180; float view = 90; float pan = 0;)

CUVF_PIXEL_YUV(dewarp)
{
    const float degree = 3.14159265F / 180;
    const CuvfPicture &in = frame.in[0];

    /* The ray through this pixel of an ordinary camera. */
    const float across = pixel.x - 0.5F * (frame.out.width - 1);
    const float down = pixel.y - 0.5F * (frame.out.height - 1);
    const float ahead =
        0.5F * frame.out.width * __cosf(0.5F * params.view * degree) / __sinf(0.5F * params.view * degree);
    const float right = across * __cosf(params.pan * degree) + ahead * __sinf(params.pan * degree);
    const float forward = ahead * __cosf(params.pan * degree) - across * __sinf(params.pan * degree);

    /* The lens puts it as far from the centre as its angle is from the axis. */
    const float off_axis = fmaxf(sqrtf(right * right + down * down), 1e-6F);
    const float scale = atan2f(off_axis, forward) * in.width / (params.lens * degree * off_axis);
    const float x = right * scale;
    const float y = down * scale;
    if (fabsf(x) > 0.5F * in.width || fabsf(y) > 0.5F * in.height)
        return {0, 0, 0, 1};
    return pixel.sample(x + 0.5F * (in.width - 1), y + 0.5F * (in.height - 1));
}
