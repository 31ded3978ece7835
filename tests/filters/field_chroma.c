/* Filters that resample chroma down the picture keep the fields of an interlaced frame apart. */
#include "plugin/frames.h"
#include "tests/support/footage.h"

/* Each field is of one colour, so any other colour in the output is a mixture. */
static AVFrame *field_colour(const char *format, int field)
{
    const int scale = 1 << (frame_depth(new_frame(format, 2, 2)) - 8);
    AVFrame *frame = flat_frame(format, 32, 24, 120 * scale, (field ? 96 : 160) * scale, (field ? 170 : 90) * scale);
    return tag_sdr(frame, AVCOL_SPC_BT709, AVCOL_RANGE_MPEG);
}

static AVFrame *through(const char *description, AVFrame *frame)
{
    return filtered_from(description, (AVFrame *[]){frame, frame});
}

static int largest_mixture(const char *description, const char *format, bool is_flagged)
{
    trying("%s on %s", description, format);
    AVFrame *fields[] = {field_colour(format, 0), field_colour(format, 1)};
    AVFrame *frame = woven_frame(fields[0], fields[1], true);
    frame_set_fields(frame, is_flagged, true);
    const AVFrame *expected = woven_frame(through(description, fields[0]), through(description, fields[1]), true);
    return difference(through(description, frame), expected).largest;
}

static const struct {
    const char *description, *format;
} resampling[] = {
    {"colorspace_cuvf=bt2020", "yuv420p"},
    {"colorspace_cuvf=space=bt470bg", "yuv420p"},
    {"colorspace_cuvf=bt709:format=yuv444p", "yuv420p"},
    {"colorspace_cuvf=bt709:format=nv12", "yuv444p"},
    {"setparams=color_trc=smpte2084:color_primaries=bt2020,tonemap_cuvf", "yuv420p10"},
    {"hflip_cuvf,colorspace_cuvf=bt2020,eq_cuvf=contrast=1.2", "yuv420p"},
    {"hwdownload_cuvf=yuv422p", "yuv420p"},
    {"scale_cuvf=format=yuv444p:interl=-1", "yuv420p"},
    {"scale_cuvf=format=nv12:interl=-1[main];[main][in]overlay_cuvf", "yuv444p"},
    {"scale_cuvf=format=nv12:interl=-1[left];[left][in]hstack_cuvf", "yuv444p"},
};

TEST(fields_stay_apart)
{
    EACH(each, resampling)
        CHECK_AT_MOST(largest_mixture(each->description, each->format, true), 1);
}

TEST(progressive_frames_are_resampled_whole)
{
    EACH(each, resampling)
        CHECK(largest_mixture(each->description, each->format, false) > 1);
}

TEST(scale_goes_by_its_option)
{
    CHECK(largest_mixture("scale_cuvf=format=yuv444p", "yuv420p", true) > 1);
    CHECK_AT_MOST(largest_mixture("scale_cuvf=format=yuv444p:interl=1", "yuv420p", false), 1);
}
