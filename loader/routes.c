#include "routes.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "hosts.h"

struct Route {
    Route *next;
    const void *return_address;
    Call *target;
};

void *in_later_cuvf(const Symbol *symbol)
{
    void *function = symbol_in(RTLD_NEXT, symbol->name, symbol->version);
    return is_cuvf(object_at(function)) ? function : NULL;
}

/* For a program that asks for filters where there is no FFmpeg at all. */
static intptr_t find_nothing(void)
{
    return 0;
}

static Object avfilter_of_tool(Object caller)
{
    const bool is_tool = is_program(caller) && !strncmp(program_invocation_short_name, "ffmpeg", strlen("ffmpeg"));
    return is_tool ? object_at(symbol_in(RTLD_NEXT, avfilter_library.marker, NULL)) : NULL;
}

static void *find_target(const Symbol *symbol, Object caller)
{
    void *target = in_later_cuvf(symbol);
    if (target)
        return target;
    Object copy = library_for(symbol, caller);
    Object avfilter = symbol->library == &avfilter_library ? copy : avfilter_of_tool(caller);
    const Host *host = avfilter ? host_of(avfilter) : NULL;
    if (host && host->part)
        target = symbol_in(host->part, symbol->name, NULL);
    if (!target && copy)
        target = symbol_in(library_scope(symbol->library, copy), symbol->name, NULL);
    return target ? target : (void *)find_nothing;
}

Call *route(Entry *entry, const void *return_address)
{
    for (const Route *known = entry->routes; known; known = known->next) {
        if (known->return_address == return_address)
            return known->target;
    }
    objects_prepare();
    Call *target;
    *(void **)&target = find_target(&entry->symbol, object_at(return_address));
    Route *added = malloc(sizeof(*added));
    if (added) {
        *added = (Route){entry->routes, return_address, target};
        while (!atomic_compare_exchange_weak(&entry->routes, &added->next, added))
            continue;
    }
    return target;
}
