/* From zscale's stages to passes. It follows two things: the tags that the stock frame would have, which is all that a
 * stock filter goes by, and what the samples are. */
#include <libavutil/pixdesc.h>

#include "engine/convert/recoding.h"
#include "filters/colour/tonemap.h"
#include "plugin/quirks.h"
#include "video/transfer.h"
#include "zscale.h"

/* How far above white a scratch picture of 16 bits reaches: for light, whose shadows need the rest, and for HDR's
 * highlights in an output of up to 10 bits. */
#define LIGHT_ROOM 2.0
#define HIGHLIGHT_ROOM 16.0

typedef struct Route {
    Zscale *self;
    const StockPlace *place;
    Passes *passes;
    Video *tags;
    Colours colours;          /* of the samples so far */
    int width, height;        /* that the last pass resamples to */
    const Stage *resizer;     /* the last to ask for another size */
    double white_nits;        /* of the light so far */
    bool was_hdr, was_linear; /* the input */
    bool maps_tones, hides_peak;
} Route;

static bool is_last(const Route *route, const Stage *stage)
{
    return stage == &route->self->stages[route->self->stage_count - 1];
}

static int known_or(int tag, int fallback)
{
    /* It is the same number for matrices, transfers and primaries. */
    return tag == AVCOL_SPC_UNSPECIFIED ? fallback : tag;
}

static void read_input(Route *route, Pass *pass)
{
    const StatedTags *stated = &route->self->stages[0].in;
    const Video *tags = route->tags;
    Video *in = &pass->in;
    in->transfer = stated_or(stated->transfer, 0, tags->transfer);
    in->primaries = stated_or(stated->primaries, 0, tags->primaries);
    in->siting = stated_or(stated->siting, 1, tags->siting);
    if (route->place && in->matrix != AVCOL_SPC_RGB) {
        in->matrix = stated_or(stated->matrix, 0, tags->matrix);
        in->matrix = in->matrix == AVCOL_SPC_RGB ? AVCOL_SPC_UNSPECIFIED : in->matrix;
        in->range = stated_or(stated->range, 1, tags->range) == AVCOL_RANGE_JPEG ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    }
    route->colours = colours_of(in);
    in->matrix = route->colours.matrix;
    route->was_hdr = transfer_is_hdr(in->transfer);
    route->was_linear = in->transfer == AVCOL_TRC_LINEAR;
}

/* As the stock filter leaves them. */
static void retag(const Route *route, const Stage *stage)
{
    Video *tags = route->tags;
    const LinkInfo *link = route->place && is_last(route, stage) ? &route->place->output : NULL;
    const bool gives_rgb = !link || is_rgb_format(link->format);
    tags->transfer = stated_or(stage->out.transfer, 0, tags->transfer);
    tags->primaries = stated_or(stage->out.primaries, 0, tags->primaries);
    tags->siting = stated_or(stage->out.siting, 1, tags->siting);
    if (!route->place)
        return;
    if (STOCK_READS_COLOUR_TAGS) {
        tags->matrix = link ? link->matrix : AVCOL_SPC_RGB;
        tags->range = link ? link->range : AVCOL_RANGE_JPEG;
    } else if (stage->kind == STAGE_SCALE) {
        tags->matrix = gives_rgb ? AVCOL_SPC_RGB : tags->matrix == AVCOL_SPC_RGB ? AVCOL_SPC_UNSPECIFIED : tags->matrix;
        tags->range = stated_or(stage->out.range, 1,
                                link && implies_full_range(link->format) ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG);
    } else {
        if (stage->out.matrix != AS_INPUT)
            tags->matrix = gives_rgb ? AVCOL_SPC_RGB : stage->out.matrix;
        if (stage->out.range != AS_INPUT)
            tags->range = gives_rgb ? AVCOL_RANGE_JPEG : stage->out.range + 1;
    }
    if (stage->kind == STAGE_SCALE && STOCK_SCALES_BY_FRAME_TAGS)
        tags->siting = AVCHROMA_LOC_UNSPECIFIED;
}

/* After the last stage's retag(). What stock would refuse for want of a matrix keeps the input's. */
static void choose_output(const Route *route, const Stage *stage, Video *out)
{
    const Video *tags = route->tags;
    const Video *in = &route->passes->at[0].in;
    out->transfer = tags->transfer;
    out->primaries = tags->primaries;
    out->siting = stage->kind == STAGE_SCALE ? in->siting : tags->siting;
    if (!route->place || is_rgb_format(route->place->output.format))
        return;
    Video stock = *tags;
    stock.format = stage->kind == STAGE_SCALE ? route->place->output.format : out->format;
    if (stage->kind == STAGE_SCALE) {
        stock.matrix = STOCK_READS_COLOUR_TAGS ? (int)tags->matrix : stated_or(stage->out.matrix, 0, tags->matrix);
        stock = as_stock_video(&stock);
    }
    out->range = stock.range == AVCOL_RANGE_JPEG ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    out->matrix = known_or(stock.matrix == AVCOL_SPC_RGB ? in->matrix : stock.matrix, in->matrix);
    if (out->matrix == AVCOL_SPC_RGB)
        out->matrix = AVCOL_SPC_SMPTE170M;
}

static void split(Route *route, Video between, const Stage *resizer, double room)
{
    between.width = route->width;
    between.height = route->height;
    Pass *last = passes_last(route->passes);
    Pass *next = passes_split(route->passes, between);
    pass_set_resampler(next, &resizer->resampler);
    if (room > 1) {
        colour_steps_map(&last->steps, affine_scaling(1 / room, 0));
        colour_steps_map(&next->steps, affine_scaling(room, 0));
    }
}

/* Light is resized as such only on its way to SDR, since HDR's does not fit a picture of 16 bits. */
static void resize_light(Route *route, const Stage *stage, const Recoding *recoding)
{
    const Stage *before = stage - (stage > route->self->stages);
    const int width = FFMIN(stage->width, before->width);
    const int height = FFMIN(stage->height, before->height);
    if (recoding->from.transfer != AVCOL_TRC_LINEAR || recoding->to.transfer == AVCOL_TRC_LINEAR ||
        transfer_is_hdr(recoding->to.transfer) || stage == route->self->stages || route->passes->count > 1 ||
        (width == route->width && height == route->height))
        return;
    split(route, (Video){.matrix = AVCOL_SPC_RGB, .range = AVCOL_RANGE_JPEG}, route->resizer, LIGHT_ROOM);
    route->width = width;
    route->height = height;
}

static int convert(Route *route, const Stage *stage)
{
    void *log = route->self->base.gpu.filter.log;
    const Video *tags = route->tags;
    Recoding recoding = {route->colours, .white_nits = stage->white_nits, .gamma_per_channel = stage->approximates,
                         .is_coarse = route->maps_tones};
    if (route->place && stage->approximates && route->was_hdr && !route->maps_tones)
        recoding.top_light = STOCK_ZSCALE_TOP_LIGHT;
    Colours *from = &recoding.from;
    if (stage > route->self->stages) {
        from->transfer = known_or(stated_or(stage->in.transfer, 0, tags->transfer), from->transfer);
        from->primaries = known_or(stated_or(stage->in.primaries, 0, tags->primaries), from->primaries);
    }
    const Colours before = {.transfer = tags->transfer, .primaries = tags->primaries};
    retag(route, stage);
    const bool retags = tags->transfer != before.transfer || tags->primaries != before.primaries;
    route->hides_peak |= retags && route->place && STOCK_DROPS_SIDE_DATA;
    recoding.to =
        (Colours){AVCOL_SPC_RGB, known_or(tags->transfer, from->transfer), known_or(tags->primaries, from->primaries)};
    if (is_last(route, stage)) {
        Video *out = &passes_last(route->passes)->out;
        /* Untagged HDR would be read as BT.2020. */
        if (!route->place && transfer_is_hdr(recoding.to.transfer))
            route->tags->primaries = recoding.to.primaries;
        choose_output(route, stage, out);
        recoding.to.matrix = video_matrix(out);
    }
    if (transfer_is_hdr(from->transfer))
        route->white_nits = stage->white_nits;
    route->colours = recoding.to;

    ColourSteps *steps = &passes_last(route->passes)->steps;
    if (stage->kind == STAGE_SCALE)
        colour_steps_clip(steps);
    const int status = colour_steps_decode(steps, &recoding, log);
    resize_light(route, stage, &recoding);
    return status < 0 ? status : colour_steps_encode(&passes_last(route->passes)->steps, &recoding, log);
}

static void map_tones(Route *route, const Stage *stage)
{
    /* Stock would darken SDR. */
    if (route->was_hdr || route->was_linear) {
        const LightLevels *levels = route->hides_peak ? &(LightLevels){0} : &route->self->levels;
        const ToneCurve curve = {stage->curve, stage->curve_parameter, stage->peak, route->white_nits};
        colour_steps_as_tonemap(&passes_last(route->passes)->steps, curve, stage->desaturation, route->tags, levels);
    }
    if (is_last(route, stage))
        choose_output(route, stage, &passes_last(route->passes)->out);
}

/* zscale converts colours at the smaller size, with chroma for every pixel, and subsamples afterwards. A twin does too.
 * But one pass is several times as fast, so that is what tone mapping and zscale_cuvf take. */
static void finish_route(Route *route)
{
    Pass *pass = passes_last(route->passes);
    const Video *out = &pass->out;
    const bool has_chain = route->self->stage_count > 1;
    const bool recolours = pass->steps.count || video_matrix(&pass->in) != video_matrix(out);
    if (!has_chain) {
        route->width = FFMIN(route->width, pass->in.width);
        route->height = FFMIN(route->height, pass->in.height);
    }
    const bool resizes = route->width != out->width || route->height != out->height;
    const bool subsamples = av_pix_fmt_desc_get(out->format)->log2_chroma_w;
    const bool is_exact = route->passes->count > 1 || (zscale_is_twin(route->self) && !route->maps_tones);
    if (!recolours)
        pass_set_resampler(pass, &route->resizer->resampler);
    if (!recolours || !((resizes && (has_chain || is_exact)) || (subsamples && is_exact)))
        return;
    Video between = *out;
    between.matrix = video_matrix(out);
    between.range = between.matrix == AVCOL_SPC_RGB ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    const bool overflows = route->was_hdr && !route->maps_tones && !transfer_is_hdr(route->colours.transfer) &&
                           pass->steps.last_codes == AVCOL_SPC_RGB &&
                           av_pix_fmt_desc_get(out->format)->comp[0].depth <= 10;
    const Stage *last = &route->self->stages[route->self->stage_count - 1];
    split(route, between, resizes ? route->resizer : last, overflows ? HIGHLIGHT_ROOM : 1);
}

/* After its first frame, a stock zscale with nothing to do hands frames on as they are. */
static bool is_idle(const Route *route, const Pass *pass)
{
    const Video *in = &pass->in;
    const Video *out = &pass->out;
    const LinkInfo *links[] = {route->place->inputs, &route->place->output};
    return route->self->stage_count == 1 && route->self->base.frame_index && links[0]->format == links[1]->format &&
           links[0]->matrix == links[1]->matrix && links[0]->range == links[1]->range && in->width == out->width &&
           in->height == out->height && in->matrix == out->matrix && in->range == out->range &&
           in->transfer == out->transfer && in->primaries == out->primaries &&
           FFMAX(in->siting, AVCHROMA_LOC_LEFT) == FFMAX(out->siting, AVCHROMA_LOC_LEFT);
}

int zscale_route(Zscale *self, const AVFrame *frame, Video *tags, Passes *passes)
{
    const Stage *first = self->stages;
    const Video given = *tags;
    Route route = {self,
                   self->base.gpu.filter.as_stock,
                   passes,
                   tags,
                   .width = first->width,
                   .height = first->height,
                   .resizer = first,
                   .white_nits = first->white_nits,
                   .maps_tones = zscale_maps_tones(self)};
    if (route.maps_tones)
        light_levels_follow(&self->levels, frame);
    pass_set_resampler(passes->at, &first->resampler);
    read_input(&route, passes->at);
    if (!route.place) {
        tags->matrix = route.colours.matrix;
        tags->transfer = known_or(tags->transfer, passes->at[0].in.transfer);
        tags->primaries = known_or(tags->primaries, passes->at[0].in.primaries);
    }
    int status = 0;
    for (const Stage *stage = first; status >= 0 && stage < first + self->stage_count; stage++) {
        if (stage > first && (stage->width != stage[-1].width || stage->height != stage[-1].height))
            route.resizer = stage;
        if (stage->kind == STAGE_TONEMAP)
            map_tones(&route, stage);
        else
            status = convert(&route, stage);
    }
    if (route.place && is_idle(&route, passes->at))
        *tags = given;
    finish_route(&route);
    return status;
}
