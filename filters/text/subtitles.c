/* subtitles_cuvf: text subtitles, which libass renders and the GPU blends. */
#include <dirent.h>
#include <errno.h>
#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/mem.h>

#include "engine/options.h"
#include "engine/pass/paint.h"
#include "engine/text/canvas.h"
#include "engine/text/subtitle_file.h"
#include "engine/text/subtitle_fonts.h"
#include "plugin/linkage.h"
#include "plugin/quirks.h"
#include "video/transfer.h"

#define MAX_OVERRIDES 64

typedef struct Subtitles {
    GpuFilter gpu;
    SubtitleSource source;
    int original_size[2];
    char *fonts_folder, *force_style;
    int covers_alpha, wrap_unicode, shaping;

    char *override_text, *overrides[MAX_OVERRIDES + 1];
    SubtitleLog log;
    ASS_Library *library;
    ASS_Renderer *renderer;
    ASS_Track *track;
    bool is_ass;
    Canvas canvas;
    List masks, earlier_masks; /* of the last drawing and the one before */
    bool is_current;           /* the canvas holds what libass rendered last */
    int64_t rendered_at, still_until;
} Subtitles;

#define STATE Subtitles
static const AVOption options[] = {
    OPTION_STRING("filename", source.path, NULL, "the subtitle or media file"),
    OPTION_STRING("f", source.path, NULL, "the subtitle or media file"),
    OPTION(IMAGE_SIZE, "original_size", original_size, "size of the video that the subtitles were made for"),
    OPTION_STRING("fontsdir", fonts_folder, NULL, "a folder with more fonts"),
    OPTION_BOOL("alpha", covers_alpha, 0, "draw on the alpha channel too"),
    OPTION_STRING("charenc", source.encoding, NULL, "the file's character encoding"),
    OPTION_INT("stream_index", source.stream_index, -1, -1, INT_MAX, "which subtitle stream"),
    OPTION_INT("si", source.stream_index, -1, -1, INT_MAX, "which subtitle stream"),
    OPTION_STRING("force_style", force_style, NULL, "ASS style fields to override, as FIELD=VALUE,..."),
    OPTION_BOOL("wrap_unicode", wrap_unicode, -1, "break lines by Unicode's rules", .min = -1),
    OPTION_CHOICE("shaping", shaping, "shaping", -1, -1, 1, "the shaping engine"),
    CHOICE("shaping", "auto", -1),
    CHOICE("shaping", "simple", ASS_SHAPING_SIMPLE),
    CHOICE("shaping", "complex", ASS_SHAPING_COMPLEX),
    COMMON_OPTIONS,
};

static int init(Filter *filter)
{
    Subtitles *s = (Subtitles *)filter;
    if (module_problem(MODULE_SUBTITLES))
        return FILTER_ERROR(s, "%s", module_problem(MODULE_SUBTITLES));
    if (!s->source.path || !*s->source.path)
        return FILTER_ERROR(s, "Name the subtitle file, as in subtitles_cuvf=film.srt.");
    if (!(s->override_text = av_strdup(s->force_style ? s->force_style : "")))
        return AVERROR(ENOMEM);
    char *rest = s->override_text;
    int count = 0;
    for (char *field; (field = av_strtok(NULL, ",", &rest));) {
        if (!strchr(field, '=') || count == MAX_OVERRIDES)
            return FILTER_ERROR(s, "Bad force_style near '%s': write up to %d of FIELD=VALUE, with commas between.",
                                field, MAX_OVERRIDES);
        s->overrides[count++] = field + strspn(field, " ");
    }
    return 0;
}

static int check_fonts_folder(const Subtitles *s)
{
    DIR *folder = s->fonts_folder ? opendir(s->fonts_folder) : NULL;
    if (folder)
        closedir(folder);
    else if (s->fonts_folder)
        return FILTER_ERROR(s, "Cannot read fontsdir '%s': %s.", s->fonts_folder, av_err2str(AVERROR(errno)));
    return 0;
}

static void choose_wrapping(Subtitles *s)
{
    bool possible = false;
#if LIBASS_VERSION >= 0x01700000
    possible =
        !ass_track_set_feature(s->track, ASS_FEATURE_WRAP_UNICODE, s->wrap_unicode < 0 ? !s->is_ass : s->wrap_unicode);
#endif
    if (!possible && s->wrap_unicode > 0)
        av_log(s->log.log, AV_LOG_WARNING, "This libass cannot wrap_unicode: it breaks lines only at spaces.\n");
}

static int load(Subtitles *s)
{
    const Filter *filter = &s->gpu.filter;
    int status = filter->as_stock ? 0 : check_fonts_folder(s);
    if (status < 0)
        return status;
    if (!(s->library = ass_library_init()))
        return AVERROR(ENOMEM);
    s->log.log = filter->log;
    ass_set_message_cb(s->library, log_from_libass, &s->log);
    ass_set_fonts_dir(s->library, s->fonts_folder);
    ass_set_extract_fonts(s->library, 1);
    ass_set_style_overrides(s->library, s->overrides);
    if (!(s->track = ass_new_track(s->library)) || !(s->renderer = ass_renderer_init(s->library)))
        return AVERROR(ENOMEM);
    if ((status = read_subtitles(filter, &s->source, s->track, &s->is_ass)) < 0)
        return status;
    choose_wrapping(s);
    ass_set_fonts(s->renderer, NULL, NULL, ASS_FONTPROVIDER_AUTODETECT, NULL, 1);
    if (s->shaping >= 0)
        ass_set_shaper(s->renderer, s->shaping);

    if (filter->as_stock)
        return 0;
    /* What libass says of the checks' own trial text would mislead. */
    s->log.log = NULL;
    status = check_subtitle_fonts(filter, s->renderer, s->track, s->overrides, s->is_ass);
    s->log.log = filter->log;
    return status;
}

static void unload(Subtitles *s)
{
    if (s->track)
        ass_free_track(s->track);
    if (s->renderer)
        ass_renderer_done(s->renderer);
    if (s->library)
        ass_library_done(s->library);
    s->track = NULL;
    s->renderer = NULL;
    s->library = NULL;
    s->is_current = false;
}

static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    Subtitles *s = (Subtitles *)filter;
    (void)inputs, (void)output;
    const int status = s->library ? 0 : load(s);
    if (status < 0)
        unload(s);
    return status;
}

static void set_size(Subtitles *s, int width, int height)
{
    const int *original = s->original_size[0] ? s->original_size : (const int[]){width, height};
    ass_set_frame_size(s->renderer, width, height);
    ass_set_storage_size(s->renderer, original[0], original[1]);
    if (s->original_size[0])
        ass_set_pixel_aspect(s->renderer, (double)width * original[1] / ((double)height * original[0]));
}

/* Fades, moves and a line that stays while another changes all keep their bitmaps, mostly in the same order. */
static int find_mask(Subtitles *s, const ASS_Image *image, Mask *mask)
{
    const Mask *earlier = s->earlier_masks.items;
    for (size_t i = 0; i < s->earlier_masks.count; i++) {
        *mask = earlier[(s->masks.count - 1 + i) % s->earlier_masks.count];
        if (mask->width == image->w && mask->height == image->h &&
            masks_match(&s->canvas.masks, image->bitmap, image->stride, mask))
            return 0;
    }
    *mask = (Mask){.width = image->w, .height = image->h};
    return masks_add(&s->canvas.masks, image->bitmap, image->stride, mask);
}

static int redraw(Subtitles *s, const Video *video, const ASS_Image *image)
{
    FFSWAP(List, s->masks, s->earlier_masks);
    s->masks.count = 0;
    if (canvas_clear(&s->canvas, video->width, video->height))
        s->earlier_masks.count = 0;
    int status = 0;
    for (; status >= 0 && image; image = image->next) {
        const Ink ink = {{image->color >> 24, image->color >> 16, image->color >> 8, ~image->color}, 1};
        Mask *mask = list_add(&s->masks, 1, sizeof(*mask));
        if ((status = mask ? find_mask(s, image, mask) : AVERROR(ENOMEM)) >= 0)
            status = canvas_stamp(&s->canvas, mask, image->dst_x, image->dst_y, NULL, ink);
    }
    if (status < 0)
        s->masks.count = 0;
    s->is_current = status >= 0;
    return status;
}

/* In doubt it says yes, which only costs time. */
static bool is_animated(const ASS_Event *event)
{
    for (const char *tag = event->Text; tag && (tag = strchr(tag, '\\'));) {
        tag += 1 + strspn(tag + 1, " \t");
        if (strspn(tag, "tkK") || av_strstart(tag, "move", NULL) || av_strstart(tag, "fad", NULL))
            return true;
    }
    return event->Effect && *event->Effect;
}

/* libass takes ten times as long to find that nothing has changed as the GPU takes to draw. */
static int64_t next_change(const ASS_Track *track, int64_t now)
{
    int64_t next = INT64_MAX;
    for (int i = 0; i < track->n_events; i++) {
        const ASS_Event *event = &track->events[i];
        const int64_t end = av_sat_add64(event->Start, event->Duration);
        if (event->Start > now)
            next = FFMIN(next, event->Start);
        else if (end > now)
            next = is_animated(event) ? now : FFMIN(next, end);
    }
    return next;
}

static int render(Subtitles *s, const Video *video, int64_t pts)
{
    if (video->width != s->canvas.width || video->height != s->canvas.height || !s->is_current) {
        set_size(s, video->width, video->height);
        s->is_current = false;
    }
    if (pts == AV_NOPTS_VALUE) {
        const int status = redraw(s, video, NULL);
        s->is_current = false;
        return status;
    }
    int changed;
    const int64_t milliseconds = av_rescale_q_rnd(pts, s->gpu.link.time_base, (AVRational){1, 1000}, AV_ROUND_DOWN);
    if (s->is_current && milliseconds >= s->rendered_at && milliseconds < s->still_until)
        return 0;
    s->rendered_at = milliseconds;
    s->still_until = next_change(s->track, milliseconds);
    const ASS_Image *images = ass_render_frame(s->renderer, s->track, milliseconds, &changed);
    return changed || !s->is_current ? redraw(s, video, images) : 0;
}

/* An ASS file's colours were matched to SDR video through the matrix that its header names, BT.601 by default. */
static Video as_authored(const Subtitles *s, Video video)
{
    const ASS_YCbCrMatrix header = s->track->YCbCrMatrix;
    if ((s->gpu.filter.as_stock && !STOCK_READS_ASS_MATRIX) || !s->is_ass || header == YCBCR_NONE ||
        video_matrix(&video) == AVCOL_SPC_RGB || transfer_is_hdr(video.transfer) ||
        graphics_primaries(&video) != AVCOL_PRI_BT709)
        return video;
    video.matrix = header == YCBCR_BT709_TV || header == YCBCR_BT709_PC           ? AVCOL_SPC_BT709
                   : header == YCBCR_SMPTE240M_TV || header == YCBCR_SMPTE240M_PC ? AVCOL_SPC_SMPTE240M
                   : header == YCBCR_FCC_TV || header == YCBCR_FCC_PC             ? AVCOL_SPC_FCC
                                                                                  : AVCOL_SPC_SMPTE170M;
    const bool full =
        header == YCBCR_BT601_PC || header == YCBCR_BT709_PC || header == YCBCR_SMPTE240M_PC || header == YCBCR_FCC_PC;
    video.range = full ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    return video;
}

static int process(Filter *filter, Turn *turn)
{
    Subtitles *s = (Subtitles *)filter;
    const InkCoding coding = {as_authored(s, video_of_frame(turn->inputs[0])), s->covers_alpha};
    const int status = render(s, &coding.video, turn->disabled ? AV_NOPTS_VALUE : turn->pts);
    return status < 0 ? status : canvas_draw(&s->canvas, turn, &coding);
}

static void uninit(Filter *filter)
{
    Subtitles *s = (Subtitles *)filter;
    unload(s);
    av_freep(&s->override_text);
    list_free(&s->masks);
    list_free(&s->earlier_masks);
    canvas_free(&s->canvas, &s->gpu.stream);
}

const GpuFilterType subtitles_filter = {
    GPU_FILTER("subtitles_cuvf", "Draw text subtitles on CUDA frames.", options, FILTER_TIMELINE),
    .needs = OUTPUT_LIKE_INPUT,
    .init = init,
    .uninit = uninit,
    .configure = configure,
    .process = process,
};

static int adapt(Swap *swap)
{
    /* Where the stock filter lacks the option, it breaks lines only at spaces. */
    const int status = av_dict_set(&swap->settings.defaults, "wrap_unicode", "0", AV_DICT_DONT_OVERWRITE);
    return status < 0 ? status : swap_check_file(swap, "filename");
}

const Twin subtitles_twin = {"subtitles", &subtitles_filter.type, FOLLOWS_SIZE, adapt, read_tags_to_draw};
