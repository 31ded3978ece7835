#include "hosts.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "build_config.h"
#include "libraries.h"

#define REFUSE(host, ...) (snprintf((host)->problem, sizeof((host)->problem), __VA_ARGS__), false)
#define REINSTALL "Install cuvf again."

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static Host *hosts;
static bool is_silent;

void hosts_stay_silent(void)
{
    is_silent = true;
}

static void *find(const PartHost *for_part, const char *name)
{
    const Host *host = (const Host *)for_part;
    void *function = symbol_in(host->scope, name, NULL);
    return function || !host->containers ? function : symbol_in(host->containers, name, NULL);
}

static bool check_major(Host *host)
{
    host->major = major_from(symbol_in(host->scope, "avfilter_version", NULL));
    if (host->major < OLDEST_MAJOR || host->major > NEWEST_MAJOR)
        return REFUSE(host, "cuvf " CUVF_VERSION " does not know libavfilter %d. Use FFmpeg 5.1 to 9.0%s.", host->major,
                      host->major > NEWEST_MAJOR ? ", or update cuvf" : "");
    for (const Host *other = host->next; other; other = other->next) {
        if (other->part && other->major == host->major)
            return REFUSE(host, "%s is a second libavfilter %d, and only %s has them. Use it in another process.",
                          host->avfilter->l_name, host->major, other->avfilter->l_name);
    }
    return true;
}

/* An installation has its parts in a subfolder, and a build beside the loader. */
static bool find_part(Host *host)
{
    static const char *const subfolders[] = {"/cuvf", ""};
    char top[PATH_MAX];
    if (!find_loader_folder(top))
        return REFUSE(host, "%s is gone. " REINSTALL, loader_object()->l_name);
    for (size_t i = 0; i < sizeof(subfolders) / sizeof(*subfolders); i++) {
        if (snprintf(host->folder, PATH_MAX, "%s%s", top, subfolders[i]) < PATH_MAX &&
            snprintf(host->part_path, PATH_MAX, "%s/" PART_FILE, host->folder, host->major) < PATH_MAX &&
            !access(host->part_path, F_OK))
            return true;
    }
    return REFUSE(host,
                  "%s/cuvf has no " PART_FILE " for this FFmpeg. Install the cuvf package, or build cuvf with "
                  "PKG_CONFIG_PATH set to that FFmpeg's lib/pkgconfig.",
                  top, host->major);
}

static bool start_part(Host *host)
{
    const char *reason;
    void *part = open_now(host->part_path, &reason);
    if (!part)
        return REFUSE(host, "%s. " REINSTALL, reason);
    const char *(*version)(void);
    __typeof__(cuvf_part_start) *start;
    *(void **)&version = symbol_in(part, "cuvf_version", NULL);
    *(void **)&start = symbol_in(part, "cuvf_part_start", NULL);
    if (!version || !start || strcmp(version(), CUVF_VERSION) != 0)
        return REFUSE(host, "%s is not from cuvf " CUVF_VERSION ". " REINSTALL, host->part_path);

    if (!symbol_in(host->scope, avformat_library.marker, NULL))
        host->containers = library_open(&avformat_library, host->major, host->avfilter);
    host->for_part = (PartHost){find, host->folder, &lock};
    if ((reason = start(&host->for_part)))
        return REFUSE(host, "%s", reason);
    host->part = part;
    return true;
}

const Host *host_of(Object avfilter)
{
    pthread_mutex_lock(&lock);
    Host *host = hosts;
    while (host && host->avfilter != avfilter)
        host = host->next;
    if (!host && (host = calloc(1, sizeof(*host)))) {
        host->next = hosts;
        host->avfilter = avfilter;
        host->scope = library_scope(&avfilter_library, avfilter);
        hosts = host;
        if (!(check_major(host) && find_part(host) && start_part(host)) && !is_silent)
            fprintf(stderr, "cuvf: filters are off: %s\n", host->problem);
    }
    pthread_mutex_unlock(&lock);
    return host;
}
