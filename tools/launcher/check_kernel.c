#include "check_kernel.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "check_needs.h"
#include "hwctx/jit/nvrtc.h"
#include "paths.h"
#include "refusal.h"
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

/* The caller frees `output`, also after a failure. */
static bool compile(const char *path, const char *text, const char *addition, int capability, NvrtcOutput *output)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof(folder), "%s", path);
    char *whole;
    if (asprintf(&whole, SOURCE_WITH_ADDITION, text, addition) < 0)
        return REFUSE("cannot check %s: %s.", path, strerror(ENOMEM));
    nvrtc_output_free(output);
    const NvrtcOutcome outcome =
        nvrtc_compile(&(Source){path, dirname(folder), whole}, capability, NEWEST_CUDA_MAJOR, output);
    free(whole);

    if (*output->known && output->architecture != capability)
        return REFUSE("this NVRTC does not know sm_%d. It knows %s.", capability, output->known);
    if (outcome == NVRTC_ABSENT && nvrtc_chosen_path())
        return REFUSE(
            "checking %s needs NVRTC, and CUVF_NVRTC=%s does not load as a libnvrtc.so of CUDA 11.2 or later.", path,
            nvrtc_chosen_path());
    if (outcome == NVRTC_ABSENT)
        return REFUSE("checking %s needs NVRTC (libnvrtc.so), from CUDA 11.2 or later. Install it, or name it in "
                      "CUVF_NVRTC.",
                      path);
    if (outcome == NVRTC_REFUSED) {
        fputs(output->messages, stderr);
        return REFUSE("%s%s does not compile for sm_%d.", *addition ? "a sizeof in CUVF_NEEDS of " : "", path,
                      capability);
    }
    return (outcome == NVRTC_COMPILED && output->ptx) || REFUSE("NVRTC failed on %s without saying why.", path);
}

/* Takes the filter's steps. */
static bool check(const char *path, const char *text, int capability, NvrtcOutput *output)
{
    char addition[SIZES_LINE_SIZE];
    if (!compile(path, text, "", capability, output) || !needs_find_addition(path, output->ptx, addition) ||
        (*addition && !compile(path, text, addition, capability, output)))
        return false;
    fputs(output->messages, stderr);
    if (!strstr(output->ptx, ENTRY_PREFIX))
        return REFUSE("%s has no entry: begin one with CUVF_PIXEL_RGB, CUVF_PIXEL_YUV or CUVF_KERNEL.", path);
    return needs_check(path, output->ptx) && printf("%s compiles for sm_%d.\n", path, capability) > 0;
}

/* 0 if it is not like sm_90 or sm_90a. */
static int capability_of(const char *architecture)
{
    if (strncmp(architecture, "sm_", strlen("sm_")) != 0)
        return 0;
    const char *number = architecture + strlen("sm_");
    const size_t digits = strspn(number, "0123456789");
    const char *end = number + digits + (number[digits] == 'a' || number[digits] == 'f');
    return (digits == 2 || digits == 3) && !*end ? (int)strtol(number, NULL, 10) : 0;
}

int check_kernel(const char *path, const char *architecture)
{
    const int capability = architecture ? capability_of(architecture) : DEFAULT_CAPABILITY;
    if (!capability) {
        fprintf(stderr, "cuvf: %s is no kind of GPU. Give one such as sm_90, and check one file at a time.\n",
                architecture);
        return EXIT_USAGE;
    }
    if (architecture && strpbrk(architecture, "af")) {
        fprintf(stderr,
                "cuvf: kernel_cuvf compiles a .cu file for sm_%d, never for %s. Check for sm_%d, or compile the file "
                "with nvcc -cubin -arch=%s.\n",
                capability, architecture, capability, architecture);
        return EXIT_USAGE;
    }
    char *text = NULL;
    NvrtcOutput output = {0};
    const bool is_good = read_source(path, &text) && check(path, text, capability, &output);
    nvrtc_output_free(&output);
    free(text);
    return is_good ? EXIT_SUCCESS : EXIT_FAILURE;
}
