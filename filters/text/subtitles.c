/* subtitles_cuvf: text subtitles, which FFmpeg reads, libass renders and the GPU blends. */
#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/mem.h>

#include "engine/text/subtitle_file.h"
#include "engine/text/subtitle_filter.h"

typedef struct Subtitles {
    SubtitleFilter subtitles;
    char *encoding, *force_style;
    int stream_index, wrap_unicode;

    char *override_text;
} Subtitles;

#define STATE Subtitles
static const AVOption options[] = {
    SUBTITLE_FILE_OPTIONS("the subtitle or media file"),
    OPTION_STRING("charenc", encoding, NULL, "the file's character encoding"),
    OPTION_INT("stream_index", stream_index, -1, -1, INT_MAX, "which subtitle stream"),
    OPTION_INT("si", stream_index, -1, -1, INT_MAX, "which subtitle stream"),
    OPTION_STRING("force_style", force_style, NULL, "ASS style fields to override, as FIELD=VALUE,..."),
    OPTION_BOOL("wrap_unicode", wrap_unicode, -1, "break lines by Unicode's rules", .min = -1),
    SUBTITLE_SHAPING_OPTION,
    COMMON_OPTIONS,
};

static int parse_overrides(Subtitles *s)
{
    if (!(s->override_text = av_strdup(s->force_style ? s->force_style : "")))
        return AVERROR(ENOMEM);
    char *rest = s->override_text;
    int count = 0;
    for (char *field; (field = av_strtok(NULL, ",", &rest));) {
        if (!strchr(field, '=') || count == MAX_STYLE_OVERRIDES)
            return FILTER_ERROR(s, "Bad force_style near '%s': write up to %d of FIELD=VALUE, with commas between.",
                                field, MAX_STYLE_OVERRIDES);
        s->subtitles.overrides[count++] = field + strspn(field, " ");
    }
    return 0;
}

static int init(Filter *filter)
{
    Subtitles *s = (Subtitles *)filter;
    const int status = subtitle_filter_init(&s->subtitles, "film.srt");
    return status < 0 ? status : parse_overrides(s);
}

static void choose_wrapping(const SubtitleFilter *subtitles, int wrap_unicode)
{
    bool possible = false;
#if LIBASS_VERSION >= 0x01700000
    possible = !ass_track_set_feature(subtitles->scene.track, ASS_FEATURE_WRAP_UNICODE,
                                      wrap_unicode < 0 ? !subtitles->is_ass : wrap_unicode);
#endif
    if (!possible && wrap_unicode > 0)
        av_log(subtitles->log.log, AV_LOG_WARNING,
               "This libass cannot wrap_unicode: it breaks lines only at spaces.\n");
}

static int read_track(SubtitleFilter *subtitles)
{
    const Subtitles *s = (const Subtitles *)subtitles;
    const SubtitleSource source = {subtitles->path, s->encoding, s->stream_index};
    if (!(subtitles->scene.track = ass_new_track(subtitles->library)))
        return AVERROR(ENOMEM);
    const int status = read_subtitles(&subtitles->gpu.filter, &source, subtitles->scene.track, &subtitles->is_ass);
    if (status >= 0)
        choose_wrapping(subtitles, s->wrap_unicode);
    return status;
}

static void uninit(Filter *filter)
{
    subtitle_filter_uninit(filter);
    av_freep(&((Subtitles *)filter)->override_text);
}

static const SubtitleReader reader = {read_track};

const GpuFilterType subtitles_filter = {
    SUBTITLE_FILTER("subtitles_cuvf", "Draw text subtitles on CUDA frames.", options, reader),
    .init = init,
    .uninit = uninit,
};

static int adapt(Swap *swap)
{
    /* Where the stock filter lacks these options, it breaks lines only at spaces and shapes simply. */
    int status = av_dict_set(&swap->settings.defaults, "wrap_unicode", "0", AV_DICT_DONT_OVERWRITE);
    if (status >= 0)
        status = av_dict_set(&swap->settings.defaults, "shaping", "simple", AV_DICT_DONT_OVERWRITE);
    return status < 0 ? status : swap_check_file(swap, "filename");
}

const Twin subtitles_twin = {"subtitles", &subtitles_filter.type, FOLLOWS_SIZE | NEEDS_USUAL_CHROMA, adapt,
                             read_tags_to_draw};
