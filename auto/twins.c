#include "twins.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include <libavutil/avstring.h>

#include "plugin/scanner.h"

static const Twin *twin_named(const char *name)
{
    const Twin *const *twin = builtin_twins;
    while (*twin && ((*twin)->supplied_options || !av_match_list(name, (*twin)->names, ',')))
        twin++;
    return *twin;
}

const Twin *twin_for(const AVFilterContext *stock)
{
    return our_filter(stock) ? NULL : twin_named(stock->filter->name);
}

bool compares_as_stock(const AVFilterContext *context)
{
    const Twin *const *twin = builtin_twins;
    while (*twin && !((*twin)->traits & COMPARES && av_match_list(context->filter->name, (*twin)->names, ',')))
        twin++;
    return *twin;
}

bool twin_is_skipped(const Twin *twin)
{
    const char *skipped = getenv("CUVF_AUTO_SKIP");
    return skipped && av_match_list(twin->names, skipped, ',');
}

/* A tonemap moves as a part of zscale's twin. */
static bool can_be_skipped(const char *name)
{
    const Twin *const *twin = builtin_twins;
    while (*twin && !av_match_list(name, (*twin)->names, ','))
        twin++;
    return *twin || !strcmp(name, "tonemap");
}

void check_skipped_names(void)
{
    static atomic_flag checked = ATOMIC_FLAG_INIT;
    const char *rest = getenv("CUVF_AUTO_SKIP");
    if (atomic_flag_test_and_set(&checked))
        return;
    while (rest && *rest) {
        char name[64];
        const size_t length = strcspn(rest, ",");
        snprintf(name, sizeof(name), "%.*s", (int)length, rest);
        if (length && !can_be_skipped(name))
            av_log(NULL, AV_LOG_WARNING,
                   "cuvf --auto: CUVF_AUTO_SKIP has '%s', which is no filter that moves. Give stock names, as in "
                   "scale,eq.\n",
                   name);
        rest += length + (rest[length] == ',');
    }
}

bool mentions_twin(const char *text, unsigned traits)
{
    Scan all;
    bool found = scan_every_filter(text, &all) < 0;
    for (int i = 0; i < all.count; i++) {
        all.mentions[i].name[strcspn(all.mentions[i].name, "@")] = '\0';
        const Twin *twin = twin_named(all.mentions[i].name);
        found |= twin && (twin->traits & traits) == traits;
    }
    scan_free(&all);
    return found;
}
