/* All that the loader does before a process calls FFmpeg. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "built_in.h"
#include "cuvf.h"
#include "hosts.h"

static int is_avfilter(struct dl_phdr_info *info, size_t size, void *opaque)
{
    (void)size, (void)opaque;
    return strstr(info->dlpi_name, "libavfilter") != NULL;
}

__attribute__((constructor)) static void at_start(void)
{
    objects_note_start();
    const char *describe = getenv(DESCRIBE_VARIABLE);
    if (describe && (!strcmp(describe, DESCRIBE_ANY) || dl_iterate_phdr(is_avfilter, NULL))) {
        /* The description has the problem's line too. */
        hosts_stay_silent();
        cuvf_print_info(stdout);
        fflush(stdout);
        _exit(cuvf_problem() ? EXIT_FAILURE : EXIT_SUCCESS);
    }
    /* A static FFmpeg would never call, and so never be told. */
    if (!is_tool_name(program_invocation_short_name) || dl_iterate_phdr(is_avfilter, NULL) ||
        built_into("/proc/self/exe") != FFMPEG_BUILT_IN)
        return;
    fprintf(stderr, "cuvf: filters are off: " STATIC_FFMPEG_LINE "\n", program_invocation_name);
    if (describe)
        _exit(EXIT_FAILURE);
}
