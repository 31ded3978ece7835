#include <libavutil/eval.h>

#include "tests/auto/twin_cases.h"
#include "tests/support/example.h"
#include "tests/support/footage.h"
#include "tests/support/swapped.h"

EXAMPLES({"blend_cuvf", "all_mode=overlay:c0_opacity=0.6", .inputs = 2, .held_frames = 1},
         {"tblend_cuvf", "all_mode=average:c2_expr=(A+B)/2", .held_frames = 1, .changes_frame_count = true})

#define FORMULAS "A*X/W+B*(1-X/W)|if(mod(N+Y,2),TOP,BOTTOM)|abs(A-B)*SW/2+T*50"
#define DRAWN_FORMULAS(filter)                                                             \
    {filter ".c0_expr", FORMULAS}, {filter ".c1_expr", ""}, {filter ".c2_expr", FORMULAS}, \
        {filter ".c3_expr", FORMULAS},                                                     \
    {                                                                                      \
        filter ".all_expr", FORMULAS                                                       \
    }
DRAWN_VALUES(DRAWN_FORMULAS("blend"), DRAWN_FORMULAS("tblend"))

/* Stock blends p010 and rgb48 at 16 bits. */
#define PRODUCTS \
    "(burn|dodge|divide|reflect|glow|heat|freeze|(vivid|soft|hard)light|softdiff|overlay|multiply\b|screen|exclusion)"
TWIN_FACTS({"blend,tblend", .is_exact = true})
#define JUMPS                                                                                                \
    "'?(hardmix|and|x?or|bleach|stain|burn|dodge|divide|reflect|glow|heat|freeze|vividlight|softdifference|" \
    "hardoverlay)"
KNOWN_DIFFERENCES({"`interpolate` and `geometric`", "interpolate|geometric"},
                  {"Blend modes that jump or divide, after a twin that rounds", "blend.*_mode=" JUMPS, true},
                  {"`bleach` and `stain` at 9 to 14 bits", "blend.*((bleach|stain).*p10le|p10le.*(bleach|stain))"},
                  {"Blend modes that multiply, at 16 bits",
                   "blend.*(" PRODUCTS ".*(010|48)le|(010|48)le.*" PRODUCTS ")"})

/* In terms of the top and bottom codes A and B, the highest code M and the middle one H. */
static const struct {
    const char *name, *definition;
    int tolerance; /* for those that round an irrational number */
} modes[] = {
    {"normal", "A"},
    {"addition", "A+B"},
    {"subtract", "A-B"},
    {"average", "floor((A+B)/2)"},
    {"darken", "min(A,B)"},
    {"lighten", "max(A,B)"},
    {"difference", "abs(A-B)"},
    {"phoenix", "M-abs(A-B)"},
    {"extremity", "abs(M-A-B)"},
    {"negation", "M-abs(M-A-B)"},
    {"bleach", "M-A-B"},
    {"stain", "2*M-A-B"},
    {"grainextract", "H+A-B"},
    {"grainmerge", "A+B-H"},
    {"hardmix", "M*gte(A+B,M)"},
    {"pinlight", "if(lt(B,H),min(A,2*B),max(A,2*(B-H)))"},
    {"linearlight", "2*A+B-M-gte(B,H)"},
    {"and", "bitand(A,B)"},
    {"or", "bitor(A,B)"},
    {"xor", "bitor(A,B)-bitand(A,B)"},
    {"multiply", "floor(A*B/M)"},
    {"multiply128", "floor(H+4*(A-H)*B/H)", 1},
    {"screen", "ceil(A+B-A*B/M)"},
    {"exclusion", "ceil(A+B-2*A*B/M)"},
    {"overlay", "if(lt(A,H),2*floor(A*B/M),2*ceil(A+B-A*B/M)-M)"},
    {"hardlight", "if(lt(B,H),2*floor(A*B/M),2*ceil(A+B-A*B/M)-M)"},
    {"softlight", "floor(A*A/M)+2*floor(B*floor(A*(M-A)/M)/M)"},
    {"divide", "if(B,floor(M*A/B),M)"},
    {"dodge", "if(M-A,floor(2*H*B/(M-A)),M)"},
    {"burn", "if(A,M-floor(2*H*(M-B)/A))"},
    {"reflect", "if(M-B,floor(A*A/(M-B)),M)"},
    {"glow", "if(M-A,floor(B*B/(M-A)),M)"},
    {"freeze", "if(B,M-floor((M-A)^2/B))"},
    {"heat", "if(A,M-floor((M-B)^2/A))"},
    {"vividlight", "if(lt(A,H),if(A,M-floor(H*(M-B)/A)),floor(2*H*B/(M-2*(A-H))))"},
    {"hardoverlay", "if(gt(A,H),if(M-A,floor(M*B/(2*(M-A))),M),floor(2*A*B/M))"},
    {"softdifference", "if(A-B,floor(M*abs(A-B)/if(gt(A,B),M-B,B)))"},
    {"harmonic", "if(A+B,floor(2*A*B/(A+B)))"},
    {"geometric", "round(sqrt(A*B))", 1},
    {"interpolate", "round(M*(2-cos(PI*A/M)-cos(PI*B/M))/4)", 1},
};

static void free_expression(void *expression)
{
    av_expr_free(expression);
}

static void check_component(const AVFrame *out, AVFrame *const in[2], int c, int mode, double opacity)
{
    static const char *const names[] = {"A", "B", "M", "H", NULL};
    const double highest = (1 << frame_depth(out)) - 1;
    AVExpr *definition;
    CHECK_OK(av_expr_parse(&definition, modes[mode].definition, names, NULL, NULL, NULL, NULL, 0, NULL));
    at_test_end(free_expression, definition);
    EACH_SAMPLE(out, c, x, y) {
        const double values[] = {sample(in[0], c, x, y), sample(in[1], c, x, y), highest, (highest + 1) / 2};
        const double result = av_clipd(av_expr_eval(definition, values, NULL), 0, highest);
        CHECK_NEAR(sample(out, c, x, y), opacity * result + (1 - opacity) * values[mode ? 0 : 1],
                   modes[mode].tolerance + (opacity < 1 ? 0.51 : 0));
    }
}

/* Noise, with each pair of the codes at which modes change over. */
static void make_inputs(AVFrame *in[2], const char *format)
{
    for (int i = 0; i < 2; i++) {
        in[i] = noise_frame(format, 41, 9, i + 1);
        const int half = 1 << (frame_depth(in[i]) - 1);
        const int edges[] = {0, 1, half - 1, half, half + 1, 2 * half - 2, 2 * half - 1};
        for (int k = 0; k < 49; k++)
            set_sample(in[i], 0, k % 7, k / 7, edges[i ? k % 7 : k / 7]);
    }
}

TEST(every_mode_matches_its_definition)
{
    static const char *const formats[] = {"nv12", "p010", "yuv444p16"};
    EACH(format, formats) {
        AVFrame *in[2];
        make_inputs(in, *format);
        for (int mode = 0; mode < (int)FF_ARRAY_ELEMS(modes); mode++) {
            trying("%s on %s", modes[mode].name, *format);
            const size_t mark = resource_mark();
            const AVFrame *out = filtered_from(text("blend_cuvf=all_mode=%s", modes[mode].name), in);
            for (int c = 0; c < 3; c++)
                check_component(out, in, c, mode, 1);
            release_since(mark);
        }
    }
}

TEST(each_plane_has_its_own_mode_opacity_or_expression)
{
    const char *graph = "blend_cuvf=normal:addition:c2_expr='max(A-B,0)':c3_mode=average:c0_opacity=0.3:c1_opacity=0.8";
    static const double opacities[] = {0.3, 0.8, 1, 1};
    for (int i = -1; i < 0 || native_format(i); i++) {
        AVFrame *in[2];
        trying("%s", i < 0 ? "rgba64" : native_format(i));
        make_inputs(in, i < 0 ? "rgba64" : native_format(i));
        const AVFrame *out = filtered_from(graph, in);
        for (int plane = 0; plane < component_count(out); plane++) {
            const int c = frame_is_rgb(out) && plane < 3 ? (plane + 1) % 3 : plane;
            check_component(out, in, c, plane, opacities[plane]);
        }
    }
}

TEST(the_twin_gives_stocks_result_for_every_pair_of_bytes)
{
    AVFrame *in[] = {new_frame("gray", 256, 256), new_frame("gray", 256, 256)};
    EACH_SAMPLE(in[0], 0, x, y) {
        set_sample(in[0], 0, x, y, x);
        set_sample(in[1], 0, x, y, y);
    }
    EACH(mode, modes) {
        const size_t mark = resource_mark();
        const char *graph = text("blend=all_mode=%s", mode->name);
        trying("%s", graph);
        CHECK_FRAMES(frames_from_twins(graph, in, 0, 1)->at[0], filtered_from(graph, in),
                     !strcmp(mode->name, "interpolate"));
        release_since(mark);
    }
}

/* On deep video stock's bleach and stain give illegal codes. */
TEST(the_twin_agrees_with_stock_on_footage)
{
    static const char *const formats[] = {"yuv420p", "gbrap", "yuv422p10"};
    const AVFrame *scene = clip_frame(footage(0), "yuv444p", 0);
    EACH(format, formats) {
        AVFrame *in[] = {filtered(text("scale=49:27,format=%s", *format), (AVFrame *)scene),
                         filtered(text("scale=49:27,vflip,format=%s", *format), (AVFrame *)scene)};
        EACH(mode, modes) {
            const char *graph = text("blend=all_mode=%s:c0_opacity=0.7:c2_opacity=0.1", mode->name);
            trying("%s on %s", graph, *format);
            if (frame_depth(in[0]) == 8 || !strstr("bleach stain", mode->name))
                CHECK_FRAMES(frames_from_twins(graph, in, 0, 1)->at[0], filtered_from(graph, in), mode->tolerance);
        }
    }
}

TEST(tblend_blends_each_frame_with_the_one_before)
{
    const Frames *film = new_film("yuv420p", 30, 14, 5, 3);
    check_like_twins("tblend=all_mode=difference:enable=n-2", film, "nv12", 0);
    check_like_twins("tblend=all_expr='A-B/2+N*9+T*100'", film, NULL, 0);
}

TEST(commands_change_the_blend_and_bad_ones_do_not)
{
    AVFrame *in[] = {flat_frame("nv12", 4, 4, 100, 100, 100), flat_frame("nv12", 4, 4, 20, 40, 60)};
    static const struct {
        const char *command, *value;
        int result[3];
    } steps[] = {{"all_opacity", "0.5", {60, 70, 80}},    {"all_opacity", "1", {100, 100, 100}},
                 {"c1_mode", "subtract", {100, 60, 100}}, {"all_expr", "B+N", {24, 44, 64}},
                 {"all_expr", "B+", {25, 45, 65}},        {"all_expr", "A", {100, 100, 100}}};
    Graph *graph = opened_graph("blend_cuvf", in);
    EACH(step, steps) {
        trying("%s=%s", step->command, step->value);
        CHECK_EQUAL(graph_command(graph, "blend_cuvf", step->command, step->value) < 0, !strcmp(step->value, "B+"));
        in[0]->pts = in[1]->pts = step - steps;
        CHECK_OK(graph_send(graph, 1, in[1]));
        CHECK_FRAMES(next_output(graph, in[0]),
                     flat_frame("nv12", 4, 4, step->result[0], step->result[1], step->result[2]), 0);
    }
}

TEST(inputs_at_different_rates_are_paired_as_by_stock)
{
    static const char *const endings[] = {"eof_action=repeat", "eof_action=pass", "shortest=1", "repeatlast=0"};
    const Frames *film = new_film("yuv420p", 16, 8, 6, 3);
    EACH(ending, endings) {
        const char *graph = text(
            "split[a][b];[b]trim=end_frame=4,settb=1/30,hflip[c];[a][c]blend=all_expr=A/2+B/4+N*7+T*20:%s", *ending);
        trying("%s", graph);
        const Frames *stock = all_outputs(graph, film);
        set_variable("CUVF_AUTO_ALWAYS", "1");
        set_variable("CUVF_AUTO", "1");
        clear_log();
        const Frames *ours = all_outputs(graph, film);
        setenv("CUVF_AUTO", "0", 1);
        CHECK(logged("blend") && !logged("CPU: blend") && stock->count == ours->count);
        for (int n = 0; n < ours->count; n++) {
            CHECK_EQUAL(ours->at[n]->pts, stock->at[n]->pts);
            CHECK_FRAMES(ours->at[n], stock->at[n], 0);
        }
    }
}

TEST(the_bottom_input_is_made_like_the_top_one)
{
    AVFrame *in[] = {flat_frame("nv12", 8, 8, 50, 60, 70), flat_frame("rgb24", 8, 8, 255, 255, 255)};
    CHECK_FRAMES(filtered_from("blend_cuvf=all_opacity=0", in), flat_frame("nv12", 8, 8, 235, 128, 128), 0);
    CHECK_REFUSED("scale=8:6[a];[a]blend_cuvf", in[0], "The inputs are 8x6 and 8x8");
    CHECK_REFUSED("blend_cuvf=c1_expr='p(X,Y)'", in[0], "In c1_expr, at character 1");
}
