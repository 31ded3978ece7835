/* The grading filters in one pass with each other and their neighbours, and each kernel against the other. */
#include "tests/support/fusion.h"
#include "tests/support/grading.h"

static AVFrame *fused(const char *chain, AVFrame *in, bool is_fused)
{
    return to_host(run_fused(chain, in, 1, is_fused)->at[0]);
}

static long launches_of(const char *chain, AVFrame *in)
{
    const long before = emulator_count("cuLaunchKernel");
    run_fused(chain, in, 1, true);
    return emulator_count("cuLaunchKernel") - before;
}

#define THROUGH_RGB "colorbalance_cuvf=rs=0.1,curves_cuvf=vintage,colortemperature_cuvf=5000:pl=1,vibrance_cuvf=0.3"
#define ON_CODES "lutyuv_cuvf=y=negval:a=val/2,noise_cuvf=alls=9:c1f=a,vignette_cuvf=dither=0,eq_cuvf=gamma=1.2"

TEST(chains_are_one_launch)
{
    AVFrame *in = to_gpu(tag_hdr(scene_frame("p010", 64, 32, 1), AVCOL_TRC_SMPTE2084));
    CHECK_EQUAL(launches_of(THROUGH_RGB, in), 1);
    CHECK_EQUAL(launches_of("crop_cuvf=32:16," ON_CODES ",pad_cuvf=64:32", in), 1);
    CHECK_EQUAL(launches_of("tonemap_cuvf,colorlevels_cuvf=0.1,hue_cuvf=20,negate_cuvf,noise_cuvf=alls=5", in), 1);
}

/* At 16 bits and without subsampling, a frame between two filters loses next to nothing. */
TEST(fusion_changes_only_the_rounding)
{
    static const char *const chains[] = {
        THROUGH_RGB,
        ON_CODES,
        "noise_cuvf=alls=30,colorchannelmixer_cuvf=rg=0.3,vignette_cuvf,negate_cuvf",
        "scale_cuvf=40:20,vignette_cuvf,noise_cuvf=alls=9,pad_cuvf=80:40:32:6",
        "hflip_cuvf,crop_cuvf=50:20:3:3,noise_cuvf=alls=9,vignette_cuvf,crop_cuvf=20:10,vflip_cuvf",
        "colorbalance_cuvf=gm=0.2,tonemap_cuvf=peak_detect=1:format=yuv444p16,vibrance_cuvf=0.2"};
    AVFrame *in = to_gpu(tag_hdr(scene_frame("yuv444p16", 67, 35, 1), AVCOL_TRC_SMPTE2084));
    EACH(chain, chains) {
        trying("%s", *chain);
        CHECK_AT_MOST(80, difference(fused(*chain, in, true), fused(*chain, in, false)).psnr);
    }
}

TEST(alpha_is_changed_in_order_and_clipped_between)
{
    static const char *const chains[] = {
        "colorchannelmixer_cuvf=aa=2,colorchannelmixer_cuvf=aa=0.4,negate_cuvf=a",
        "negate_cuvf=a,lut_cuvf=val:val:val:'mod(val*7,256)',colorlevels_cuvf=aomin=0.2,noise_cuvf=c3s=20",
        "negate_cuvf=a,colorchannelmixer_cuvf=0:0:0:1:0:0:0:1:0:0:0:1,colorchannelmixer_cuvf=aa=0.4",
        "colorchannelmixer_cuvf=0:0:0:1:0:0:0:1:0:0:0:1",
        "scale_cuvf=20:8,colorchannelmixer_cuvf=0:0:0:1:0:0:0:1:0:0:0:1"};
    static const char *const formats[][2] = {{"rgba", "rgb0"}, {"yuva420p", "yuv420p"}};
    EACH(format, formats) {
        AVFrame *in = noise_frame((*format)[0], 37, 11, 1);
        EACH(chain, chains) {
            trying("%s on %s", *chain, (*format)[0]);
            CHECK_FRAMES(fused(*chain, in, true), fused(*chain, in, false), 1);
            const char *opaque = text("%s,scale_cuvf=format=%s", *chain, (*format)[1]);
            CHECK_FRAMES(fused(opaque, in, true), fused(opaque, in, false), 1);
        }
    }
}

/* The lean kernel has four stages, so more tables that change nothing in the end take the general one. */
TEST(the_lean_kernel_gives_what_the_general_one_does)
{
    static const char *const filters[] = {"lut_cuvf=val/2:val+3:val-9:val/3", "noise_cuvf=alls=30:c0f=a:c1f=p:c2f=a+u",
                                          "vignette_cuvf=x0=w/3", "vignette_cuvf=mode=backward:dither=0"};
    static const char *const formats[] = {"nv12", "p010", "yuva420p", "yuv444p", "nv16"};
    const char *flip = ",lut_cuvf=maxval-val:maxval-val:maxval-val:val";
    EACH(format, formats) {
        AVFrame *in = tag_sdr(scene_frame(*format, 67, 36, 1), AVCOL_SPC_BT709, AVCOL_RANGE_JPEG);
        EACH(filter, filters) {
            trying("%s on %s", *filter, *format);
            CHECK_FRAMES(fused(text("%s%s%s%s%s", *filter, flip, flip, flip, flip), in, true), fused(*filter, in, true),
                         *filter[0] == 'v');
        }
    }
}

/* A step through RGB makes the pass work field by field. */
TEST(fields_keep_their_places)
{
    AVFrame *in = flat_frame("p010", 66, 36, 600, 500, 530);
    AVFrame *interlaced = copy_frame(in);
    mark_interlaced(interlaced);
    const char *chain = "vibrance_cuvf=0.2,vignette_cuvf=1:dither=0,noise_cuvf=alls=20";
    CHECK_FRAMES(fused(chain, interlaced, true), fused(chain, in, true), 0);
}
