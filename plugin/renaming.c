#include "renaming.h"

#include <string.h>

#include "scanner.h"
#include "stock.h"
#include "twin.h"

static bool is_outdated(const Mention *mention)
{
    const size_t length = strcspn(mention->name, "@");
    for (const Twin *const *twin = builtin_twins; mention->arguments && *twin; twin++) {
        if ((*twin)->stock_is_too_old && !strncmp((*twin)->names, mention->name, length) && !(*twin)->names[length])
            return (*twin)->stock_is_too_old(mention->arguments);
    }
    return false;
}

static int write_filter(AVBPrint *out, const char *text, const Mention *mention)
{
    size_t rest = mention->begin;
    if (is_outdated(mention)) {
        const int length = (int)strcspn(mention->name, "@");
        av_bprintf(out, "%.*s_cuvf%s", length, mention->name, mention->name + length);
        rest = mention->name_end;
    }
    av_bprint_append_data(out, text + rest, mention->end - rest);
    return 0;
}

int rename_outdated_filters(const char *text, char **renamed)
{
    *renamed = NULL;
    if (!auto_is_asked_for() || stock_mismatch())
        return 0;
    Scan all;
    bool any = false;
    int status = scan_every_filter(text, &all);
    for (int i = 0; status >= 0 && i < all.count; i++)
        any |= is_outdated(&all.mentions[i]);
    if (status >= 0 && any)
        status = scan_rewrite(text, &all, write_filter, renamed);
    scan_free(&all);
    return status;
}
