/* nlmeans_cuvf: non-local means denoising. */
#include "engine/detail/detail_filter.h"
#include "engine/options.h"

#define MAX_SIZE 99
/* A patch whose squared 8-bit differences add up to the square of this times the strength has the weight 1 / e. */
#define LEVELS_PER_STRENGTH 10

DECLARE_GPU_KERNEL(nlmeans);

typedef struct Nlmeans {
    DetailFilter base;
    double strength;
    int patch, chroma_patch, search, chroma_search;
} Nlmeans;

#define STATE Nlmeans
static const AVOption options[] = {
    OPTION_DOUBLE("s", strength, 1, 1, 30, "denoising strength"),
    OPTION_INT("p", patch, 7, 0, MAX_SIZE, "patch size"),
    OPTION_INT("pc", chroma_patch, 0, 0, MAX_SIZE, "patch size for chroma; 0 takes p"),
    OPTION_INT("r", search, 15, 0, MAX_SIZE, "size of the search window"),
    OPTION_INT("rc", chroma_search, 0, 0, MAX_SIZE, "size of the search window for chroma; 0 takes r"),
    COMMON_OPTIONS,
};

static int init(Filter *filter)
{
    Nlmeans *nlmeans = (Nlmeans *)filter;
    detail_make_odd(filter, "p", &nlmeans->patch);
    detail_make_odd(filter, "r", &nlmeans->search);
    nlmeans->chroma_patch = nlmeans->chroma_patch ? nlmeans->chroma_patch : nlmeans->patch;
    nlmeans->chroma_search = nlmeans->chroma_search ? nlmeans->chroma_search : nlmeans->search;
    detail_make_odd(filter, "pc", &nlmeans->chroma_patch);
    detail_make_odd(filter, "rc", &nlmeans->chroma_search);
    return 0;
}

static int plan(void *state, const DetailPlane *plane, Treatment *treatment)
{
    const Nlmeans *nlmeans = state;
    const int patch_radius = (plane->index ? nlmeans->chroma_patch : nlmeans->patch) / 2;
    const int search_radius = (plane->index ? nlmeans->chroma_search : nlmeans->search) / 2;
    if (plane->index == ALPHA || !search_radius)
        return 0;
    const double level = 1 << (plane->layout->depth + plane->layout->shift - 8);
    DetailStep *step =
        detail_add_step(treatment, &GPU_KERNEL(nlmeans), NLMEANS_COLUMNS - 2 * patch_radius, NLMEANS_ROWS);
    step->by_channel = true;
    /* For each candidate, a thread adds up a run of samples and a patch's margins. */
    step->block_cost = (2 * search_radius + 1) * (2 * search_radius + 1) * (NLMEANS_RUN + 2 * patch_radius);
    step->settings.nlmeans = (NlmeansSettings){
        patch_radius, search_radius, (float)(sqrt(M_LOG2E) / (LEVELS_PER_STRENGTH * nlmeans->strength * level))};
    return 0;
}

const GpuFilterType nlmeans_filter =
    DETAIL_FILTER("nlmeans_cuvf", "Denoise by non-local means on the GPU.", options, plan, .init = init);

const Twin nlmeans_twin = {"nlmeans", &nlmeans_filter.type};
