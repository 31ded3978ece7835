/* Gives every option of every filter values at and past its limits: in the graph, as a command, and several at once.
 * Each run must end in frames or in an error that names the cause, and leave nothing behind. A refused command must
 * change nothing.
 *
 * CUVF_SWEEP=SEED[:PERCENT] chooses the seed and the share of the runs that is made. From 100 on all values are tried,
 * and more only adds combinations. With the variable set, each run is printed before it starts.
 */
#include <ctype.h>
#include <unistd.h>

#include <libavutil/avstring.h>
#include <libavutil/file.h>
#include <libavutil/lfg.h>

#include "plugin/filter.h"
#include "tests/support/example.h"
#include "tests/support/graph.h"

#define DEFAULT_PERCENT 100
#define COMBINATIONS 100 /* for each example, at 100 percent */
#define MAX_SETTINGS 12
#define FRAMES 3
#define HANG_SECONDS 120

typedef struct Setting {
    const AVOption *option;
    const char *value;
} Setting;

typedef struct Sweep {
    AVLFG random;
    unsigned percent;
    bool prints;
    int runs, refusals, faults;

    const Example *example;
    const FilterType *type;
    const char *graph;
    Setting settings[4096]; /* all that are worth trying on the example */
    int setting_count;
} Sweep;

static const char *const numbers[] = {"0",     "1",    "-1",  "2",   "0.5",  "1e-30", "255",     "32768",
                                      "1e300", "-1e9", "nan", "inf", "-inf", "",      "nonsense"};
static const char *const expressions[] = {"2147483647", "-2147483648", "4294967296", "16384",     "16385",
                                          "-1e300",     "1e19",        "0/0",        "1/(n-1)",   "1e18*n",
                                          "-1e9*t",     "sqrt(-n)",    "iw*ih",      "random(0)", "((1)"};
static const char *const words[] = {" ",
                                    "%s%n%",
                                    "%{",
                                    "%{e:1/0}%{eif:1e300:d:64}%{eif:0/0:x}",
                                    "%{pts:hms:1e300}%{pts:gmtime:-1e300}",
                                    "\xff\xc0\n\t\xe2\x80\xae",
                                    "\\':,;[=]",
                                    "||||",
                                    "2147483647|-2147483648|2147483647",
                                    "0_0|2147483647_-2147483648",
                                    "0_0|w9_h0+h0",
                                    "99:99:99;99",
                                    "strength=1e300",
                                    "strength=0/0|=",
                                    "FontSize=1e9,Outline=-1",
                                    "red@2"};
static const char *const sizes[] = {"1x1",     "0x0",     "-2x2",        "3x5",          "1024x1", "16384x1",
                                    "1x16384", "16385x1", "16000x16000", "2147483647x1", "none"};
static const char *const durations[] = {"1us", "-1us", "0.04", "9223372036854", "-9223372036854", "99:99:99"};
static const char *const ratios[] = {"1/0", "0/0", "1/2147483647", "2147483647/1", "30000/1001"};
static const char *const colours[] = {"white@0", "red@2", "red@nan", "0xffffffff", "#12", "", "nonsense"};
static const char *const formats[] = {"nv12", "p010", "yuv444p16", "yuva420p", "rgba",  "gbrp",    "gray", "gbrpf32",
                                      "pal8", "cuda", "monow",     "uyvy422",  "rgb24", "yuv410p", "none"};

/* libavfilter's own option, for filters with a timeline. */
static const AVOption enable = {.name = "enable", .help = "", .offset = -1, .type = AV_OPT_TYPE_STRING};

static unsigned draw(Sweep *sweep, unsigned count)
{
    CHECK(count);
    return av_lfg_get(&sweep->random) % count;
}

static void add(Sweep *sweep, const AVOption *option, const char *value)
{
    CHECK(sweep->setting_count < (int)FF_ARRAY_ELEMS(sweep->settings));
    sweep->settings[sweep->setting_count++] = (Setting){option, value};
}

#define ADD_EACH(values) \
    EACH(value, values)  \
    add(sweep, option, *value)

static bool is_alias(const AVOption *other, const AVOption *option)
{
    return other->type != AV_OPT_TYPE_CONST && other->offset == option->offset;
}

static bool names_a_file(const FilterType *type, const AVOption *option)
{
    for (const AVOption *other = type->options; other->name; other++) {
        if (is_alias(other, option) &&
            (strstr(other->name, "file") || strstr(other->name, "dir") || av_match_name(other->name, "plot,log_path")))
            return true;
    }
    return false;
}

/* A filter may write to these, so all lie in temporary folders. */
static void add_paths(Sweep *sweep, const AVOption *option)
{
    static const char junk[] = "\xff\xfe nonsense\n\0\1";
    static const char *const names[] = {"junk", "junk.cube", "junk.3dl", "junk.srt", "junk.ass", "junk.ptx"};
    EACH(name, names) {
        add(sweep, option, temporary_file(*name, junk, sizeof(junk)));
        add(sweep, option, temporary_file(*name, "", 0));
    }
    const char *file = temporary_file("file", "", 0);
    add(sweep, option, av_dirname((char *)text("%s", file)));
    add(sweep, option, text("%s/beneath", file));
    add(sweep, option, text("%s.missing/file", file));
    add(sweep, option, text("%s%05000d", file, 0));
}

static void add_limits(Sweep *sweep, const AVOption *option)
{
    const double limits[] = {option->min, option->max, option->min - 1, option->max + 1,
                             (option->min + option->max) / 2};
    EACH(limit, limits)
        add(sweep, option, text("%.17g", *limit));
    for (const AVOption *choice = sweep->type->options; option->unit && choice->name; choice++) {
        if (choice->type == AV_OPT_TYPE_CONST && !strcmp(choice->unit, option->unit))
            add(sweep, option, choice->name);
    }
    /* The gaps between the choices. */
    for (int value = 3; option->unit && value < FFMIN(option->max, 64); value++)
        add(sweep, option, text("%d", value));
}

static void add_values(Sweep *sweep, const AVOption *option)
{
    switch (option->type) {
    case AV_OPT_TYPE_STRING:
        if (names_a_file(sweep->type, option)) {
            add_paths(sweep, option);
            return;
        }
        ADD_EACH(expressions);
        ADD_EACH(words);
        add(sweep, option, text("%03000d", 1));
        break;
    case AV_OPT_TYPE_COLOR:
        ADD_EACH(colours);
        return;
    case AV_OPT_TYPE_IMAGE_SIZE:
        ADD_EACH(sizes);
        break;
    case AV_OPT_TYPE_PIXEL_FMT:
        ADD_EACH(formats);
        break;
    case AV_OPT_TYPE_DURATION:
        ADD_EACH(durations);
        break;
    case AV_OPT_TYPE_RATIONAL:
        ADD_EACH(ratios);
        break;
    default:
        add_limits(sweep, option);
    }
    ADD_EACH(numbers);
}

/* The example's graph, with a temporary copy in place of its file. */
static const char *graph_of(const Example *example)
{
    const char *arguments = example->arguments;
    const char *mark = arguments ? strstr(arguments, "%s/") : NULL;
    if (!mark)
        return example_graph(example);
    const int length = (int)strcspn(mark + 3, ":");
    const char *path = source_path(text("%.*s", length, mark + 3));
    uint8_t *contents;
    size_t size;
    CHECK_OK(av_file_map(path, &contents, &size, 0, NULL));
    const char *copy = temporary_file(av_basename(path), contents, size);
    av_file_unmap(contents, size);
    return text("%s=%.*s%s%s", example->filter, (int)(mark - arguments), arguments, copy, mark + 3 + length);
}

static void turn_to(Sweep *sweep, const Example *example)
{
    const FilterType *const *type = builtin_filters;
    while (*type && strcmp((*type)->name, example->filter) != 0)
        type++;
    CHECK(*type);
    sweep->example = example;
    sweep->type = *type;
    sweep->graph = graph_of(example);
    sweep->setting_count = 0;
    for (const AVOption *option = (*type)->options; option->name; option++) {
        const AVOption *first = (*type)->options;
        while (first != option && !is_alias(first, option))
            first++;
        if (option->type != AV_OPT_TYPE_CONST && first == option)
            add_values(sweep, option);
    }
    if ((*type)->flags & FILTER_TIMELINE) {
        EACH(value, expressions)
            add(sweep, &enable, *value);
    }
}

static const char *escaped(const char *value, const char *special)
{
    char *result;
    CHECK_OK(av_escape(&result, value, special, AV_ESCAPE_MODE_BACKSLASH, AV_ESCAPE_FLAG_WHITESPACE));
    at_test_end(av_free, result);
    return result;
}

static bool logged_word(const char *word)
{
    const char *log = logged_text();
    for (const char *at = log; *word && (at = av_stristr(at, word)); at++) {
        if ((at == log || !isalnum((uint8_t)at[-1])) && !isalnum((uint8_t)at[strlen(word)]))
            return true;
    }
    return false;
}

static bool logged_any_word(const char *phrase, size_t shortest)
{
    char *rest;
    for (char *word = av_strtok((char *)text("%s", phrase), " ,:;|='{}-", &rest); word;
         word = av_strtok(NULL, " ,:;|='{}-", &rest)) {
        if (strlen(word) >= shortest && logged_word(word))
            return true;
    }
    return false;
}

/* The message must have the option's name, a word of its help or a piece of its value, or be about a result. */
static bool cause_is_named(const Sweep *sweep, const Setting *settings, int count)
{
    bool named = logged_any_word("size memory", 0);
    for (const Setting *setting = settings; setting < settings + count; setting++) {
        const AVOption *option = setting->option;
        named |= logged_word(option->name) || logged_any_word(option->help, 4) || logged_any_word(setting->value, 1) ||
                 logged(text("'%.40s%s", setting->value, *setting->value ? "" : "'"));
        for (const AVOption *other = sweep->type->options; other->name; other++)
            named |= is_alias(other, option) && logged_word(other->name);
    }
    return named;
}

static bool ended_well(const Sweep *sweep, const Setting *settings, int count, int status, int frames)
{
    if (status < 0)
        return logged_lines(AV_LOG_ERROR) && cause_is_named(sweep, settings, count);
    /* Some options may drop every frame, and one sets the level of a line in the log. */
    bool drops_frames = !strcmp(sweep->type->name, "select_cuvf");
    bool sets_level = false;
    for (int i = 0; i < count; i++) {
        drops_frames |= !strcmp(settings[i].option->name, "sc_pass");
        sets_level |= !strcmp(settings[i].option->name, "log");
    }
    return (frames || drops_frames) && (sets_level || !logged_lines(AV_LOG_ERROR));
}

static AVFrame *some_picture(Sweep *sweep)
{
    static const char *const layouts[] = {"nv12", "p010", "yuv420p", "yuv444p", "rgba"};
    const int side = 8;
    const char *format = layouts[draw(sweep, FF_ARRAY_ELEMS(layouts))];
    AVFrame *frame = scene_frame(format, side + 3 + (int)draw(sweep, 2), side, 1);
    return frame_depth(frame) > 8 ? tag_hdr(frame, AVCOL_TRC_SMPTE2084) : frame;
}

/* The command, if there is one, comes after the first frame. */
static int run_frames(const char *description, AVFrame *picture, const Setting *command, int *answer, Frames *out)
{
    AVFrame *inputs[GRAPH_MAX_INPUTS];
    EACH(input, inputs)
        *input = picture;
    Graph *graph = new_graph();
    int status = graph_open(graph, description, inputs);
    /* It keeps nothing between frames, and with its widest search would take a third of the sweep's time. */
    const int frames = !command && av_strstart(description, "nlmeans_cuvf", NULL) ? 1 : FRAMES;
    for (picture->pts = 0; status >= 0 && picture->pts < frames; picture->pts++) {
        if (command && picture->pts == 1)
            *answer = graph_command(graph, text("%.*s", (int)strcspn(description, "="), description),
                                    command->option->name, command->value);
        for (int i = 0; status >= 0 && i < graph->source_count; i++)
            status = graph_send(graph, i, picture);
        if (status >= 0)
            status = graph_collect(graph, 0, out);
    }
    for (int i = 0; status >= 0 && i < graph->source_count; i++)
        status = graph_send(graph, i, NULL);
    return status < 0 ? status : graph_collect(graph, 0, out);
}

static bool is_as_without_command(const char *description, AVFrame *picture, const Frames *out)
{
    Frames plain = {0};
    CHECK_OK(run_frames(description, picture, NULL, NULL, &plain));
    bool same = out->count == plain.count;
    for (int i = 0; same && i < plain.count; i++)
        same = frame_checksum(to_host(out->at[i])) == frame_checksum(to_host(plain.at[i]));
    return same;
}

static void run(Sweep *sweep, const Setting *settings, int count, bool as_command)
{
    const size_t mark = resource_mark();
    const char *description = sweep->graph;
    for (int i = 0; !as_command && i < count; i++)
        description = text("%s%c%s=%s", description, strchr(description, '=') ? ':' : '=', settings[i].option->name,
                           escaped(escaped(settings[i].value, ":="), ",;[]"));
    /* Padding, frame rates and durations have no limit. */
    if (av_match_name(sweep->type->name, "tpad_cuvf,framerate_cuvf,zoompan_cuvf"))
        description = text("%s,trim=end_frame=8", description);
    AVFrame *picture = some_picture(sweep);
    const char *name =
        text("%dx%d %s, %.300s%s", picture->width, picture->height, av_get_pix_fmt_name(picture->format), description,
             as_command ? text(" <- %s %.80s", settings->option->name, settings->value) : "");
    trying("%s", name);
    if (sweep->prints)
        puts(name);

    alarm(HANG_SECONDS);
    clear_log();
    Frames out = {0};
    int answer = 0;
    int status = run_frames(description, picture, as_command ? settings : NULL, &answer, &out);
    const bool is_intact = answer >= 0 || (status >= 0 && is_as_without_command(description, picture, &out));
    status = FFMIN(status, answer);
    sweep->runs++;
    sweep->refusals += status < 0;
    if (!is_intact || !ended_well(sweep, settings, count, status, out.count)) {
        printf("%s\n    gave %d %sframes and '%s', and said: %.300s\n", name, out.count, is_intact ? "" : "changed ",
               av_err2str(status), logged_text());
        sweep->faults++;
    }
    release_since(mark);
}

static void restore(void *unused)
{
    (void)unused;
    alarm(0);
    emulator_configure("memory=8192");
}

static void sweep_examples(void (*make_runs)(Sweep *sweep))
{
    /* A small GPU refuses the pictures that would take the emulator minutes. */
    emulator_configure("memory=32");
    at_test_end(restore, NULL);
    const char *chosen = getenv("CUVF_SWEEP");
    char *end = "";
    Sweep *sweep = scratch(sizeof(*sweep));
    const unsigned seed = chosen ? strtoul(chosen, &end, 10) : 1;
    sweep->percent = *end == ':' ? strtoul(end + 1, NULL, 10) : DEFAULT_PERCENT;
    sweep->prints = chosen;

    EACH_EXAMPLE(example) {
        const size_t mark = resource_mark();
        /* So that CUVF_TEST_FILTER repeats one filter's runs. */
        av_lfg_init(&sweep->random, seed);
        turn_to(sweep, example);
        const int refusals = sweep->refusals;
        run(sweep, NULL, 0, false);
        CHECK_EQUAL(sweep->refusals, refusals);
        const long objects = emulator_count("objects");
        make_runs(sweep);
        trying("%s", sweep->graph);
        CHECK_EQUAL(emulator_count("objects"), objects);
        release_since(mark);
    }
    clear_log();
    if (sweep->faults)
        FAIL("%d of %d runs ended badly", sweep->faults, sweep->runs);
}

static void run_each_value(Sweep *sweep)
{
    for (int i = 0; i < sweep->setting_count; i++) {
        if (draw(sweep, 100) < sweep->percent)
            run(sweep, &sweep->settings[i], 1, false);
    }
}

static void run_each_command(Sweep *sweep)
{
    for (int i = 0; i < sweep->setting_count; i++) {
        if (sweep->settings[i].option->flags & AV_OPT_FLAG_RUNTIME_PARAM && draw(sweep, 100) < sweep->percent)
            run(sweep, &sweep->settings[i], 1, true);
    }
}

/* Builds on values that were accepted, since most of the others never get past the parser. */
static void run_combinations(Sweep *sweep)
{
    Setting settings[MAX_SETTINGS];
    int count = 0;
    for (unsigned i = 0; i < COMBINATIONS * sweep->percent / 100; i++) {
        const int refusals = sweep->refusals;
        settings[count] = sweep->settings[draw(sweep, sweep->setting_count)];
        run(sweep, settings, count + 1, false);
        count = (count + (sweep->refusals == refusals)) % MAX_SETTINGS;
    }
}

TEST(values)
{
    sweep_examples(run_each_value);
}

TEST(commands)
{
    sweep_examples(run_each_command);
}

TEST(combinations)
{
    sweep_examples(run_combinations);
}
