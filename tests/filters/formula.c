/* The expression compiler and its kernel against av_expr_eval(). */
#include <libavutil/eval.h>
#include <libavutil/lfg.h>

#include "engine/formula/formula.h"
#include "tests/support/swapped.h"

#define WIDTH 19
#define HEIGHT 9

static AVLFG dice;

static int below(int limit)
{
    return (int)(av_lfg_get(&dice) % limit);
}

#define ONE_OF(array) ((array)[below(FF_ARRAY_ELEMS(array))])

static void free_expression(void *expression)
{
    av_expr_free(expression);
}

static AVExpr *parsed(const char *formula)
{
    static const char *const names[] = {"X", "Y", "W", "H", "N", NULL};
    AVExpr *expression;
    CHECK_OK(av_expr_parse(&expression, formula, names, NULL, NULL, NULL, NULL, 0, NULL));
    at_test_end(free_expression, expression);
    return expression;
}

static double value_at(AVExpr *expression, int x, int y)
{
    return av_expr_eval(expression, (const double[]){x, y, WIDTH, HEIGHT, 0}, NULL);
}

/* Gives the count of samples that differ, where three views of the formula's value fill the planes. */
static int differences(const char *formula, const char *const views[3])
{
    const char *planes[3];
    for (int c = 0; c < 3; c++)
        planes[c] = text("st(9,(%s));%s", formula, views[c]);
    trying("%s", formula);
    const AVFrame *out = filtered(text("geq_cuvf='%s':'%s':'%s'", planes[0], planes[1], planes[2]),
                                  flat_frame("yuv444p16", WIDTH, HEIGHT, 0, 0, 0));
    int count = 0;
    for (int c = 0; c < 3; c++) {
        AVExpr *expression = parsed(planes[c]);
        EACH_SAMPLE(out, c, x, y) {
            const double value = value_at(expression, x, y);
            count += sample(out, c, x, y) != (fabs(value) < 0x1p31 ? (int)value & 0xFFFF : 0);
        }
    }
    return count;
}

#define KIND "isnan(ld(9))+2*isinf(ld(9))+4*lt(ld(9),0)+8*eq(ld(9),0)"
static const char *const coarse[] = {"ld(9)", "ld(9)*256", KIND};
static const char *const fine[] = {"ld(9)*16", "mod(ld(9)*2^28,65536)", KIND "+16*floor(mod(ld(9)*2^48,4096))"};

/* Each @ is an expression. Registers 0 to 3 may be stored to anywhere; a loop counts in the one that # stands for. The
 * factor of 1 keeps FFmpeg from losing a sign. */
static const char *const exact_forms[] = {"(@+@)",
                                          "@+@",
                                          "@-@",
                                          "@*@",
                                          "@/@",
                                          "(-(@))",
                                          "(@)*(@)",
                                          "(@;@)",
                                          "abs(@)",
                                          "floor(@)",
                                          "ceil(@)",
                                          "trunc(@)",
                                          "round(@)",
                                          "sqrt(@)",
                                          "min(@,@)",
                                          "max(@,@)",
                                          "eq(@,@)",
                                          "gt(@,@)",
                                          "gte(@,@)",
                                          "lt(@,@)",
                                          "lte(@,@)",
                                          "mod(@,@)",
                                          "bitand(@,@)",
                                          "bitor(@,@)",
                                          "gcd(@,@)",
                                          "not(@)",
                                          "sgn(@)",
                                          "isnan(@)",
                                          "isinf(@)",
                                          "between(@,@,@)",
                                          "clip(@,@,@)",
                                          "clip(@,-3,7)",
                                          "(1*lerp(@,@,@))",
                                          "if(@,@)",
                                          "if(gt(@,@),@,@)",
                                          "if(lt(X,@),@,@)",
                                          "ifnot(mod(X+Y,3),@,@)",
                                          "if(N,@,@)",
                                          "st(0,@)",
                                          "st(1,@)",
                                          "st(2,@)",
                                          "st(3,@)",
                                          "st(1,W)",
                                          "ld(mod(X,4))",
                                          "(st(#,0);1*while(lt(st(#,ld(#)+1),mod(@,4)),@))",
                                          "(st(#,3);1*while(st(#,ld(#)-1),@))"};
static const char *const rounded_forms[] = {
    "sin(@)",  "cos(@)", "tan(@)", "asin(@)",  "acos(@)", "atan(@)", "atan2(@,@)", "sinh(@)",       "cosh(@)",
    "tanh(@)", "exp(@)", "log(@)", "pow(@,@)", "(@)^2",   "2^-(@)",  "hypot(@,@)", "(1*squish(@))", "(1*gauss(@))"};
static const char *const leaves[] = {"X",     "Y",     "X",     "Y",     "(X/W)", "(Y-4)", "W",   "H",
                                     "N",     "PI",    "0",     "1",     "2",     "0.1",   "3.5", "255",
                                     "ld(0)", "ld(1)", "ld(2)", "ld(3)", "ld(0)", "ld(1)"};

static const char *draw(int depth, bool rounds)
{
    if (!depth || !below(8))
        return ONE_OF(leaves);
    const char *result = "";
    for (const char *form = rounds && !below(3) ? ONE_OF(rounded_forms) : ONE_OF(exact_forms); *form;) {
        const int plain = (int)strcspn(form, "@#");
        const char *filling = form[plain] == '@' ? draw(depth - 1, rounds) : form[plain] ? text("%d", 3 + depth) : "";
        result = text("%s%.*s%s", result, plain, form, filling);
        form += plain + (form[plain] != 0);
    }
    return result;
}

static const char *draw_whole(int seed, bool rounds)
{
    av_lfg_init(&dice, seed);
    const char *body = draw(2 + below(4), rounds);
    return text("st(0,X-3);st(1,2.5);st(2,Y/7);st(3,st(4,st(5,st(6,st(7,st(8,st(9,H)))))));st(9,%s);ld(9)+ld(%d)", body,
                below(4));
}

static int case_count(void)
{
    const char *asked = getenv("CUVF_TEST_CASES");
    return asked ? (int)strtol(asked, NULL, 10) : 150;
}

TEST(random_arithmetic_is_exactly_ffmpegs)
{
    for (int seed = 0; seed < case_count(); seed++) {
        const size_t mark = resource_mark();
        CHECK_EQUAL(differences(draw_whole(seed, false), fine), 0);
        release_since(mark);
    }
}

/* A function may be off in its last bit, which a threshold or a sine of something huge now and then blows up. */
TEST(random_formulas_with_functions_agree_with_ffmpeg)
{
    int count = 0;
    for (int seed = 0; seed < case_count(); seed++) {
        const size_t mark = resource_mark();
        count += differences(draw_whole(seed, true), coarse);
        release_since(mark);
    }
    trying("all");
    CHECK_AT_MOST(count / (3.0 * WIDTH * HEIGHT * case_count()), 0.001);
}

TEST(the_grammar_and_loops_are_ffmpegs)
{
    static const char *const formulas[] = {"-2^2+X^2^2-3*-Y",
                                           "1--3+X",
                                           "st(0,X-5);sgn(st(0,ld(0)+1))+clip(st(0,ld(0)*2),-9,9)+ld(0)",
                                           " s q r t ( X )\t+ 1 0",
                                           "0x1F+1k+1Ki+2KiB+3m+X",
                                           "X*-6dB-6dB",
                                           "E+PHI+QP2LAMBDA+ld(5)+X",
                                           "st(12,X);st(-1,Y);ld(0.5)-ld(4*3)",
                                           "root(ld(0)*ld(0)-X,20)",
                                           "root(ld(0)*ld(0)*ld(0)-W,5)+X",
                                           "st(0,Y);root(ld(0)+1+X/9,ld(0))+ld(0)",
                                           "root(sqrt(ld(0)-X)-1,30)",
                                           "taylor(1,X/4)",
                                           "taylor(mod(ld(2),2),X/7,2)+ld(2)",
                                           "taylor(1,1)*X",
                                           "root(taylor(1,ld(0),1)-X-2,4)",
                                           "st(0,0);while(lt(st(0,ld(0)+1),X*Y),ld(0)/3)",
                                           "10^mod(X,4)+Y^3+(X*X)^0.5",
                                           "hypot(3*X,4*X)+log(2^Y)/log(2)",
                                           "cos(PI*X)+sin(PI*Y/2)+atan2(Y,Y)*4/PI"};
    EACH(formula, formulas)
        CHECK_EQUAL(differences(*formula, fine), 0);
}

static const char *special_by(const char *index)
{
    static const char *const values[] = {"1", "-1", "0.5", "-3",    "inf",     "-inf", "nan",
                                         "0", "2",  "-0",  "1e300", "-1e-310", "800",  "-2.5"};
    const char *chain = "3";
    for (int i = 0; i < (int)FF_ARRAY_ELEMS(values); i++)
        chain = text("if(eq(%s,%d),%s,%s)", index, i, values[i], chain);
    return chain;
}

TEST(functions_treat_special_values_as_ffmpeg_does)
{
    static const char *const views[] = {"ld(9)*99.9", "log(abs(ld(9)))*7.7", KIND};
    static const char *const of_one[] = {"asin", "acos", "atan",  "sinh", "cosh", "tanh",  "exp",
                                         "log",  "sqrt", "round", "ceil", "sgn",  "gauss", "squish"};
    static const char *const of_two[] = {"pow", "atan2", "hypot", "mod", "min", "max", "gcd", "bitand", "bitor"};
    static const char *const circular[] = {"sin", "cos", "tan"};
    const char *x = special_by("X");
    EACH(name, of_one)
        CHECK_EQUAL(differences(text("%s(%s)", *name, x), views), 0);
    EACH(name, of_two)
        CHECK_EQUAL(differences(text("%s(%s,%s)", *name, x, special_by("Y")), views), 0);
    EACH(name, circular)
        CHECK_EQUAL(differences(text("%s(if(eq(X,10),1e14,%s))", *name, x), views), 0);
}

/* The values lie between 2^-4 and 2^7 in size, so that 64 bits hold all of each. */
TEST(functions_are_within_the_last_bit_of_the_c_library)
{
    static const char *const formulas[] = {"sin(U*9e3)",         "cos(U*7)",         "tan(U*1.5)", "asin(U)",
                                           "acos(U*2-1)",        "atan2(U-0.4,X-9)", "sinh(U*5)",  "cosh(U*5)",
                                           "tanh(U*3)",          "exp(U*7-2.5)",     "log(U*900)", "pow(U*1.3,1.7)",
                                           "pow(1.1+U/99,40.3)", "hypot(U,X/3)"};
    EACH(formula, formulas) {
        const char *mark = strchr(*formula, 'U');
        const char *whole = text("abs(%.*s((X+Y*W+0.3)/W/H)%s)", (int)(mark - *formula), *formula, mark + 1);
        const char *graph = "geq_cuvf=i=n";
        static const char *const planes[] = {"lum", "cb", "cr", "a"};
        for (int c = 0; c < 4; c++)
            graph = text("%s:%s='mod(floor(%s*2^%d),65536)'", graph, planes[c], whole, 8 + 16 * c);
        trying("%s", whole);
        const AVFrame *out = filtered(graph, flat_frame("yuva444p16", WIDTH, HEIGHT, 0, 0, 0));
        AVExpr *expression = parsed(whole);
        int unequal = 0;
        EACH_SAMPLE(out, 0, x, y) {
            const double expected = value_at(expression, x, y);
            double actual = 0;
            for (int c = 0; c < 4; c++)
                actual += ldexp(sample(out, c, x, y), -8 - 16 * c);
            CHECK_NEAR(actual, expected, fmax(nextafter(expected, INFINITY) - expected, 0x1p-56));
            unequal += expected >= 0x1p-4 && actual != expected;
        }
        /* The C library's hyperbolic functions are not correctly rounded themselves. */
        if (!strstr(*formula, "h("))
            CHECK_AT_MOST(unequal, 0.04 * WIDTH * HEIGHT);
    }
}

TEST(a_minus_is_lost_only_where_stock_loses_it)
{
    static const char *const calls[] = {"lerp(0,X,1)", "squish(-X)",      "gauss(X)",
                                        "taylor(1,1)", "root(ld(0)-X,9)", "(st(1,2);while(st(1,ld(1)-1),3))"};
    AVFrame *in = flat_frame("yuv444p", 5, 1, 0, 0, 0);
    EACH(call, calls) {
        const char *written = text("='100-%s*9'", *call);
        trying("%s", written);
        CHECK_FRAMES(frames_from_twins(text("geq%s", written), &in, 0, 1)->at[0], filtered(text("geq%s", written), in),
                     0);
        CHECK_FRAMES(filtered(text("geq_cuvf%s", written), in), filtered(text("geq='100-9*%s'", *call), in), 0);
    }
}

TEST(what_is_the_same_for_a_plane_takes_no_steps)
{
    static const FormulaDialect dialect = {"X, W, P"};
    const char *easing =
        "st(1,root(ld(0)^3+ld(0)-2*P,1));if(gt(P,0.5),st(1,clip(lerp(ld(1),1,sin(P)),0,1)));X*(W*ld(1))";
    Formula formula;
    CHECK_OK(formula_parse(&formula, easing, &dialect, &(FormulaFault){0}));
    FormulaStep *steps = scratch(formula.most_steps * sizeof(*steps));
    int slots = 0;
    const int count =
        formula_compile(&formula, (const double[VARIABLE_COUNT]){[VARIABLE_W] = 9, [VARIABLE_P] = 0.7}, steps, &slots);
    formula_free(&formula);
    CHECK(count == 3 && steps[0].code == CODE_TAKE && steps[1].code == CODE_MULTIPLY);
}

TEST(endless_loops_end)
{
    const AVFrame *out =
        filtered("geq_cuvf='while(1,while(1,7))':'while(not(X),9);X':'root(1,X);5'", new_frame("yuv444p", 2, 1));
    CHECK(sample(out, 0, 1, 0) == 7 && sample(out, 1, 1, 0) == 1 && sample(out, 2, 0, 0) == 5);
}

static const char *repeated(const char *part, int count)
{
    const size_t length = strlen(part);
    char *all = scratch(length * count + 1);
    for (size_t i = 0; i < length * count; i++)
        all[i] = part[i % length];
    return all;
}

TEST(long_and_deep_formulas_run)
{
    AVFrame *in = new_frame("yuv444p16", 150, 3);
    const struct {
        const char *formula;
        int times_x;
    } cases[] = {{text("0%s", repeated(text("+(%sX)", repeated("X+X-X-X+", 20)), 390)), 390},
                 {text("%sX%s", repeated("X*2+(", 99), repeated(")", 99)), 199},
                 {text("%sX%s", repeated("lerp(", 90), repeated(",X,Y)", 90)), 1},
                 {text("%sX%s", repeated("st(0,X*2)+(", 44), repeated(")", 44)), 89}};
    EACH(one, cases) {
        trying("%.60s", one->formula);
        const AVFrame *out = filtered(text("geq_cuvf='%s':0", one->formula), in);
        EACH_SAMPLE(out, 0, x, y)
            CHECK_EQUAL(sample(out, 0, x, y), x * one->times_x);
    }
}

TEST(faults_name_their_place)
{
    const char *const cases[][2] = {
        {"X + Z", "In lum_expr, at character 5 ('Z'): Z is not one of the variables X, Y, W, H, SW, SH, N, T."},
        {"1+foo(X)", "character 3 ('foo(X)'): there is no function foo()"},
        {"r(X,Y)", "no function r()"},
        {"set(X,Y)", "no function set()"},
        {"(X+1", "at the end: expected an operator or ')'"},
        {"X)", "character 2 (')'): expected an operator or the end"},
        {"X*", "at the end: expected a number"},
        {"min(X)", "min() takes 2 arguments"},
        {"2*random(0)", "character 3 ('random(0)'): random() depends on the samples before it"},
        {"print(X)", "print() cannot run on the GPU"},
        {"st(0,ld(0)+1)", "character 6 ('ld(0)+1)'): ld(0) may see what the sample before stored"},
        {"ifnot(X,st(3,Y));ld(3)", "ld(3) may see"},
        {"while(X,st(3,Y));ld(3)", "ld(3) may see"},
        {"st(X,1)", "must be a fixed number"},
        {repeated("(", 101), "nested more than 100 deep"},
        {text("X%s", repeated("+X", 1001)), "more than 1000 operations"},
        {repeated("1", 65537), "longer than 65536"},
        {text("%sX%s", repeated("st(0,X*2)+(", 60), repeated(")", 60)), "more than 48 values"},
        {text("%sst(0,X)%s", repeated("clip(", 20), repeated(",0,9)", 20)), "more than 262144 steps"}};
    EACH(one, cases)
        CHECK_REFUSED(text("geq_cuvf='%s'", (*one)[0]), new_frame("nv12", 4, 4), (*one)[1]);
}

TEST(what_needs_order_stays_on_the_cpu)
{
    static const char *const graphs[] = {"geq='random(1)*255'", "geq='st(0,ld(0)+1)'"};
    AVFrame *in = scene_frame("yuv420p", 8, 4, 1);
    EACH(graph, graphs) {
        const AVFrame *ours = frames_under_auto(*graph, &in, 0, 1)->at[0];
        CHECK(logged("Left on the CPU: geq") && !logged_lines(AV_LOG_ERROR));
        CHECK_FRAMES(ours, filtered(*graph, in), 0);
    }
}

TEST(other_filters_name_the_place_too)
{
    static const char *const cases[][2] = {
        {"lutyuv_cuvf=y='clip(gammaval(2),minval,maxval'", "at the end: expected an operator or ')'"},
        {"vignette_cuvf=PI/x", "at character 4 ('x'): x is not one of the variables"},
        {"drawbox_cuvf=x=random(0)*iw/", "at the end: expected a number"},
        {"select_cuvf='gt(scene)'", "at character 1 ('gt(scene)'): gt() takes 2 arguments"},
        {"scale_cuvf='half(iw)':8", "there is no function half() here"}};
    AVFrame *in = new_frame("nv12", 16, 16);
    EACH(item, cases)
        CHECK_REFUSED((*item)[0], in, (*item)[1]);
}
