/* lut_cuvf, lutrgb_cuvf, lutyuv_cuvf, negate_cuvf and colormatrix_cuvf. */
#include <math.h>

#include "tests/auto/twin_cases.h"
#include "tests/support/example.h"
#include "tests/support/grading.h"

EXAMPLES({"lut_cuvf", "c0=negval:c3=val/2"}, {"lutrgb_cuvf", "g=negval"}, {"lutyuv_cuvf", "u=val"},
         {"negate_cuvf", "negate_alpha=1"}, {"colormatrix_cuvf", "bt601:bt2020"})

#define DRAWN_LUT(name)                                                                                            \
    {name ".c0", "negval|val*0.8+10|gammaval(1.3)"}, {name ".c1", "(val+maxval)/2|val"},                           \
        {name ".c2", "gammaval709(1.1)|val+w/40"}, {name ".c3", "val/2|negval"}, {name ".y", ""}, {name ".u", ""}, \
        {name ".v", ""}, {name ".r", ""}, {name ".g", ""}, {name ".b", ""},                                        \
    {                                                                                                              \
        name ".a", ""                                                                                              \
    }

DRAWN_VALUES(DRAWN_LUT("lut"), DRAWN_LUT("lutrgb"), DRAWN_LUT("lutyuv"),
             {"negate.components", "y|y+u+v|r+b|a|y+u+v+r+g+b"}, {"!colormatrix.dst", "bt709|bt601|bt2020"},
             {"!colormatrix.src", "fcc|smpte240m|bt470bg|bt709|-1"})

/* The second lot keep the size that they were set up with, and write past a frame that has shrunk. */
TWIN_FACTS({"lut,lutrgb,lutyuv,negate", .is_exact = true},
           {"colorlevels,colormatrix,negate,noise,vignette", .before = "crop=min(iw\\,48):min(ih\\,32)"})

static int scrambled(int component, int code, int highest)
{
    const int results[] = {code > 100 ? highest : 3, code * 37 % 251, code / 16 * 16, code % 2 * 200};
    return results[component];
}

#define SCRAMBLE "'if(gt(val,100),1e6,3)':'mod(val*37,251)':'floor(val/16)*16':'mod(val,2)*200'"

static AVFrame *scrambled_frame(const AVFrame *in)
{
    AVFrame *out = copy_frame(in);
    for (int c = 0; c < component_count(in); c++) {
        EACH_SAMPLE(in, c, x, y)
            set_sample(out, c, x, y, scrambled(c, sample(in, c, x, y), (1 << frame_depth(in)) - 1));
    }
    return out;
}

TEST(tables_are_exact_on_stored_codes)
{
    for (int i = 0; native_format(i); i++) {
        trying("%s", native_format(i));
        AVFrame *in = noise_frame(native_format(i), 67, 13, i);
        const char *own = frame_is_rgb(in) ? "lutrgb_cuvf=" SCRAMBLE : "lutyuv_cuvf=" SCRAMBLE;
        CHECK_FRAMES(filtered(i % 2 ? own : "lut_cuvf=" SCRAMBLE, to_gpu(in)), scrambled_frame(in), 0);
    }
}

TEST(codes_have_the_depth_from_before_the_upload)
{
    AVFrame *in = noise_frame("yuv444p10le", 37, 11, 1);
    CHECK_FRAMES(filtered("lutyuv_cuvf=" SCRAMBLE ",hwdownload_cuvf=format=yuv444p10le", in), scrambled_frame(in), 0);
}

TEST(the_range_follows_the_tag)
{
    const char *filter = "lutyuv_cuvf=minval:maxval:'gammaval(2)'";
    AVFrame *in = flat_frame("p010", 8, 8, 500, 500, 512);
    CHECK_FRAMES(filtered(filter, in), flat_frame("p010", 8, 8, 64, 960, 64 + 896 / 4), 0);
    in->color_range = AVCOL_RANGE_JPEG;
    CHECK_FRAMES(filtered(filter, in), flat_frame("p010", 8, 8, 0, 1023, 512 * 512 / 1023), 0);
}

static void negated(const void *which, double rgb[3])
{
    for (int i = 0; i < 3; i++)
        rgb[i] = ((const bool *)which)[i] ? 1 - rgb[i] : rgb[i];
}

TEST(tables_of_the_other_kind_convert)
{
    check_grade("lutrgb_cuvf=r=negval", negated, (const bool[]){true, false, false});
    const AVFrame *grey = filtered("lutyuv_cuvf=y=126:u=128:v=128", noise_frame("bgr0", 8, 8, 1));
    CHECK_FRAMES(grey, flat_frame("bgr0", 8, 8, 128, 128, 128), 0);
}

TEST(negatives_swap_black_and_white)
{
    check_grade("negate_cuvf=r+b", negated, (const bool[]){true, false, true});
    for (int i = 0; native_format(i); i++) {
        trying("%s", native_format(i));
        AVFrame *in = noise_frame(native_format(i), 37, 11, i);
        CHECK_FRAMES(filtered("negate_cuvf", to_gpu(in)),
                     reference_pass(in, in, "bicubic", false, negated, (const bool[]){true, true, true}), 0);
    }
    const AVFrame *out = filtered("negate_cuvf=y:negate_alpha=1", flat_frame("yuva420p", 8, 8, 16, 90, 70));
    CHECK(sample(out, 0, 0, 0) == 235 && sample(out, 1, 0, 0) == 90 && sample(out, 3, 0, 0) == 0);
}

TEST(matrices_are_converted_and_tagged)
{
    AVFrame *in = tag_sdr(scene_frame("nv12", 67, 35, 1), AVCOL_SPC_BT709, AVCOL_RANGE_MPEG);
    const AVFrame *like = tag_sdr(copy_frame(in), AVCOL_SPC_BT2020_NCL, AVCOL_RANGE_MPEG);
    const AVFrame *out = filtered("colormatrix_cuvf=dst=bt2020", to_gpu(in));
    CHECK_EQUAL(out->colorspace, AVCOL_SPC_BT2020_NCL);
    CHECK_FRAMES(out, reference_pass(in, like, "bicubic", false, NULL, NULL), 1);
    out = filtered("colormatrix_cuvf=fcc:bt2020", to_gpu(in));
    in->colorspace = AVCOL_SPC_FCC;
    CHECK_FRAMES(out, reference_pass(in, like, "bicubic", false, NULL, NULL), 1);
}

TEST(the_twins_agree_on_footage)
{
    static const char *const formats[] = {"yuv420p", "yuvj422p", "yuva420p", "yuv420p10le", "rgba", "gbrp10le", "gray"};
    EACH(format, formats) {
        check_twin("lut=" SCRAMBLE, *format, 0);
        check_twin("lut='gammaval(0.6)':negval:'9000/(val-128)'", *format, 0);
        check_twin("negate=negate_alpha=1", *format, 0);
    }
    check_twin("lutrgb=g='gammaval709(2)'", "rgb48le", 0);
    check_twin("lutyuv=y=16+(val-16)*0.5+20:u=128+(val-128)*0.12", "yuv420p", 0);
    check_twin("colormatrix=bt601:bt709", "yuv420p", 1);
    check_twin("colormatrix=bt2020:smpte240m", "yuv444p", 1);
}

TEST(a_command_replaces_the_table)
{
    AVFrame *in = flat_frame("nv12", 8, 8, 100, 128, 128);
    Graph *graph = opened_graph("lutyuv_cuvf=y=50", &in);
    CHECK_EQUAL(sample(next_output(graph, in), 0, 0, 0), 50);
    for (int code = 60; code < 64; code++)
        CHECK_EQUAL(sample(after_command(graph, "y", text("%d", code), in), 0, 0, 0), code);
}

TEST(bad_options_name_the_place)
{
    AVFrame *in = new_frame("nv12", 16, 16);
    CHECK_REFUSED("lutyuv_cuvf=u=x", in, "u='x'");
    CHECK_REFUSED("lutrgb_cuvf=b=sqrt(100-val)", in, "b='sqrt(100-val)' is not a number where val is 101");
    CHECK_REFUSED(text("lut_cuvf=%09000d", 1), in, "c0 is longer than 8192");
    CHECK_REFUSED("negate_cuvf=a", in, "no alpha");
    CHECK_REFUSED("colormatrix_cuvf=bt709", in, "dst=");
}
