/* libvmaf_cuvf. tests/cli/vmaf.sh holds it against libvmaf. */
#include <math.h>
#include <string.h>

#include "tests/support/example.h"
#include "tests/support/reports.h"

/* A model's features refuse the smallest pictures. */
EXAMPLES({"libvmaf_cuvf", "model='':feature=name=psnr", .inputs = 2, .held_frames = 3, .waits_for_gpu = true})

#define FRAMES 5

static const char *by_psnr(void)
{
    return source_path("tests/vmaf/by_psnr.json");
}

/* Frame n is 2n + 1 codes of 8 bits off in luma, and n + 1 in chroma. */
static AVFrame **flat_pairs(const char *distorted, const char *reference)
{
    AVFrame **frames = scratch(sizeof(AVFrame * [2 * FRAMES]));
    for (int i = 0; i < 2 * FRAMES; i++) {
        const char *format = i % 2 ? reference : distorted;
        const int unit = 1 << (frame_depth(new_frame(format, 2, 2)) - 8);
        const int off = i % 2 ? 0 : i / 2 + 1;
        frames[i] = flat_frame(format, 34, 18, (100 + 2 * off - !!off) * unit, (120 + off) * unit, 128 * unit);
    }
    return frames;
}

/* What tests/vmaf/by_psnr.json says, for a peak that is given in codes of 8 bits. */
static double expected_score(int frame, double peak)
{
    const double luma = 0.02 * 20 * log10(peak / (2 * frame + 1)) - 0.2;
    const double chroma = 0.025 * 20 * log10(peak / (frame + 1)) - 0.3;
    const double first = exp(-0.5 * (pow(luma - 1, 2) + pow(chroma - 1.2, 2)));
    const double second = exp(-0.5 * (pow(luma, 2) + pow(chroma - 0.1, 2)));
    return (1.5 * first - second + 0.25 + 0.1) / 0.01;
}

static double score_of(const char *options, AVFrame **pairs)
{
    const char *description = text("libvmaf_cuvf=model='path=%s\\:disable_clip=true':%s", by_psnr(), options);
    return reported(report_of(description, pairs, 2, FRAMES, NULL), "VMAF score: ");
}

TEST(pooling_and_subsampling_match_arithmetic)
{
    AVFrame **pairs = flat_pairs("yuv420p", "yuv420p");
    double scores[FRAMES];
    double sum = 0;
    double reciprocals = 0;
    for (int n = 0; n < FRAMES; n++) {
        scores[n] = expected_score(n, 255);
        sum += scores[n];
        reciprocals += 1 / (scores[n] + 1);
    }
    CHECK_NEAR(score_of("async_depth=1", pairs), sum / FRAMES, 1e-6);
    CHECK_NEAR(score_of("async_depth=16", pairs), sum / FRAMES, 1e-6);
    CHECK_NEAR(score_of("pool=min", pairs), scores[FRAMES - 1], 1e-6);
    CHECK_NEAR(score_of("pool=harmonic_mean", pairs), FRAMES / reciprocals - 1, 1e-6);
    CHECK_NEAR(score_of("n_subsample=3", pairs), (scores[0] + scores[3]) / 2, 1e-6);
    CHECK_NEAR(score_of("enable='between(n,1,2)'", pairs), (scores[1] + scores[2]) / 2, 1e-6);
}

TEST(pairs_are_scored_at_the_first_inputs_depth_up_to_12_bits)
{
    static const struct {
        const char *distorted, *reference;
        double peak;
    } cases[] = {{"nv12", "yuv420p", 255},      {"nv12", "p010", 255},
                 {"p010", "nv12", 1023.0 / 4},  {"yuv420p12", "yuv444p", 4095.0 / 16},
                 {"p016", "p016", 4095.0 / 16}, {"yuv444p16", "nv12", 4095.0 / 16}};
    EACH(pair, cases) {
        trying("%s against %s", pair->distorted, pair->reference);
        CHECK_NEAR(score_of("pool=min", flat_pairs(pair->distorted, pair->reference)),
                   expected_score(FRAMES - 1, pair->peak), 1e-6);
    }
}

TEST(a_change_of_size_is_refused_and_the_scores_so_far_are_kept)
{
    AVFrame **pairs = flat_pairs("nv12", "nv12");
    pairs[2] = pairs[3] = flat_frame("nv12", 20, 18, 100, 128, 128);
    Graph *graph = opened_graph(text("libvmaf_cuvf=model='path=%s\\:disable_clip=true'", by_psnr()), pairs);
    CHECK(run_graph(graph, pairs, 2, 2, &(Frames){0}) < 0);
    CHECK(logged("The size changed from 34x18 to 20x18"));
    graph_close(graph);
    CHECK_NEAR(reported(logged_text(), "VMAF score: "), expected_score(0, 255), 1e-6);
}

static void check_refused_before_any_frame(const char *options, const char *message)
{
    AVFrame *frame = new_frame("nv12", 64, 64);
    trying("%.200s", options);
    check_refused_at_set_up(text("libvmaf_cuvf=%s", options), (AVFrame *[]){frame, frame}, message);
}

TEST(bad_requests_are_refused)
{
    static const char *const cases[][2] = {
        {"model=''", "nothing to measure"},
        {"model=vmaf_v0.6.1", "is not KEY=VALUE pairs"},
        {"model=name=mine", "needs a version or a path"},
        {"model=version=../other", "is not a model's name"},
        {"model=path=/no/such.json", "Cannot read the file '/no/such.json'"},
        {"model=path=/dev/zero", "larger than the limit of 2 MiB"},
        {"model='':feature=name=float_ssim", "The feature 'float_ssim' is not supported"},
        {"model='':feature=enable_mse=true", "needs a name"},
        {"model='':feature='name=psnr\\:loud=true'", "psnr has no setting 'loud'"},
        {"model='':feature='name=psnr\\:enable_mse=1'", "must be true or false"},
        {"model='':feature='name=psnr\\:min_sse=-1'", "must be a number from 0"},
        {"model='':feature='name=psnr\\:min_sse=nan'", "must be a number from 0"},
    };
    EACH(bad, cases)
        check_refused_before_any_frame((*bad)[0], (*bad)[1]);
    check_refused_before_any_frame(text("model='path=%s\\:phone=true'", by_psnr()), "no setting 'phone'");
    check_refused_before_any_frame(text("model='path=%s\\:ciede.x=1'", by_psnr()), "'ciede' is not supported");
    check_refused_before_any_frame(text("model='path=%s\\:name=a&b'", by_psnr()), "is a key in logs");
}

TEST(damaged_models_are_refused)
{
    static const char *const cases[][3] = {
        {"\"LIBSVMNUSVR\",", "\"LIBSVMNUSVR\"", "line 4 is not JSON"},
        {"model_dict", "0", "bootstrapped models"},
        {"LIBSVMNUSVR", "RANDOMFOREST", "model_type"},
        {"psnr_cb", "VMAF_feature_adm2_score", "'VMAF_feature_adm2_score' is not supported"},
        {"0.01, ", "", "must each be 3 numbers"},
        {"[0, 90]", "[90, 0]", "score_clip"},
        {"[40, 50]", "[0, 50]", "knots"},
        {"rbf", "linear", "rbf kernel"},
        {"total_sv 2", "total_sv 2000000000", "total_sv must be from 1 to 16384"},
        {"total_sv 2", "total_sv 3", "damaged or missing"},
        {"total_sv 2", "total_sv 1", "more support vectors"},
        {"2:1.2", "3:1.2", "damaged or missing"},
        {"2:1.2", "2:inf", "damaged or missing"},
    };
    const char *good = file_text(by_psnr());
    EACH(damage, cases) {
        const char *place = strstr(good, (*damage)[0]);
        const char *bad = text("%.*s%s%s", (int)(place - good), good, (*damage)[1], place + strlen((*damage)[0]));
        check_refused_before_any_frame(text("model=path=%s", temporary_file("model.json", bad, strlen(bad))),
                                       (*damage)[2]);
    }
}
