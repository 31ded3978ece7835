#include <string.h>

#include "engine/user/fields.h"
#include "tests/support/kernels.h"

#define PARAMETERS 33

/* The types of many.cu repeat in this order. */
enum { BOOL, DOUBLE, UINT8, FLOAT, SHORT, INT64, INT8, UNSIGNED, UINT16, UINT64, INT, TYPES };

static const AVFrame *echo(const char *params, int frame)
{
    AVFrame *in = to_gpu(new_frame("nv12", 8, 6));
    return run_repeatedly(test_kernel("many", text("params='%s'", params)), &in, frame + 1)->at[frame];
}

static double value_for(int i, int base)
{
    static const double factors[TYPES] = {0, 1, 1, 1, -1, -1, -1, 1, 1, 1, -1};
    static const double additions[TYPES] = {[BOOL] = 1, [DOUBLE] = 0.25, [FLOAT] = 0.5};
    return factors[i % TYPES] * (base + i) + additions[i % TYPES];
}

TEST(many_of_mixed_sizes_have_their_defaults)
{
    const AVFrame *out = echo("", 0);
    for (int i = 0; i < PARAMETERS; i++)
        CHECK_EQUAL(result(out, text("p%d", i)), value_for(i, 0));
}

TEST(many_of_mixed_sizes_can_be_set)
{
    const char *params = "";
    for (int i = 0; i < PARAMETERS; i++)
        params = text("p%d=%g|%s", i, i % TYPES == BOOL ? 0 : value_for(i, 70), params);
    const AVFrame *out = echo(params, 0);
    for (int i = 0; i < PARAMETERS; i++)
        CHECK_EQUAL(result(out, text("p%d", i)), i % TYPES == BOOL ? 0 : value_for(i, 70));
}

TEST(whole_numbers_keep_all_64_bits)
{
    const AVFrame *out = echo("p5=-9223372036854775808|p9=18446744073709551615|p16=9007199254740993|p7=0xFFFFFFFF", 0);
    CHECK(!strcmp(result_text(out, "p5"), "-9223372036854775808"));
    CHECK(!strcmp(result_text(out, "p9"), "18446744073709551615"));
    CHECK(!strcmp(result_text(out, "p16"), "9007199254740993"));
    CHECK_EQUAL(result(out, "p7"), UINT32_MAX);
}

TEST(suffixes_are_those_of_c_and_other_prefixes_stay)
{
    static const struct {
        const char *text;
        double value;
    } cases[] = {{"1.5f", 1.5}, {".5F+2.f", 2.5}, {"1e2f*2L", 200}, {"256U", 256},
                 {"0x1f", 31},  {"0xFFul", 255},  {"3ULL-1lu", 2},  {"2Ki", 2048},
                 {"5m", 5e-3},  {"1.5u", 1.5e-6}, {"2f", 2},        {"if(1,floor(2.5f))", 2}};
    EACH(given, cases) {
        trying("%s", given->text);
        CHECK_NEAR(result(echo(text("p1=%s", given->text), 0), "p1"), given->value, 1e-15);
    }
    CHECK(!strcmp(result_text(echo("p9=18446744073709551615ull", 0), "p9"), "18446744073709551615"));
}

TEST(u_is_micro_in_a_real_number_and_unsigned_in_a_whole_one)
{
    const AVFrame *out = echo("p1=5u|p3=2*250000u|p7=256u|p10=0xFFu+1u", 0);
    CHECK_NEAR(result(out, "p1"), 5e-6, 1e-15);
    CHECK_EQUAL(result(out, "p3"), 0.5);
    CHECK_EQUAL(result(out, "p7"), 256);
    CHECK_EQUAL(result(out, "p10"), 256);
}

#define LENGTH(...)               \
    {                             \
#__VA_ARGS__, __VA_ARGS__ \
    }

TEST(lengths_are_worked_out_as_the_compiler_does)
{
    static const struct {
        const char *text;
        int value;
    } cases[] = {LENGTH(4U), LENGTH(1 << 8), LENGTH(7 / 2 * 2), LENGTH(0x10 + 010), LENGTH((65 >> 2) % 5 - -2)};
    Fields *fields = scratch(sizeof(*fields));
    EACH(given, cases) {
        trying("%s", given->text);
        CHECK_OK(fields_parse(fields, &(Filter){0}, "M", text("float m[%s];", given->text), PARAMS_MAX_BYTES));
        CHECK_EQUAL(fields->at[0].length, given->value);
    }
    CHECK(fields_parse(fields, &(Filter){0}, "M", "float m[N];", PARAMS_MAX_BYTES) < 0 && logged("Use #define"));
}

TEST(expressions_follow_time_and_are_held_to_their_types)
{
    const AVFrame *out =
        echo("p1=sin(t)|p10=w*h+n*0.6|p2=n*100|p6=-n*100|p0=gt(n,5)|p11=false|p3=if(n,0/0,7)|p9=n*1e30", 3);
    CHECK_NEAR(result(out, "p1"), sin(0.12), 1e-15);
    CHECK_EQUAL(result(out, "p10"), 50);
    CHECK_EQUAL(result(out, "p2"), 255);
    CHECK_EQUAL(result(out, "p6"), -128);
    CHECK_EQUAL(result(out, "p0") + result(out, "p11"), 0);
    CHECK_EQUAL(result(out, "p3"), 7);
    CHECK_EQUAL(result(out, "p9"), 0x1p64);
}

TEST(commands_change_only_what_they_name_and_bad_ones_nothing)
{
    static const struct {
        const char *command;
        bool works;
        int p2, p10;
    } steps[] = {{"p2=9", true, 9, 0},
                 {"p2=1|p4=1e9", false, 9, 10},
                 {"nothing=1", false, 9, 20},
                 {"p10=-5", true, 9, -5},
                 {"p2=n", true, 4, -5}};
    AVFrame *in = to_gpu(new_frame("nv12", 8, 6));
    Graph *graph = new_graph();
    Frames out = {0};
    CHECK_OK(graph_open(graph, test_kernel("many", "params=p10=n*10"), &in));
    EACH(step, steps) {
        trying("%s", step->command);
        CHECK_EQUAL(graph_command(graph, "kernel_cuvf", "params", step->command) >= 0, step->works);
        in->pts = step - steps;
        CHECK_OK(graph_send(graph, 0, in));
        CHECK_OK(graph_collect(graph, 0, &out));
        CHECK_EQUAL(out.count, in->pts + 1);
        CHECK_EQUAL(result(out.at[in->pts], "p2"), step->p2);
        CHECK_EQUAL(result(out.at[in->pts], "p10"), step->p10);
    }
}

TEST(bad_values_are_refused)
{
    static const char *const cases[][2] = {{"q=1", "no parameter 'q'. It has p0, p1, "},
                                           {"p2=256", "p2=256 is out of range for its type, uint8_t"},
                                           {"p7=-1", "out of range"},
                                           {"p0=2", "out of range"},
                                           {"p5=9223372036854775808", "out of range"},
                                           {"p3=1e39", "out of range"},
                                           {"p1=0/0", "out of range"},
                                           {"p1=sin(", "Bad expression p1"},
                                           {"p1=", "Bad expression p1"},
                                           {"p1", "use NAME=VALUE"}};
    EACH(bad, cases)
        CHECK_REFUSED(test_kernel("many", text("params=%s", (*bad)[0])), new_frame("nv12", 8, 6), (*bad)[1]);
}

#define AWKWARD       \
    signed char a, b; \
    double c;         \
    bool d;           \
    unsigned short e; \
    long long f;      \
    float g_2;

TEST(declarations_are_laid_out_as_the_compiler_does)
{
    typedef struct Awkward {
        AWKWARD
    } Awkward;
    const size_t offsets[] = {offsetof(Awkward, a), offsetof(Awkward, b), offsetof(Awkward, c),  offsetof(Awkward, d),
                              offsetof(Awkward, e), offsetof(Awkward, f), offsetof(Awkward, g_2)};
    Fields *fields = scratch(sizeof(*fields));
    CHECK_OK(fields_parse(
        fields, &(Filter){0}, "M",
        "signed char a = f(1, 2), b{3}; double c=1e3;; bool d ; unsigned short e; long long f = (1, 2); float g_2",
        PARAMS_MAX_BYTES));
    CHECK(fields->count == FF_ARRAY_ELEMS(offsets) && fields->size == sizeof(Awkward));
    for (int i = 0; i < fields->count; i++)
        CHECK(fields->at[i].offset == (int)offsets[i] && fields->at[i].name[0] == 'a' + i);

    static const char *const bad[] = {"float m[];", "float m[0];",   "float m[2][2];", "float m[N];",
                                      "float m[2;", "float *p;",     "float2 v;",      "int bits : 3;",
                                      "int a; b;",  "static int a;", "char c;",        "int"};
    EACH(declaration, bad) {
        clear_log();
        CHECK(fields_parse(fields, &(Filter){0}, "M", *declaration, PARAMS_MAX_BYTES) < 0 && logged("M cannot have"));
    }
}

static const AVFrame *tables(const char *params)
{
    AVFrame *in = to_gpu(new_frame("nv12", 8, 6));
    return run_repeatedly(test_kernel("tables", text("params='%s'", params)), &in, 3)->at[2];
}

TEST(arrays_take_lists_and_single_elements)
{
    static const char *const cases[][3] = {
        {"", "1 -2 3 0", "0.5 1.5"},
        {"m=4 -5  6 7|pair=t,max(n,1)+0.25", "4 -5 6 7", "0.080000000000000002 2.25"},
        {"m=1 + 1, 2, 3, if(n, 9, 0)|pair=min(3, 4) 8", "2 2 3 9", "3 8"},
        {"m[3]=n*100| m[ 0 ] = -1|pair=1 2|pair[1]=4", "-1 -2 3 200", "1 4"}};
    EACH(given, cases) {
        trying("%s", (*given)[0]);
        const AVFrame *out = tables((*given)[0]);
        CHECK(!strcmp(result_text(out, "m"), (*given)[1]) && !strcmp(result_text(out, "pair"), (*given)[2]));
        CHECK(result(out, "on") == 1 && result(out, "alone") == 7);
    }
    const char *curve = "255";
    for (int i = 254; i >= 0; i--)
        curve = text("%s %d", curve, i);
    CHECK(!strcmp(result_text(tables(text("curve=%s", curve)), "curve"), curve));
}

TEST(an_array_of_results_starts_each_frame_at_its_default)
{
    const AVFrame *in = noise_frame("p010", 37, 21, 1);
    int counted[1024] = {5};
    EACH_SAMPLE(in, 0, x, y)
        counted[sample(in, 0, x, y)]++;
    char *rest =
        (char *)result_text(run_repeatedly(test_kernel("tables", ""), (AVFrame *[]){to_gpu(in)}, 2)->at[1], "counted");
    EACH(count, counted)
        CHECK_EQUAL(strtol(rest, &rest, 10), *count);
    CHECK(!*rest);
}

TEST(bad_arrays_are_refused)
{
    static const char *const cases[][2] = {{"m=1 2 3", "m takes 4 values, not 3"},
                                           {"m=1,2,3,4,5", "m takes 4 values, not 5"},
                                           {"m=", "m takes 4 values, not 0"},
                                           {"m=1,,3,4", "Bad expression m[1]"},
                                           {"m=1 2 3 40000", "m[3]=40000 is out of range"},
                                           {"m[4]=1", "no m[4]: the index goes from 0 to 3"},
                                           {"m[-1]=1", "no m[-1]"},
                                           {"m[]=1", "no m[]"},
                                           {"m[1=1", "no m[1:"},
                                           {"alone[0]=1", "alone is not an array"}};
    EACH(bad, cases)
        CHECK_REFUSED(test_kernel("tables", text("params='%s'", (*bad)[0])), new_frame("nv12", 8, 6), (*bad)[1]);

    Fields *fields = scratch(sizeof(*fields));
    CHECK_OK(fields_parse(fields, &(Filter){0}, "M", "float m[512];", PARAMS_MAX_BYTES));
    CHECK(fields_parse(fields, &(Filter){0}, "M", "bool a; float m[512];", PARAMS_MAX_BYTES) < 0 &&
          logged("at most 2048 bytes"));
    CHECK(fields_parse(fields, &(Filter){0}, "M", "double m[99999999999];", FIELDS_MAX_BYTES) < 0 &&
          logged("at most 32768"));
}

TEST(the_state_may_be_measured_with_sizeof)
{
    AVFrame *inputs[] = {to_gpu(new_frame("nv12", 8, 6)), to_gpu(new_frame("nv12", 10, 4))};
    const Frames *out = filtered_frames(test_kernel("tables", ""), inputs, 1, 2);
    CHECK_EQUAL(result(out->at[0], "state_size"), 16 + 8 * 6 * 16);
    CHECK_EQUAL(result(out->at[1], "state_size"), 16 + 10 * 4 * 16 + 1024);
    CHECK_REFUSED(test_kernel("tables", "state=783"), inputs[0], "needs 784 bytes of state, not 783");
}
