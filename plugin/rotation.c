/* Links carry the matrix only from FFmpeg 8.0, and the ffmpeg tool often keeps it off them. So the files that the tool
 * opens are noted, and found again by the names that it gives its sources. */
#include "rotation.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/auxv.h>

#include <libavformat/avformat.h>
#include <libavutil/avstring.h>

#include "descriptor.h"
#include "stock.h"
#include "tool.h"

#define MAX_FILES 1024
#define FRAMES_SHOW_MATRIX (LIBAVFILTER_VERSION_MAJOR >= 9)

/* The tool opens them one after another, and closes none while a graph exists. */
static const AVFormatContext *files[MAX_FILES];
static atomic_int file_count;

/* FFmpeg's libraries open files too. In a static program their calls cannot be told from the tool's, so none counts. */
static bool is_in_tool(const void *address)
{
    Dl_info caller;
    Dl_info program;
    Dl_info self;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the entry point is given as a number
    return running_in_tool() && dladdr((void *)getauxval(AT_ENTRY), &program) && dladdr(address, &caller) &&
           dladdr(files, &self) && caller.dli_fbase == program.dli_fbase && self.dli_fbase != program.dli_fbase;
}

INTERPOSED int avformat_open_input(AVFormatContext **ps, const char *url, const AVInputFormat *fmt,
                                   AVDictionary **options)
{
    __typeof__(avformat_open_input) *original;
    *(void **)&original = stock_function("avformat_open_input");
    const int status = original ? original(ps, url, fmt, options) : AVERROR(ENOSYS);
    if (status >= 0 && is_in_tool(__builtin_return_address(0)) && file_count < MAX_FILES) {
        files[file_count] = *ps;
        file_count++;
    }
    return status;
}

static const AVStream *stream_behind(const AVFilterContext *source)
{
    static const char marker[] = " input from stream ";
    const char *numbers = source->name ? strstr(source->name, marker) : NULL;
    if (!numbers)
        return NULL;
    char *end;
    const unsigned long file = strtoul(numbers + strlen(marker), &end, 10);
    if (*end != ':' || file >= (unsigned long)file_count)
        return NULL;
    const unsigned long index = strtoul(end + 1, &end, 10);
    return !*end && index < files[file]->nb_streams ? files[file]->streams[index] : NULL;
}

static void take_matrix(KnownRotation *known, const uint8_t *data, size_t size)
{
    if (size >= sizeof(known->matrix))
        memcpy(known->matrix, data, sizeof(known->matrix));
}

static void read_stream(KnownRotation *known, const AVStream *stream)
{
#if LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 15, 100)
    const AVPacketSideData *entries = stream->codecpar->coded_side_data;
    const int count = stream->codecpar->nb_coded_side_data;
#else
    const AVPacketSideData *entries = stream->side_data;
    const int count = stream->nb_side_data;
#endif
    for (int i = 0; i < count; i++) {
        if (entries[i].type == AV_PKT_DATA_DISPLAYMATRIX)
            take_matrix(known, entries[i].data, entries[i].size);
    }
}

static void read_link(KnownRotation *known, const AVFilterLink *link)
{
#if HAS_LINK_SIDE_DATA
    const AVFrameSideData *entry =
        av_frame_side_data_get(link->side_data, link->nb_side_data, AV_FRAME_DATA_DISPLAYMATRIX);
    if (entry)
        take_matrix(known, entry->data, entry->size);
#else
    (void)known, (void)link;
#endif
}

/* Only the filters that the tool adds itself have such plain names. */
static bool turns_upright(const AVFilterContext *context, const Filter *like)
{
    const Filter *ours = our_filter(context);
    return (ours && ours->type == like->type) ||
           (running_in_tool() && context->name && av_match_name(context->name, "transpose,hflip,vflip,rotate"));
}

KnownRotation filter_input_rotation(const Filter *filter)
{
    KnownRotation known = {0};
    const AVFilterLink *input = ((const AVFilterContext *)filter->log)->inputs[0];
    const AVFilterContext *source = input->src;
    for (unsigned steps = source->graph->nb_filters; source->nb_inputs && steps; steps--) {
        known.applied |= turns_upright(source, filter);
        source = source->inputs[0]->src;
    }
    const AVStream *stream = stream_behind(source);
    if (stream)
        read_stream(&known, stream);
    read_link(&known, input);
    known.may_be_hidden = !stream && !FRAMES_SHOW_MATRIX;
    /* Before 7.1 the tool copies the tag straight from the input stream. */
    known.output_keeps_matrix = stream && avfilter_version() < AV_VERSION_INT(10, 4, 0) && tool_turns_off("autorotate");
    return known;
}
