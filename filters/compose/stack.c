/* hstack_cuvf, vstack_cuvf and xstack_cuvf: several pictures in one. */
#include <string.h>

#include <libavutil/parseutils.h>

#include "engine/compose/mosaic.h"
#include "engine/compose/tiler.h"
#include "engine/gpu_filter.h"
#include "engine/options.h"
#include "engine/output_size.h"
#include "engine/pass/fill.h"
#include "engine/pass/paint.h"
#include "hwctx/pool.h"
#include "plugin/frames.h"

typedef struct Stack {
    GpuFilter gpu;
    int inputs;
    char *layout;
    int columns, rows;
    char *fill;
    int tile_width, tile_height;
    int fit;

    uint8_t fill_colour[4];
    Mosaic mosaic;
    Tiler tiler;
    AVFrame *blank; /* what a twin's outputs take their properties from */
} Stack;

#define STATE Stack
#define INPUTS_OPTION OPTION_INT("inputs", inputs, 2, 2, FILTER_MAX_INPUTS, "number of inputs")
static const AVOption line_options[] = {INPUTS_OPTION, SYNC_SHORTEST_OPTION, COMMON_OPTIONS};
static const AVOption grid_options[] = {
    INPUTS_OPTION,
    OPTION_STRING("layout", layout, NULL, "where each input goes"),
    OPTION(IMAGE_SIZE, "grid", columns, "columns x rows, instead of inputs and layout"),
    SYNC_SHORTEST_OPTION,
    OPTION_STRING("fill", fill, "none", "colour where no input is"),
    OPTION(IMAGE_SIZE, "grid_tile_size", tile_width, "size that each input of a grid is scaled to"),
    OPTION_CHOICE("force_original_aspect_ratio", fit, "fit", FIT_EXACT, FIT_EXACT, FIT_INSIDE,
                  "with grid_tile_size, keep each input's shape"),
    CHOICE("fit", "disable", FIT_EXACT),
    CHOICE("fit", "decrease", FIT_INSIDE),
    COMMON_OPTIONS,
};

static int init_hstack(Filter *filter)
{
    Stack *self = (Stack *)filter;
    self->columns = self->inputs;
    return filter_add_inputs(filter, self->inputs);
}

static int init_vstack(Filter *filter)
{
    Stack *self = (Stack *)filter;
    self->columns = 1;
    return filter_add_inputs(filter, self->inputs);
}

static int init_xstack(Filter *filter)
{
    Stack *self = (Stack *)filter;
    if (self->layout && (self->columns || self->tile_width))
        return FILTER_ERROR(filter, "Give either layout, or grid with or without grid_tile_size.");
    if (!self->layout && !self->columns && self->inputs != 2)
        return FILTER_ERROR(filter, "%d inputs need a layout or a grid.", self->inputs);
    if ((int64_t)self->columns * self->rows > FILTER_MAX_INPUTS)
        return FILTER_ERROR(filter, "The grid %dx%d is too large: it may have up to %d inputs.", self->columns,
                            self->rows, FILTER_MAX_INPUTS);
    if (FFMAX(self->tile_width, self->tile_height) > GPU_MAX_SIDE)
        return FILTER_ERROR(filter, "grid_tile_size is too large: each side must be from 1 to %d.", GPU_MAX_SIDE);
    if (self->fit != FIT_EXACT && !self->tile_width)
        return FILTER_ERROR(filter, "force_original_aspect_ratio needs grid_tile_size.");
    const char *fill = strcmp(self->fill, "none") != 0 ? self->fill : "black";
    /* The parser logs what is wrong. */
    const int status = av_parse_color(self->fill_colour, fill, -1, filter->log);
    if (status < 0)
        return status;
    if (self->columns)
        self->inputs = self->columns * self->rows;
    return self->layout || self->columns ? filter_add_inputs(filter, self->inputs) : init_hstack(filter);
}

static void uninit(Filter *filter)
{
    Stack *self = (Stack *)filter;
    tiler_free(&self->tiler, &self->gpu.stream);
    mosaic_free(&self->mosaic);
    av_frame_free(&self->blank);
}

static double pixel_shape(const LinkInfo *link)
{
    return link->aspect.num ? av_q2d(link->aspect) : 1;
}

/* The bars are even, so that the picture keeps to whole chroma samples. */
static void keep_shape(Rect *tile, const LinkInfo *input, const LinkInfo *output)
{
    const double shape = input->width * pixel_shape(input) / (input->height * pixel_shape(output));
    const int spare_x = av_clip((int)fmax(tile->width - tile->height * shape + 1, 0), 0, tile->width - 1) & ~1;
    const int spare_y = av_clip((int)fmax(tile->height - tile->width / shape + 1, 0), 0, tile->height - 1) & ~1;
    *tile = (Rect){tile->x + (spare_x / 2 & ~1), tile->y + (spare_y / 2 & ~1), tile->width - spare_x,
                   tile->height - spare_y};
}

static int arrange(Stack *self, const LinkInfo *inputs)
{
    const Filter *filter = (Filter *)self;
    Mosaic *mosaic = &self->mosaic;
    mosaic->count = self->inputs;
    for (int i = 0; i < self->inputs; i++) {
        mosaic->tiles[i].width = self->tile_width ? self->tile_width : inputs[i].width;
        mosaic->tiles[i].height = self->tile_width ? self->tile_height : inputs[i].height;
    }
    const int status = self->layout ? mosaic_arrange_layout(filter, mosaic, self->layout)
                                    : mosaic_arrange_grid(filter, mosaic, self->columns);
    for (int i = 0; self->fit == FIT_INSIDE && i < self->inputs; i++)
        keep_shape(&mosaic->tiles[i], &inputs[i], &inputs[0]);
    return status < 0 ? status : mosaic_find_gaps(mosaic);
}

static Video output_video(const Stack *self, const Video *first, enum AVPixelFormat format)
{
    Video video = *first;
    video.format = format;
    video.width = self->mosaic.width;
    video.height = self->mosaic.height;
    video_choose_colours(&video, first, AVCOL_SPC_UNSPECIFIED, AVCOL_RANGE_UNSPECIFIED);
    return video;
}

/* The stock filters copy nothing from their inputs' frames: no tags, flags, metadata or side data. */
static void tag_as_link(const LinkInfo *link, Turn *turn, AVFrame *output)
{
    turn->tags = (Video){.matrix = link->matrix,
                         .range = link->range,
                         .primaries = AVCOL_PRI_UNSPECIFIED,
                         .transfer = AVCOL_TRC_UNSPECIFIED};
    output->sample_aspect_ratio = link->aspect;
}

static int process(Filter *filter, Turn *turn)
{
    Stack *self = (Stack *)filter;
    GpuStream *stream = &self->gpu.stream;
    const Mosaic *mosaic = &self->mosaic;
    const Video first = video_of_frame(turn->inputs[0]);
    const Video video = output_video(self, &first, gpu_frames_format(self->gpu.pool));
    AVFrame *output;
    int status = turn_new_output(turn, self->blank ? self->blank : turn->inputs[0], &video, &output);
    if (status < 0)
        return status;
    if (filter->as_stock)
        tag_as_link(&filter->as_stock->output, turn, output);
    drop_stale_side_data(&self->gpu, output, side_data_depends_on_size);
    const GpuPicture picture = gpu_picture_of(output);
    Paint paint;
    if (mosaic->gap_count && (status = paint_of(self->fill_colour, &video, &paint, filter->log)) >= 0) {
        if (filter->as_stock)
            paint_round_as_stock(&paint, &video, av_pix_fmt_desc_get(filter->as_stock->output.format));
        status = fill_run(stream, &picture, &video, paint.samples, mosaic->gaps, mosaic->gap_count);
    }
    return status < 0
               ? status
               : tiler_run(&self->tiler, &self->gpu, turn->inputs, mosaic->tiles, mosaic->count, &video, &picture);
}

static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    Stack *self = (Stack *)filter;
    const int status = arrange(self, inputs);
    if (status < 0)
        return status;
    if (filter->as_stock && !self->blank && !(self->blank = av_frame_alloc()))
        return AVERROR(ENOMEM);
    filter_drop_link_side_data(filter, side_data_depends_on_size);
    const Video first = input_video(inputs);
    const Video video = output_video(self, &first, first.format);
    return output_configure(&self->gpu, &video, NULL, output);
}

#define STACK_FILTER(name_, description_, options_)                                                                  \
    const GpuFilterType name_##_filter = {GPU_FILTER(#name_ "_cuvf", description_, options_, FILTER_DYNAMIC_INPUTS), \
                                          .pairing = &pairing_to_all,                                                \
                                          .init = init_##name_,                                                      \
                                          .uninit = uninit,                                                          \
                                          .configure = configure,                                                    \
                                          .process = process}

STACK_FILTER(hstack, "Put videos side by side on the GPU.", line_options);
STACK_FILTER(vstack, "Put videos one above the other on the GPU.", line_options);
STACK_FILTER(xstack, "Put videos into a grid or any layout on the GPU.", grid_options);

const Twin hstack_twin = {"hstack", &hstack_filter.type};

const Twin vstack_twin = {"vstack", &vstack_filter.type};

const Twin xstack_twin = {"xstack", &xstack_filter.type, .read_tags = read_tags_to_draw};
