#include "beside_stock.h"

AVFrame *filtered_by_twins(const char *description, AVFrame *const *inputs)
{
    set_variable("CUVF_AUTO_ALWAYS", "1");
    set_variable("CUVF_AUTO", "1");
    clear_log();
    AVFrame *output = filtered_from(description, inputs);
    set_variable("CUVF_AUTO", "0");
    CHECK(logged("Left on the CPU: nothing"));
    return output;
}

void check_beside_stock(const char *description, AVFrame *const *inputs, int tolerance, int margin)
{
    trying("%s on %s", description, av_get_pix_fmt_name(inputs[0]->format));
    AVFrame *theirs = filtered_from(description, inputs);
    AVFrame *ours = filtered_by_twins(description, inputs);
    CHECK(ours->format == theirs->format && ours->color_range == theirs->color_range);
    const char *inside = margin ? text("crop=iw-2*%d:ih-2*%d", margin, margin) : "null";
    CHECK_FRAMES(filtered(inside, ours), filtered(inside, theirs), tolerance);
}

AVFrame *small_footage(const char *format)
{
    static AVFrame *kept;
    if (!kept)
        CHECK((kept = av_frame_clone(filtered("scale=202:114", clip_frame(footage(0), "yuv444p16", 0)))));
    return copy_frame(filtered(text("format=%s", format), kept));
}
