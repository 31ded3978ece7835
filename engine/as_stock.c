#include "as_stock.h"

#include "gpu_filter.h"
#include "hwctx/pool.h"
#include "video/matrix.h"

static enum AVColorSpace plain_matrix(enum AVColorSpace tag)
{
    if (tag == AVCOL_SPC_BT2020_CL)
        return AVCOL_SPC_BT2020_NCL;
    const bool is_plain = tag != AVCOL_SPC_RGB && tag != AVCOL_SPC_YCGCO && tag <= AVCOL_SPC_BT2020_NCL;
    return is_plain && matrix_from_rgb(tag, &(Matrix){0}) ? tag : AVCOL_SPC_SMPTE170M;
}

Video as_stock_video(const Video *given)
{
    Video taken = *given;
    taken.matrix = is_rgb_format(given->format) ? AVCOL_SPC_RGB : plain_matrix(given->matrix);
    taken.range = video_is_full_range(&taken) ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    taken.primaries = AVCOL_PRI_UNSPECIFIED;
    taken.transfer = AVCOL_TRC_UNSPECIFIED;
    taken.siting = AVCHROMA_LOC_CENTER;
    return taken;
}

void read_tags_to_draw(const Filter *filter, const Video *given, Video *taken)
{
    const LinkInfo *link = filter->as_stock->inputs;
    if (taken->matrix == AVCOL_SPC_RGB)
        return;
    taken->matrix = link->matrix == AVCOL_SPC_YCGCO ? link->matrix : plain_matrix(link->matrix);
    taken->range =
        implies_full_range(given->format) || link->range == AVCOL_RANGE_JPEG ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
}

static void set_tags(AVFrame *frame, const Video *tags)
{
    frame->colorspace = tags->matrix;
    frame->color_range = tags->range;
    frame->color_primaries = tags->primaries;
    frame->color_trc = tags->transfer;
    frame->chroma_location = tags->siting;
}

void as_stock_retag_input(GpuFilter *gpu, int index)
{
    const StockPlace *place = gpu->filter.as_stock;
    const int model = gpu->inputs[gpu->lead].tags.width ? gpu->lead : index;
    Video given = gpu->inputs[model].tags;
    given.format = place->inputs[model].format;
    Video taken = as_stock_video(&given);
    if (place->twin->read_tags)
        place->twin->read_tags(&gpu->filter, &given, &taken);
    set_tags(gpu->inputs[index].current, &taken);
}

int as_stock_fit_input(GpuFilter *gpu, int index)
{
    const LinkInfo *link = &gpu->filter.as_stock->inputs[index];
    Input *input = &gpu->inputs[index];
    Video video = video_of_frame(input->current);
    if (gpu->filter.as_stock->follows_size || (video.width == link->width && video.height == link->height))
        return 0;
    video.width = link->width;
    video.height = link->height;
    AVBufferRef *device = gpu->stream.device;
    AVFrame *fitted = NULL;
    int status = fusion_finish(&input->current);
    if (status >= 0)
        status = gpu_pool_update(&input->fitted, device, video.format, video.width, video.height, gpu->filter.log);
    if (status >= 0)
        status = work_convert(gpu, input->fitted, input->current, &video, &fitted);
    if ((status = work_end(gpu, NULL, status)) >= 0)
        FFSWAP(AVFrame *, input->current, fitted);
    av_frame_free(&fitted);
    return status;
}

void as_stock_retag_output(const Turn *turn, AVFrame *output)
{
    set_tags(output, &turn->tags);
}

void drop_stale_side_data(const GpuFilter *gpu, AVFrame *frame, bool (*is_stale)(enum AVFrameSideDataType type))
{
    if (!gpu->filter.as_stock)
        frame_drop_side_data(frame, is_stale);
}
