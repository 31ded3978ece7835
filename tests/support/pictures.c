#include "pictures.h"

#include <glob.h>

#include <libavutil/imgutils.h>
#include <libavutil/lfg.h>

#include "plugin/frames.h"

static void free_frame(void *frame)
{
    av_frame_free((AVFrame **)&frame);
}

AVFrame *keep_frame(AVFrame *frame)
{
    CHECK(frame);
    at_test_end(free_frame, frame);
    return frame;
}

static const AVPixFmtDescriptor *descriptor_of(const AVFrame *frame)
{
    CHECK(!frame->hw_frames_ctx);
    return av_pix_fmt_desc_get(frame->format);
}

AVFrame *new_frame(const char *format, int width, int height)
{
    AVFrame *frame = keep_frame(av_frame_alloc());
    frame->format = av_get_pix_fmt(format);
    frame->width = width;
    frame->height = height;
    frame->pts = 0;
    frame->sample_aspect_ratio = (AVRational){1, 1};
    CHECK_OK(av_frame_get_buffer(frame, 0));
    memset(frame->buf[0]->data, 0, frame->buf[0]->size);
    return frame;
}

AVFrame *copy_frame(const AVFrame *frame)
{
    AVFrame *copy = new_frame(descriptor_of(frame)->name, frame->width, frame->height);
    CHECK_OK(av_frame_copy(copy, frame));
    CHECK_OK(av_frame_copy_props(copy, frame));
    return copy;
}

int component_count(const AVFrame *frame)
{
    return descriptor_of(frame)->nb_components;
}

int component_width(const AVFrame *frame, int component)
{
    return component % 3 ? AV_CEIL_RSHIFT(frame->width, descriptor_of(frame)->log2_chroma_w) : frame->width;
}

int component_height(const AVFrame *frame, int component)
{
    return component % 3 ? AV_CEIL_RSHIFT(frame->height, descriptor_of(frame)->log2_chroma_h) : frame->height;
}

int frame_depth(const AVFrame *frame)
{
    return descriptor_of(frame)->comp[0].depth;
}

bool frame_is_rgb(const AVFrame *frame)
{
    return descriptor_of(frame)->flags & AV_PIX_FMT_FLAG_RGB;
}

int sample(const AVFrame *frame, int component, int x, int y)
{
    uint16_t value;
    av_read_image_line(&value, (const uint8_t **)frame->data, frame->linesize, descriptor_of(frame), x, y, component, 1,
                       0);
    return value;
}

/* av_write_image_line() only sets bits, and reaches past the last sample of some formats. */
void set_sample(AVFrame *frame, int component, int x, int y, int value)
{
    const AVComponentDescriptor *place = &descriptor_of(frame)->comp[component];
    uint8_t *bytes = frame->data[place->plane] + (ptrdiff_t)y * frame->linesize[place->plane] +
                     (ptrdiff_t)x * place->step + place->offset;
    value = av_clip_uintp2(value, place->depth) << place->shift;
    bytes[0] = value & 0xFF;
    if (place->depth > 8)
        bytes[1] = value >> 8;
}

AVFrame *flat_frame(const char *format, int width, int height, int first, int second, int third)
{
    AVFrame *frame = new_frame(format, width, height);
    const int values[] = {first, second, third, UINT16_MAX};
    for (int c = 0; c < component_count(frame); c++) {
        EACH_SAMPLE(frame, c, x, y)
            set_sample(frame, c, x, y, values[c & 3]);
    }
    return frame;
}

AVFrame *noise_frame(const char *format, int width, int height, unsigned seed)
{
    AVFrame *frame = new_frame(format, width, height);
    AVLFG random;
    av_lfg_init(&random, seed);
    for (int c = 0; c < component_count(frame); c++) {
        EACH_SAMPLE(frame, c, x, y)
            set_sample(frame, c, x, y, (int)(av_lfg_get(&random) >> (32 - frame_depth(frame))));
    }
    return frame;
}

AVFrame *scene_frame(const char *format, int width, int height, unsigned seed)
{
    AVFrame *frame = new_frame(format, width, height);
    AVLFG random;
    av_lfg_init(&random, seed);
    for (int c = 0; c < component_count(frame); c++) {
        const double swing = c % 3 && !frame_is_rgb(frame) ? 16 : 64;
        EACH_SAMPLE(frame, c, x, y) {
            const double wave = sin(x * 0.11 + c + seed) * cos(y * 0.07 + 2 * c);
            const double edge = (x / 13 + y / 9 + c) % 3 - 1;
            const double level = 128 + swing * (0.7 * wave + 0.3 * edge) + av_lfg_get(&random) % 64 / 16.0 - 2;
            set_sample(frame, c, x, y, (int)ldexp(level, frame_depth(frame) - 8));
        }
    }
    return frame;
}

static void close_pipe(void *pipe)
{
    pclose(pipe);
}

static FILE *output_of(const char *command)
{
    FILE *pipe = popen(command, "r"); // NOLINT(cert-env33-c)
    CHECK(pipe);
    at_test_end(close_pipe, pipe);
    return pipe;
}

static const char *probe(const char *path, const char *entry)
{
    char *line = scratch(64);
    CHECK(
        fgets(line, 64,
              output_of(text("ffprobe -v quiet -select_streams v:0 -show_entries stream=%s -of default=nw=1:nk=1 '%s'",
                             entry, path))));
    line[strcspn(line, "\n")] = '\0';
    return line;
}

AVFrame *clip_frame(const char *path, const char *format, int index)
{
    char *rest;
    const int width = (int)strtol(probe(path, "width"), &rest, 10);
    const int height = (int)strtol(probe(path, "height"), &rest, 10);
    AVFrame *frame = new_frame(format, width, height);
    const int size = av_image_get_buffer_size(frame->format, width, height, 1);
    uint8_t *bytes = scratch(size);
    FILE *decoder = output_of(text("ffmpeg -nostdin -v quiet -noautorotate -i '%s' -vf 'trim=start_frame=%d,setpts=0' "
                                   "-frames:v 1 -pix_fmt %s -f rawvideo -",
                                   path, index, format));
    CHECK_EQUAL(fread(bytes, 1, size, decoder), size);

    uint8_t *planes[4];
    int pitches[4];
    av_image_fill_arrays(planes, pitches, bytes, frame->format, width, height, 1);
    av_image_copy(frame->data, frame->linesize, (const uint8_t **)planes, pitches, frame->format, width, height);
    const int transfer = av_color_transfer_from_name(probe(path, "color_transfer"));
    if (transfer == AVCOL_TRC_SMPTE2084 || transfer == AVCOL_TRC_ARIB_STD_B67)
        tag_hdr(frame, transfer);
    return frame;
}

const char *footage(int index)
{
    const char *folder = getenv("CUVF_TEST_FOOTAGE");
    glob_t found;
    CHECK(!glob(text("%s/*.[mM][pkO][4vV]", folder ? folder : source_path("samples/clips")), 0, NULL, &found));
    const char *path = (size_t)index < found.gl_pathc ? text("%s", found.gl_pathv[index]) : NULL;
    globfree(&found);
    return path;
}

AVFrame *tag_sdr(AVFrame *frame, enum AVColorSpace matrix, enum AVColorRange range)
{
    frame->colorspace = matrix;
    frame->color_range = range;
    return frame;
}

AVFrame *tag_hdr(AVFrame *frame, enum AVColorTransferCharacteristic transfer)
{
    frame->color_trc = transfer;
    frame->color_primaries = AVCOL_PRI_BT2020;
    return frame_is_rgb(frame) ? frame : tag_sdr(frame, AVCOL_SPC_BT2020_NCL, AVCOL_RANGE_MPEG);
}

void mark_interlaced(AVFrame *frame)
{
    frame_set_fields(frame, true, frame_is_top_first(frame));
}

static const uint16_t *read_row(const AVFrame *frame, int component, int y, uint16_t *row)
{
    av_read_image_line(row, (const uint8_t **)frame->data, frame->linesize, descriptor_of(frame), 0, y, component,
                       component_width(frame, component), 0);
    return row;
}

static double psnr(double squares, double count, int depth)
{
    return 10 * log10(pow((1 << depth) - 1, 2) * count / squares);
}

Difference difference(const AVFrame *a, const AVFrame *b)
{
    CHECK_EQUAL(component_count(a), component_count(b));
    CHECK_EQUAL(frame_depth(a), frame_depth(b));
    uint16_t *rows = scratch(2 * sizeof(*rows) * a->width);
    Difference result = {0};
    double squares = 0;
    double count = 0;
    for (int c = 0; c < component_count(a); c++) {
        const int width = component_width(a, c);
        CHECK_EQUAL(width, component_width(b, c));
        CHECK_EQUAL(component_height(a, c), component_height(b, c));
        for (int y = 0; y < component_height(a, c); y++) {
            const uint16_t *first = read_row(a, c, y, rows);
            const uint16_t *second = read_row(b, c, y, rows + width);
            for (int x = 0; x < width; x++) {
                const int error = abs(first[x] - second[x]);
                if (error > result.largest)
                    result = (Difference){error, c, x, y, result.share_within_one, result.luma_psnr};
                result.share_within_one += error <= 1;
                squares += (double)error * error;
            }
            count += width;
        }
        if (c == 0)
            result.luma_psnr = psnr(squares, count, frame_depth(a));
    }
    result.share_within_one /= count;
    result.psnr = psnr(squares, count, frame_depth(a));
    return result;
}

void check_frames_at(const char *file, int line, const AVFrame *actual, const AVFrame *expected, int tolerance)
{
    const Difference d = difference(actual, expected);
    if (d.largest > tolerance)
        fail_at(file, line, "component %d at (%d, %d) is %d, not %d within %d", d.component, d.x, d.y,
                sample(actual, d.component, d.x, d.y), sample(expected, d.component, d.x, d.y), tolerance);
}

double component_mean(const AVFrame *frame, int component)
{
    double sum = 0;
    EACH_SAMPLE(frame, component, x, y)
        sum += sample(frame, component, x, y);
    return sum / component_width(frame, component) / component_height(frame, component);
}

uint32_t frame_checksum(const AVFrame *frame)
{
    uint16_t *row = scratch(sizeof(*row) * frame->width);
    uint32_t hash = 2166136261U;
    for (int c = 0; c < component_count(frame); c++) {
        for (int y = 0; y < component_height(frame, c); y++) {
            read_row(frame, c, y, row);
            for (int x = component_width(frame, c); x--;)
                hash = (hash ^ row[x]) * 16777619U;
        }
    }
    return hash;
}
