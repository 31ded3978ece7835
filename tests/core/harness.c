/* The checks themselves, on planted faults. */
#include "tests/reference/promised.h"
#include "tests/support/call_counts.h"
#include "tests/support/graph.h"

static void compare_nan(void)
{
    CHECK_AT_MOST(NAN, 1);
}

TEST(nan_is_above_every_limit)
{
    CHECK(fails(compare_nan));
    CHECK_AT_MOST(-5, 1);
}

static const char *unasked_change;

static void convert_unasked(void)
{
    AVFrame *in = noise_frame("nv12", 8, 8, 1);
    promised_target(filtered(text("scale_cuvf=%s", unasked_change), in), in, "");
}

TEST(an_output_is_not_its_own_target)
{
    static const char *const changes[] = {"out_range=pc", "out_color_matrix=bt709", "out_chroma_loc=center",
                                          "format=yuv420p", "8:4"};
    EACH(change, changes) {
        unasked_change = *change;
        CHECK(fails(convert_unasked));
    }
    unasked_change = "8:8";
    CHECK(!fails(convert_unasked));
}

TEST(waits_and_allocations_are_counted)
{
    AVFrame *in = to_gpu(noise_frame("nv12", 8, 8, 1));
    const CallCounts before = call_counts();
    filtered("hwdownload_cuvf", in);
    CHECK(call_counts().waits > before.waits && call_counts().set_ups > before.set_ups);
}
