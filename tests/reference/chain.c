#include "chain.h"

Chain chain_from(const AVFrame *frame)
{
    return (Chain){.like = copy_frame(frame), .planes = planes_of(frame)};
}

AVFrame *chain_frame(const Chain *chain, const char *format, int width, int height)
{
    AVFrame *frame = new_frame(format, width, height);
    CHECK_OK(av_frame_copy_props(frame, chain->like));
    return frame;
}

static void clip_as_stored(const ChainChange *change, double rgb[3])
{
    rgb_to_ycbcr(change->matrix, rgb);
    for (int c = 0; c < 3; c++)
        rgb[c] = av_clipd(rgb[c], change->lowest[c], change->highest[c]);
    ycbcr_to_rgb(change->matrix, rgb);
}

static void apply_changes(const void *context, double rgb[3])
{
    const Chain *chain = context;
    for (const ChainChange *change = chain->changes; change < chain->changes + chain->change_count; change++) {
        if (change->function)
            change->function(change->context, rgb);
        clip_as_stored(change, rgb);
    }
}

const Planes *chain_planes(Chain *chain)
{
    if (chain->change_count) {
        Planes changed = planes_like(chain->like);
        planes_map(&chain->planes, &changed, apply_changes, chain);
        chain->planes = changed;
        chain->change_count = 0;
    }
    return &chain->planes;
}

void chain_change(Chain *chain, AVFrame *like, PixelFunction *function, const void *context)
{
    CHECK(chain->change_count < CHAIN_MAX_CHANGES);
    AVFrame *extremes = new_frame(av_get_pix_fmt_name(like->format), 4, 1);
    CHECK_OK(av_frame_copy_props(extremes, like));
    for (int c = 0; c < 3; c++) {
        EACH_SAMPLE(extremes, c, x, y)
            set_sample(extremes, c, x, y, x ? (1 << frame_depth(like)) - 1 : 0);
    }
    const Planes limits = planes_of(extremes);
    ChainChange *change = &chain->changes[chain->change_count++];
    *change = (ChainChange){function, context, limits.matrix};
    for (int c = 0; c < 3; c++) {
        change->lowest[c] = limits.at[c].values[0];
        change->highest[c] = limits.at[c].values[1];
    }
    chain->like = like;
}

void chain_convert(Chain *chain, AVFrame *like, const char *kernel)
{
    for (int i = 0; component_count(chain->like) < 4 && i < chain->planes.width * chain->planes.height; i++)
        chain->planes.at[3].values[i] = 1;
    Planes target = planes_like(like);
    const Plane *from = &chain->planes.at[1];
    if (target.width != chain->planes.width || target.height != chain->planes.height ||
        target.at[1].block_x != from->block_x || target.at[1].block_y != from->block_y) {
        Planes source = *chain_planes(chain);
        if (source.matrix == AVCOL_SPC_RGB) {
            source = planes_like(chain->like);
            source.matrix = target.matrix;
            planes_map(&chain->planes, &source, NULL, NULL);
        } else if (source.matrix != target.matrix) {
            target.matrix = source.matrix;
            target.full_range = source.full_range;
        }
        planes_resample(&source, &target, kernel, false);
        planes_clamp(&target);
        chain->planes = target;
    }
    chain_change(chain, like, NULL, NULL);
}

void chain_move(Chain *chain, Planes moved)
{
    chain->like = chain_frame(chain, av_get_pix_fmt_name(chain->like->format), moved.width, moved.height);
    chain->planes = moved;
    Planes sited = planes_like(chain->like);
    if (moved.at[1].block_x != sited.at[1].block_x) {
        planes_resample(&moved, &sited, "bicubic", false);
        planes_clamp(&sited);
        chain->planes = sited;
    }
}

double chain_error(Chain *chain, const AVFrame *actual)
{
    const Planes *expected = chain_planes(chain);
    const Planes found = planes_of(actual);
    CHECK(found.width == expected->width && found.height == expected->height);
    double sum = 0;
    int count = 0;
    for (int c = 0; c < component_count(actual); c++) {
        for (int i = 0; i < found.at[c].width * found.at[c].height; i++, count++)
            sum += pow(found.at[c].values[i] - expected->at[c].values[i], 2);
    }
    return (found.full_range ? 255 : 219) * sqrt(sum / count);
}
