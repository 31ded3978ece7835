/* The package opens a part itself: the loader could not know which of a process's FFmpegs is PyAV's. */
#include <dlfcn.h>
#include <limits.h>
#include <string.h>

#include "loader/part/start.h"
#include "native.h"

static void *scope;

static void *find(const PartHost *host, const char *name)
{
    (void)host;
    /* PyAV drops FFmpeg's log, and exceptions should carry cuvf's lines. */
    return strcmp(name, "av_log") != 0 ? dlsym(scope, name) : (void *)log_and_keep;
}

const char *cuvf_python_start(const char *module, const char *folder)
{
    static char own_folder[PATH_MAX];
    static const PartHost host = {find, own_folder, &scope};
    if (!(scope = dlopen(module, RTLD_LAZY | RTLD_NOLOAD)))
        return "PyAV's filter module is not loaded.";
    /* The launcher's loader may have come first. */
    if (part_host)
        return part_host->find(part_host, "avfilter_version") == dlsym(scope, "avfilter_version")
                   ? cuvf_problem()
                   : "this cuvf already serves another FFmpeg than PyAV's. Start Python without the launcher.";
    snprintf(own_folder, sizeof(own_folder), "%s", folder);
    const char *problem = cuvf_part_start(&host);
    return problem ? problem : cuvf_problem();
}
