/* ass_cuvf: an ASS or SSA script, which libass reads and renders and the GPU blends. */
#include <string.h>

#include <libavutil/mem.h>

#include "engine/text/ass_keys.h"
#include "engine/text/subtitle_filter.h"
#include "engine/text/text_file.h"

/* Scripts with frame-by-frame typesetting or with fonts inside reach tens of MiB. */
#define MAX_SCRIPT_MIB 256

typedef struct Ass {
    SubtitleFilter subtitles;
} Ass;

#define STATE Ass
static const AVOption options[] = {
    SUBTITLE_FILE_OPTIONS("the ASS or SSA file"),
    SUBTITLE_SHAPING_OPTION,
    COMMON_OPTIONS,
};

static int init(Filter *filter)
{
    return subtitle_filter_init((SubtitleFilter *)filter, "film.ass");
}

static int read_as_saved(SubtitleFilter *s)
{
    char *script = NULL;
    const int status = read_text_file(&s->gpu.filter, s->path, MAX_SCRIPT_MIB, &script);
    if (status < 0)
        return status;
    respell_ass_keys(script);
    const int untimed = first_untimed_dialogue(script);
    if (untimed)
        av_log(s->gpu.filter.log, AV_LOG_WARNING, "Line %d of '%s' lacks a start or an end, such as 0:01:02.50.\n",
               untimed, s->path);
    s->scene.track = ass_read_memory(s->library, script, strlen(script), NULL);
    av_free(script);
    return 0;
}

static int read_track(SubtitleFilter *s)
{
    int status = 0;
    s->is_ass = true;
    if (s->gpu.filter.as_stock)
        s->scene.track = ass_read_file(s->library, s->path, NULL);
    else
        status = read_as_saved(s);
    if (status >= 0 && !s->scene.track)
        return FILTER_ERROR(s, "'%s' is not an ASS or SSA script: draw other formats with subtitles_cuvf.", s->path);
    return status;
}

static const SubtitleReader reader = {read_track};

const GpuFilterType ass_filter = {
    SUBTITLE_FILTER("ass_cuvf", "Draw ASS subtitles on CUDA frames.", options, reader),
    .init = init,
};

static int adapt(Swap *swap)
{
    return swap_check_file(swap, "filename");
}

const Twin ass_twin = {"ass", &ass_filter.type, FOLLOWS_SIZE | NEEDS_USUAL_CHROMA, adapt, read_tags_to_draw};
