/* cuvf-bench: our time, the peer's and the floor, in one run. docs/performance.md explains the columns. */
#include <fnmatch.h>
#include <getopt.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <libavutil/avassert.h>
#include <libavutil/avstring.h>
#include <libavutil/parseutils.h>

#include "bench.h"
#include "cuvf.h"
#include "hwctx/device.h"

#define MAIN_JOB "scale_cuvf=1920:-2,tonemap_cuvf"
#define MUST_FIRST_FRAME_SECONDS 1.0
#define MUST_OF_SLOWEST_STAGE 1.2

static const char usage[] = "usage: cuvf-bench [OPTIONS] [CASE_PATTERN...]\n"
                            "\n"
                            "  --clip FILE     real footage instead of a test pattern; a long 4K HDR clip also\n"
                            "                  times whole jobs from NVDEC (cases nvdec*)\n"
                            "  --size WxH      input size (3840x2160, the only one with targets)\n"
                            "  --ffmpeg PATH   the ffmpeg to time (ffmpeg)\n"
                            "  --seconds S     length of each ffmpeg run (1); 0 leaves them out\n"
                            "  --no-twins      leave out the CPU filters\n"
                            "  --filters TEXT  time only this graph, on nv12\n"
                            "  --list          print the cases\n";

#define MAX_FAMILIES 64
#define TARGETS_WIDTH 3840
#define TARGETS_HEIGHT 2160

typedef struct Family {
    char name[32];
    const Case *cases, *end;
} Family;

static Family families[MAX_FAMILIES + 1]; /* ending with an empty one */
static char **patterns;
static bool has_targets;
static int missed;

void add_cases(const char *file, const Case *added, size_t count)
{
    static size_t total;
    av_assert0(total < MAX_FAMILIES);
    Family *family = &families[total++];
    *family = (Family){.cases = added, .end = added + count};
    const char *name = av_basename(file);
    snprintf(family->name, sizeof(family->name), "%.*s", (int)strcspn(name, "."), name);
}

static bool wanted(const char *name)
{
    for (char **pattern = patterns; *pattern; pattern++) {
        if (!fnmatch(*pattern, name, 0))
            return true;
    }
    return !*patterns;
}

static void print_number(double value, int decimals)
{
    if (isnan(value))
        printf(" %8s", "-");
    else
        printf(" %8.*f", decimals, value);
}

static void print_verdict(const char *target, double limit, double value, bool at_most)
{
    if (!has_targets || limit <= 0 || isnan(value))
        return;
    const bool met = at_most ? value <= limit : value >= limit;
    printf("  %s %s %g: %s", target, at_most ? "<=" : ">=", limit, met ? "met" : "MISSED");
    missed += !met;
}

typedef struct Peer {
    const char *name; /* NULL if the case has none of this kind */
    double time;
    double ours; /* timed in the same way */
} Peer;

static double lead_over(const Peer *peer)
{
    return peer->time / peer->ours;
}

static const Peer *closest_of(const Peer *peers, size_t count)
{
    const Peer *closest = peers;
    for (const Peer *peer = peers; peer < peers + count; peer++) {
        if (isnan(lead_over(closest)) || lead_over(peer) < lead_over(closest))
            closest = peer;
    }
    return closest;
}

static void print_peers(const Setup *setup, const Peer *peers, size_t count)
{
    for (const Peer *peer = peers; peer < peers + count; peer++) {
        if (peer->name && !isnan(lead_over(peer)))
            printf("  %s %.2fx", peer->name, lead_over(peer));
        else if (peer->name && setup->seconds > 0)
            printf("  %s did not run", peer->name);
    }
}

/* Gives the setup at the case's own size. */
static Setup prepare_case(Setup setup, const Case *chosen)
{
    setup.width = chosen->width ? chosen->width : setup.width / FFMAX(chosen->columns, 1);
    setup.height = chosen->height ? chosen->height : setup.height / FFMAX(chosen->rows, 1);
    if (chosen->write_graphs)
        chosen->write_graphs(&setup);
    return setup;
}

static double run_case(Setup setup, const Case *measured, double time_before)
{
    setup = prepare_case(setup, measured);
    const GpuTimes times = time_on_gpu(&setup, measured);
    const bool has_peer_filter = measured->peer || measured->vulkan_peer;
    const double in_tool = has_peer_filter ? time_in_ffmpeg(&setup, measured, measured->filters, CUDA_FRAMES) : NAN;
    /* The tool counts frames as they are queued, so it runs ahead of a slow kernel until the driver's queue is full. */
    const double ours = in_tool < times.gpu ? times.gpu : in_tool;
    const char *timed_peer = measured->timed_peer ? measured->timed_peer : "npp";
    const Peer peers[] = {
        {measured->peer ? "cuda" : NULL, time_in_ffmpeg(&setup, measured, measured->peer, CUDA_FRAMES), ours},
        {measured->vulkan_peer ? "vulkan" : NULL,
         time_in_ffmpeg(&setup, measured, measured->vulkan_peer, VULKAN_FRAMES), ours},
        {measured->time_peer ? timed_peer : NULL, times.peer, times.gpu}};
    const Peer *closest = closest_of(peers, FF_ARRAY_ELEMS(peers));
    const double twin =
        setup.without_twins ? NAN : time_in_ffmpeg(&setup, measured, measured->cpu_twin, SOFTWARE_FRAMES);
    missed += isnan(times.gpu);

    printf("%-22s", measured->name);
    print_number(times.gpu, 1);
    print_number(times.floor, 1);
    print_number(times.gpu / times.floor, 2);
    print_number(times.host, 1);
    print_number(times.memory_frames, 1);
    print_number(ours, 1);
    print_number(closest->time, 1);
    print_number(lead_over(closest), 2);
    print_number(twin, 0);
    if (measured->width)
        printf("  always %dx%d", measured->width, measured->height);
    print_peers(&setup, peers, FF_ARRAY_ELEMS(peers));
    print_verdict("floor", measured->must_floor, times.gpu / times.floor, true);
    print_verdict("microseconds", measured->must_microseconds, times.gpu, true);
    print_verdict("host", measured->must_host, times.host, true);
    print_verdict("growth", measured->must_growth, times.gpu / time_before, true);
    print_verdict("twin", measured->must_twin, twin / times.gpu, false);
    print_verdict("peer", measured->must_peer, lead_over(measured->peer ? peers : closest), false);
    printf("\n");
    return times.gpu;
}

static void run_cases(const Setup *setup)
{
    printf("%-22s %8s %8s %8s %8s %8s %8s %8s %8s %8s\n", "microseconds a frame", "gpu", "floor", "x floor", "host",
           "scratch", "ffmpeg", "peer", "x faster", "cpu twin");
    double upload = NAN;
    double chain = NAN;
    double time = NAN;
    for (const Family *family = families; family->cases; family++) {
        int shown = 0;
        for (const Case *measured = family->cases; measured < family->end; measured++) {
            if (wanted(measured->name) && !shown++)
                printf("family: %s\n", family->name);
            time = wanted(measured->name) ? run_case(*setup, measured, time) : NAN;
            upload = strcmp(measured->name, "upload") ? upload : time;
            chain = strcmp(measured->name, "up-scale-down") ? chain : time;
        }
    }
    if (!isnan(chain / upload)) {
        printf("overlap: up-scale-down takes %.2f times its slowest stage, the upload.", chain / upload);
        print_verdict("ratio", MUST_OF_SLOWEST_STAGE, chain / upload, true);
        printf("\n");
    }
}

static const struct {
    const char *name, *filters;
    bool automatic;
    double must;
} decoder_jobs[] = {
    {"nvdec", MAIN_JOB, false, 0.97},
    {"nvdec-auto", "scale=1920:-2,unsharp,eq=contrast=1.1", true, 0.9},
    {"nvdec-auto-recipe",
     "zscale=t=linear:npl=100,format=gbrpf32le,zscale=p=bt709,tonemap=hable:desat=0,zscale=t=bt709:m=bt709:r=tv,"
     "format=yuv420p",
     true, 0.9},
};

static void run_decoder_jobs(const Setup *setup)
{
    double alone = 0;
    for (size_t i = 0; i < FF_ARRAY_ELEMS(decoder_jobs); i++) {
        if (!wanted(decoder_jobs[i].name))
            continue;
        alone = alone ? alone : time_from_decoder(setup, "null", false);
        const double job = time_from_decoder(setup, decoder_jobs[i].filters, decoder_jobs[i].automatic);
        if (isnan(job / alone))
            printf("%s did not run.", decoder_jobs[i].name);
        else
            printf("%s: %.0f fps, where decoding alone gives %.0f.", decoder_jobs[i].name, 1e6 / job, 1e6 / alone);
        print_verdict("share", decoder_jobs[i].must, alone / job, false);
        printf("\n");
    }
}

static double best_first_frame(const Setup *setup, const char *filters)
{
    const Case hdr = {.format = "p010"};
    double best = NAN;
    for (int i = 0; i < 3; i++)
        best = fmin(best, time_first_frame(setup, &hdr, filters));
    return best;
}

static void run_first_frame(const Setup *setup)
{
    const double bare = best_first_frame(setup, "null");
    const double extra = best_first_frame(setup, MAIN_JOB) - bare;
    printf("first-frame: %.2f s more than the %.2f s of no filter, with no JIT cache.", extra, bare);
    print_verdict("seconds", MUST_FIRST_FRAME_SECONDS, extra, true);
    printf("\n");
}

static int run_given(const Setup *setup, const char *filters)
{
    const GpuTimes times = time_on_gpu(setup, &(Case){.format = "nv12", .filters = filters});
    if (isnan(times.gpu))
        return EXIT_FAILURE;
    printf("%.1f microseconds a frame (floor %.1f, host %.1f), %.3f s to the first frame, %.0f MB of scratch.\n",
           times.gpu, times.floor, times.host, times.first_frame / 1e6, times.memory_bytes / 1e6);
    return EXIT_SUCCESS;
}

/* On one line, although a graph may hold several. */
static void list_case(const char *name, const char *input, const char *filters)
{
    printf("%-22s %-8s ", name, input);
    for (const char *letter = filters; letter && *letter; letter++) {
        if (*letter == '\n')
            fputs("\\n", stdout);
        else
            putchar(*letter);
    }
    putchar('\n');
}

static int list_cases(const Setup *setup)
{
    for (const Family *family = families; family->cases; family++) {
        for (const Case *listed = family->cases; listed < family->end; listed++) {
            prepare_case(*setup, listed);
            list_case(listed->name, listed->format, listed->filters);
        }
    }
    for (size_t i = 0; i < FF_ARRAY_ELEMS(decoder_jobs); i++)
        list_case(decoder_jobs[i].name, "clip", decoder_jobs[i].filters);
    list_case("first-frame", "p010", MAIN_JOB);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    static const struct option options[] = {
        {"clip", 1, NULL, 'c'},    {"size", 1, NULL, 'z'},     {"ffmpeg", 1, NULL, 'f'},
        {"seconds", 1, NULL, 's'}, {"no-twins", 0, NULL, 't'}, {"list", 0, NULL, 'l'},
        {"help", 0, NULL, 'h'},    {"filters", 1, NULL, 'g'},  {0}};
    char launcher[PATH_MAX] = "cuvf";
    if (realpath("/proc/self/exe", launcher))
        memcpy(strrchr(launcher, '/') + 1, "cuvf", sizeof("cuvf"));
    Setup setup = {
        .ffmpeg = "ffmpeg", .launcher = launcher, .width = TARGETS_WIDTH, .height = TARGETS_HEIGHT, .seconds = 1};
    const char *given = NULL;
    bool lists = false;
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        if (option == 'l')
            lists = true;
        else if (option == 'c')
            setup.clip = optarg;
        else if (option == 'f')
            setup.ffmpeg = optarg;
        else if (option == 'g')
            given = optarg;
        else if (option == 's')
            setup.seconds = strtod(optarg, NULL);
        else if (option == 't')
            setup.without_twins = true;
        else if (option != 'z' || av_parse_video_size(&setup.width, &setup.height, optarg) < 0)
            return fputs(usage, option == 'h' ? stdout : stderr) < 0 || option != 'h';
    }
    if (lists)
        return list_cases(&setup);
    patterns = argv + optind;
    has_targets = setup.width == TARGETS_WIDTH && setup.height == TARGETS_HEIGHT;

    av_log_set_level(AV_LOG_WARNING);
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (driver_problem()) {
        fprintf(stderr, "cuvf-bench needs a real GPU. %s\n", driver_problem());
        return EXIT_FAILURE;
    }
    cuvf_print_info(stdout);
    printf("input: %dx%d, %s\n\n", setup.width, setup.height, setup.clip ? setup.clip : "test pattern");
    if (given)
        return run_given(&setup, given);
    run_cases(&setup);
    if (setup.seconds > 0 && setup.clip)
        run_decoder_jobs(&setup);
    if (setup.seconds > 0 && wanted("first-frame"))
        run_first_frame(&setup);
    return missed ? EXIT_FAILURE : EXIT_SUCCESS;
}
