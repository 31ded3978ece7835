#include "subtitle_filter.h"

#include <dirent.h>
#include <errno.h>

#include "engine/pass/paint.h"
#include "plugin/linkage.h"
#include "plugin/quirks.h"
#include "subtitle_fonts.h"
#include "video/transfer.h"

int subtitle_filter_init(SubtitleFilter *s, const char *example)
{
    if (module_problem(MODULE_SUBTITLES))
        return FILTER_ERROR(s, "%s", module_problem(MODULE_SUBTITLES));
    if (!s->path || !*s->path)
        return FILTER_ERROR(s, "Name the subtitle file, as in %s=%s.", s->gpu.filter.type->name, example);
    return 0;
}

static int check_fonts_folder(const SubtitleFilter *s)
{
    DIR *folder = s->fonts_folder ? opendir(s->fonts_folder) : NULL;
    if (folder)
        closedir(folder);
    else if (s->fonts_folder)
        return FILTER_ERROR(s, "Cannot read fontsdir '%s': %s.", s->fonts_folder, av_err2str(AVERROR(errno)));
    return 0;
}

static int load(SubtitleFilter *s)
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
    if (!(s->scene.renderer = ass_renderer_init(s->library)))
        return AVERROR(ENOMEM);
    const SubtitleReader *reader = type_of(&s->gpu)->base;
    if ((status = reader->read(s)) < 0)
        return status;
    if (!s->scene.track->n_events)
        av_log(filter->log, AV_LOG_WARNING, "'%s' has no subtitles to draw.\n", s->path);
    ass_set_fonts(s->scene.renderer, NULL, NULL, ASS_FONTPROVIDER_AUTODETECT, NULL, 1);
    if (s->shaping >= 0)
        ass_set_shaper(s->scene.renderer, s->shaping);

    if (filter->as_stock)
        return 0;
    /* What libass says of the checks' own trial text would mislead. */
    s->log.log = NULL;
    status = check_subtitle_fonts(filter, s->scene.renderer, s->scene.track, s->overrides, s->is_ass);
    s->log.log = filter->log;
    return status;
}

static void unload(SubtitleFilter *s)
{
    if (s->scene.track)
        ass_free_track(s->scene.track);
    if (s->scene.renderer)
        ass_renderer_done(s->scene.renderer);
    if (s->library)
        ass_library_done(s->library);
    s->scene.track = NULL;
    s->scene.renderer = NULL;
    s->library = NULL;
    s->drawing.is_current = false;
}

int subtitle_filter_configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    SubtitleFilter *s = (SubtitleFilter *)filter;
    (void)inputs, (void)output;
    const int status = s->library ? 0 : load(s);
    if (status < 0)
        unload(s);
    return status;
}

static enum AVColorSpace matrix_of(ASS_YCbCrMatrix header)
{
    return header == YCBCR_BT709_TV || header == YCBCR_BT709_PC           ? AVCOL_SPC_BT709
           : header == YCBCR_SMPTE240M_TV || header == YCBCR_SMPTE240M_PC ? AVCOL_SPC_SMPTE240M
           : header == YCBCR_FCC_TV || header == YCBCR_FCC_PC             ? AVCOL_SPC_FCC
                                                                          : AVCOL_SPC_SMPTE170M;
}

/* An ASS file's colours were matched to SDR video through the matrix that its header names, BT.601 by default. */
static InkCoding as_authored(const SubtitleFilter *s, Video video)
{
    const ASS_YCbCrMatrix header = s->scene.track->YCbCrMatrix;
    const bool as_stock = s->gpu.filter.as_stock;
    if ((as_stock && !STOCK_READS_ASS_MATRIX) || !s->is_ass || header == YCBCR_NONE ||
        transfer_is_hdr(video.transfer) || graphics_primaries(&video) != AVCOL_PRI_BT709)
        return (InkCoding){video, s->covers_alpha};
    const bool full =
        header == YCBCR_BT601_PC || header == YCBCR_BT709_PC || header == YCBCR_SMPTE240M_PC || header == YCBCR_FCC_PC;
    if (video_matrix(&video) != AVCOL_SPC_RGB) {
        video.matrix = matrix_of(header);
        video.range = full ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    }
    /* Stock applies the header's range to RGB too, which makes white a light grey. */
    return (InkCoding){video, s->covers_alpha, .is_limited = as_stock && !full};
}

static int64_t milliseconds_at(const SubtitleFilter *s, int64_t pts)
{
    const AVRational unit = s->gpu.link.time_base;
    if (pts == AV_NOPTS_VALUE)
        return pts;
    /* Stock truncates an inexact product, which starts and ends some cues a frame late. */
    if (s->gpu.filter.as_stock)
        return (int64_t)av_clipd((double)pts * av_q2d(unit) * 1000, -0x1p62, 0x1p62);
    return av_rescale_q_rnd(pts, unit, (AVRational){1, 1000}, AV_ROUND_DOWN);
}

int subtitle_filter_process(Filter *filter, Turn *turn)
{
    SubtitleFilter *s = (SubtitleFilter *)filter;
    const InkCoding coding = as_authored(s, video_of_frame(turn->inputs[0]));
    const int64_t now = milliseconds_at(s, turn->disabled ? AV_NOPTS_VALUE : turn->pts);
    const int status = subtitle_drawing_update(&s->drawing, &s->scene, &coding.video, now);
    return status < 0 ? status : canvas_draw(&s->drawing.canvas, turn, &coding);
}

void subtitle_filter_uninit(Filter *filter)
{
    SubtitleFilter *s = (SubtitleFilter *)filter;
    unload(s);
    subtitle_drawing_free(&s->drawing, &s->gpu.stream);
}
