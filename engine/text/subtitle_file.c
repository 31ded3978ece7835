#include "subtitle_file.h"

#include <string.h>

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/avstring.h>

#include "video/byte_order_mark.h"

#define MILLISECONDS ((AVRational){1, 1000})

typedef struct Reading {
    const Filter *filter;
    const SubtitleSource *source;
    ASS_Track *track;
    AVFormatContext *file;
    AVStream *stream;
    AVCodecContext *decoder;
    const char *encoding;
} Reading;

/* Returns how many bytes it has read, which from a pipe is none. */
static size_t peek_at_start(AVIOContext *file, uint8_t start[TEXT_START_BYTES])
{
    if (!file || !file->seekable)
        return 0;
    const int64_t position = avio_tell(file);
    const int size = avio_seek(file, 0, SEEK_SET) == 0 ? avio_read(file, start, TEXT_START_BYTES) : 0;
    avio_seek(file, position, SEEK_SET);
    return FFMAX(size, 0);
}

/* A demuxer that was chosen by the file's name finds no cues in UTF-16 that has no mark. With a mark, the demuxers hand
 * out UTF-8, which must not be converted again. */
static int choose_encoding(Reading *reading)
{
    uint8_t start[TEXT_START_BYTES];
    const size_t size = peek_at_start(reading->file->pb, start);
    if (is_unmarked_utf16(start, size) && !reading->filter->as_stock)
        return FILTER_ERROR(reading->filter, "'%s' is UTF-16 with no byte order mark: save it as UTF-8.",
                            reading->source->path);
    if (!byte_order_mark(start, size).length)
        reading->encoding = reading->source->encoding;
    return 0;
}

static int open_file(Reading *reading)
{
    const char *path = reading->source->path;
    int status = avformat_open_input(&reading->file, path, NULL, NULL);
    if (status >= 0 && reading->file->ctx_flags & AVFMTCTX_NOHEADER)
        status = avformat_find_stream_info(reading->file, NULL);
    if (status == AVERROR_INVALIDDATA || status == AVERROR_EOF)
        return FILTER_ERROR(reading->filter,
                            "'%s' is empty, or is not subtitles or media that FFmpeg knows. If it is UTF-16 with no "
                            "byte order mark, save it as UTF-8.",
                            path);
    if (status == AVERROR_PROTOCOL_NOT_FOUND)
        return FILTER_ERROR(reading->filter,
                            "FFmpeg takes '%.*s:' for a protocol, and has none of that name. For a file, write ./%s.",
                            (int)strcspn(path, ":"), path, path);
    if (status < 0)
        return FILTER_ERROR(reading->filter, "Cannot read the subtitle file '%s': %s.", path, av_err2str(status));
    return 0;
}

static int choose_stream(Reading *reading)
{
    const SubtitleSource *source = reading->source;
    const int best = av_find_best_stream(reading->file, AVMEDIA_TYPE_SUBTITLE, -1, -1, NULL, 0);
    int count = 0;
    for (int i = 0; i < (int)reading->file->nb_streams; i++) {
        AVStream *stream = reading->file->streams[i];
        const bool is_subtitles = stream->codecpar->codec_type == AVMEDIA_TYPE_SUBTITLE;
        if (is_subtitles && (source->stream_index < 0 ? i == best : count == source->stream_index))
            reading->stream = stream;
        else
            stream->discard = AVDISCARD_ALL;
        count += is_subtitles;
    }
    if (!count)
        return FILTER_ERROR(reading->filter, "'%s' has no subtitle stream.", source->path);
    if (!reading->stream)
        return FILTER_ERROR(reading->filter, "'%s' has no subtitle stream %d: stream_index goes from 0 to %d.",
                            source->path, source->stream_index, count - 1);
    return 0;
}

static bool is_font(const AVStream *stream, const char *name)
{
    const AVDictionaryEntry *type = av_dict_get(stream->metadata, "mimetype", NULL, 0);
    return stream->codecpar->codec_type == AVMEDIA_TYPE_ATTACHMENT && stream->codecpar->extradata_size &&
           (av_match_ext(name, "ttf,otf,ttc,otc,woff,woff2") ||
            (type && (av_stristr(type->value, "font") || av_stristr(type->value, "opentype"))));
}

static void add_attached_fonts(const Reading *reading)
{
    for (unsigned i = 0; i < reading->file->nb_streams; i++) {
        const AVStream *stream = reading->file->streams[i];
        const AVDictionaryEntry *entry = av_dict_get(stream->metadata, "filename", NULL, 0);
        char *name = entry ? entry->value : "attachment";
        if (is_font(stream, name))
            ass_add_font(reading->track->library, name, (char *)stream->codecpar->extradata,
                         stream->codecpar->extradata_size);
    }
}

static int open_decoder(Reading *reading)
{
    const AVCodecParameters *parameters = reading->stream->codecpar;
    const char *path = reading->source->path, *name = avcodec_get_name(parameters->codec_id);
    const AVCodecDescriptor *descriptor = avcodec_descriptor_get(parameters->codec_id);
    const AVCodec *codec = avcodec_find_decoder(parameters->codec_id);
    if (descriptor && descriptor->props & AV_CODEC_PROP_BITMAP_SUB)
        return FILTER_ERROR(reading->filter, "The subtitles in '%s' are pictures (%s): draw them with overlay_cuvf.",
                            path, name);
    if (!codec)
        return FILTER_ERROR(reading->filter, "This FFmpeg cannot decode the %s subtitles in '%s'.", name, path);

    AVCodecContext *decoder = reading->decoder = avcodec_alloc_context3(codec);
    if (!decoder || avcodec_parameters_to_context(decoder, parameters) < 0 ||
        (reading->encoding && !(decoder->sub_charenc = av_strdup(reading->encoding))))
        return AVERROR(ENOMEM);
    decoder->pkt_timebase = reading->stream->time_base;
    /* Its complaints name options of the ffmpeg tool, not ours. */
    decoder->log_level_offset = AV_LOG_VERBOSE - AV_LOG_ERROR;
    const int status = avcodec_open2(decoder, codec, NULL);
    if (status < 0 && reading->encoding)
        return FILTER_ERROR(reading->filter, "Cannot convert from charenc=%s: 'iconv -l' lists the encodings.",
                            reading->encoding);
    if (status < 0)
        return FILTER_ERROR(reading->filter, "Cannot decode the %s subtitles in '%s': %s.", name, path,
                            av_err2str(status));
    ass_process_codec_private(reading->track, decoder->subtitle_header ? (char *)decoder->subtitle_header : "",
                              decoder->subtitle_header_size);
    return 0;
}

static int refuse_packet(const Reading *reading, const AVPacket *packet)
{
    const int64_t seconds = (int64_t)((double)packet->pts * av_q2d(reading->stream->time_base));
    return FILTER_ERROR(reading->filter,
                        "The subtitle at %d:%02d:%02d in '%s' is damaged or not %s: set charenc to the file's "
                        "encoding, such as CP1252.",
                        (int)(seconds / 3600), (int)(seconds / 60 % 60), (int)(seconds % 60), reading->source->path,
                        reading->encoding ? reading->encoding : "UTF-8");
}

static int add_events(const Reading *reading, AVPacket *packet)
{
    AVSubtitle subtitle = {0};
    int decoded;
    const int status = avcodec_decode_subtitle2(reading->decoder, &subtitle, &decoded, packet);
    for (unsigned i = 0; status >= 0 && decoded && i < subtitle.num_rects; i++) {
        char *event = subtitle.rects[i]->ass;
        if (event && subtitle.pts != AV_NOPTS_VALUE)
            ass_process_chunk(reading->track, event, (int)strlen(event),
                              av_rescale_q(subtitle.pts, AV_TIME_BASE_Q, MILLISECONDS), subtitle.end_display_time);
    }
    avsubtitle_free(&subtitle);
    /* The stock filter has read the file too, and has said that it leaves such a cue out. */
    if (status >= 0 || status == AVERROR(ENOMEM) || reading->filter->as_stock)
        return status == AVERROR(ENOMEM) ? status : 0;
    return refuse_packet(reading, packet);
}

static int read_events(const Reading *reading)
{
    AVPacket *packet = av_packet_alloc();
    int status = packet ? 0 : AVERROR(ENOMEM), read_status = 0;
    while (status >= 0 && (read_status = av_read_frame(reading->file, packet)) >= 0) {
        if (packet->stream_index == reading->stream->index)
            status = add_events(reading, packet);
        av_packet_unref(packet);
    }
    av_packet_free(&packet);
    const char *path = reading->source->path;
    if (status >= 0 && read_status != AVERROR_EOF)
        return FILTER_ERROR(reading->filter, "Cannot read '%s' to its end: %s.", path, av_err2str(read_status));
    return status;
}

int read_subtitles(const Filter *filter, const SubtitleSource *source, ASS_Track *track, bool *is_ass)
{
    Reading reading = {.filter = filter, .source = source, .track = track};
    int status = open_file(&reading);
    if (status >= 0 && (status = choose_encoding(&reading)) >= 0 && (status = choose_stream(&reading)) >= 0) {
        *is_ass = reading.stream->codecpar->codec_id == AV_CODEC_ID_ASS;
        add_attached_fonts(&reading);
        if ((status = open_decoder(&reading)) >= 0)
            status = read_events(&reading);
    }
    avcodec_free_context(&reading.decoder);
    avformat_close_input(&reading.file);
    return status;
}
