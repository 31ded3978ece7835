#include "check_kernel.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "environment.h"
#include "hwctx/jit/nvrtc.h"
#include "paths.h"
#include "video/byte_order_mark.h"

#define MAX_FILE_BYTES (256 << 20)
#define DEFAULT_CAPABILITY 75 /* the oldest that every NVRTC from 11.2 to 13 knows */
#define NEWEST_CUDA_MAJOR 20  /* with no driver to ask, any will do */
#define ENTRY_PREFIX "cuvf_entry_"

/* The caller frees `*text`, also after a failure. */
static bool read_source(const char *path, char **text)
{
    const char *extension = strrchr(path, '.');
    struct stat about;
    if (!extension || strcasecmp(extension, ".cu") != 0)
        return REFUSE("the name %s must end in .cu.", path);
    if (stat(path, &about))
        return REFUSE("cannot read %s: %s.", path, strerror(errno));
    if (!S_ISREG(about.st_mode) || about.st_size > MAX_FILE_BYTES)
        return REFUSE("cannot read %s: it is not a regular file of up to 256 MiB.", path);
    const size_t size = about.st_size;
    FILE *file = fopen(path, "re");
    const bool was_read = file && (*text = calloc(size + 1, 1)) && fread(*text, 1, size, file) == size;
    const int error = errno;
    if (file)
        fclose(file);
    if (!was_read)
        return REFUSE("cannot read %s: %s.", path, strerror(error));

    const ByteOrderMark mark = byte_order_mark(*text, size);
    if (mark.encoding != TEXT_BYTES || is_unmarked_utf16(*text, size))
        return REFUSE("%s is UTF-16: save it as UTF-8.", path);
    memset(*text, ' ', mark.length);
    return strlen(*text) == size || REFUSE("%s is not text: it is damaged, or has the wrong name.", path);
}

static bool report(const char *path, int capability, NvrtcOutcome outcome, const NvrtcOutput *output)
{
    if (outcome == NVRTC_ABSENT)
        return REFUSE(
            "checking %s needs NVRTC (libnvrtc.so) for sm_%d, from CUDA 11.2 or later. Install it, or name it "
            "in CUVF_NVRTC.",
            path, capability);
    if (outcome == NVRTC_FAILED)
        return REFUSE("NVRTC failed on %s without saying why.", path);
    fputs(output->messages, stderr);
    if (outcome == NVRTC_REFUSED)
        return REFUSE("%s does not compile for sm_%d.", path, output->architecture);
    if (!memmem(output->image, output->image_size, ENTRY_PREFIX, strlen(ENTRY_PREFIX)))
        return REFUSE("%s has no entry: begin one with CUVF_PIXEL_RGB, CUVF_PIXEL_YUV or CUVF_KERNEL.", path);
    return printf("%s compiles for sm_%d.\n", path, output->architecture) > 0;
}

/* 0 if it is not like sm_90. */
static int capability_of(const char *architecture)
{
    if (strncmp(architecture, "sm_", strlen("sm_")) != 0)
        return 0;
    const char *number = architecture + strlen("sm_");
    const size_t digits = strspn(number, "0123456789");
    return (digits == 2 || digits == 3) && !number[digits] ? (int)strtol(number, NULL, 10) : 0;
}

int check_kernel(const char *path, const char *architecture)
{
    const int capability = architecture ? capability_of(architecture) : DEFAULT_CAPABILITY;
    if (!capability) {
        fprintf(stderr, "cuvf: %s is no kind of GPU. Give one such as sm_90, and check one file at a time.\n",
                architecture);
        return EXIT_USAGE;
    }
    char *text = NULL;
    bool is_good = read_source(path, &text);
    if (is_good) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof(folder), "%s", path);
        NvrtcOutput output;
        const NvrtcOutcome outcome =
            nvrtc_compile(&(Source){path, dirname(folder), text}, capability, NEWEST_CUDA_MAJOR, &output);
        is_good = report(path, capability, outcome, &output);
        nvrtc_output_free(&output);
    }
    free(text);
    return is_good ? EXIT_SUCCESS : EXIT_FAILURE;
}
