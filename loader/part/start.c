/* The linkage of a part, which the loader opens. */
#include "start.h"

#include <stdio.h>

#include "imports.h"
#include "plugin/linkage.h"
#include "plugin/tool.h"

const PartHost *part_host;

void *stock_function(const char *name)
{
    return part_host->find(part_host, name);
}

static void *find_in_ffmpeg(const void *source, const char *name)
{
    (void)source;
    return stock_function(name);
}

const char *cuvf_part_start(const PartHost *host)
{
    static char problem[160];
    if (part_host)
        return "two copies of libcuvf share one folder of parts. Preload or link only one.";
    part_host = host;
    const char *missing = imports_bind("av", find_in_ffmpeg, NULL);
    if (missing) {
        snprintf(problem, sizeof(problem), "this FFmpeg lacks %s(). Use a release from 5.1 to 9.0, with libavformat.",
                 missing);
        return problem;
    }
    tool_calls_come_through(host->in_loader);
    library_start();
    return NULL;
}
