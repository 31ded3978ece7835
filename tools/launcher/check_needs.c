#include "check_needs.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cuvf_kernel_frame.h"
#include "engine/user/c_numbers.h"
#include "refusal.h"

#define OLDEST_AVUTIL 57
#define NEWEST_AVUTIL 70 /* the one function that is used does not change */
#define SILENT 64        /* added to the level of FFmpeg's messages */
#define INPUTS_DEFINITION " cuvf_needs_inputs = "

/* av_expr_parse_and_eval() */
typedef int Evaluate(double *result, const char *text, const char *const *names, const double *values,
                     const void *unary_names, const void *unary, const void *binary_names, const void *binary,
                     void *opaque, int log_offset, void *log);

/* PTX defines an array as `NAME[SIZE] = {BYTE, BYTE}`, and may leave out the zeros at its end. Returns its size, or 0.
 */
static size_t read_array(const char *ptx, const char *name, void *zeroed, size_t room)
{
    char head[64];
    snprintf(head, sizeof(head), ".b8 %s[", name);
    char *at = strstr(ptx, head);
    if (!at)
        return 0;
    const size_t size = strtoul(at + strlen(head), &at, 10);
    at += strcspn(at, "{;");
    for (size_t i = 0; i < room && (*at == '{' || *at == ','); i++)
        ((unsigned char *)zeroed)[i] = (unsigned char)strtol(at + 1, &at, 10);
    return size;
}

static bool refuse_length(const char *path)
{
    return REFUSE("the size in CUVF_NEEDS of %s is too long.", path);
}

bool needs_find_addition(const char *path, const char *ptx, char line[SIZES_LINE_SIZE])
{
    char needed[NEEDS_TEXT_SIZE] = "";
    char terms[SIZES_TEXT_SIZE];
    char exported[SIZES_TEXT_SIZE] = "";
    *line = '\0';
    if (read_array(ptx, "cuvf_needs_state", needed, sizeof(needed) - 1) >= sizeof(needed))
        return refuse_length(path);
    if (!sizes_list(needed, terms))
        return true;
    if (read_array(ptx, "cuvf_sizes_text", exported, sizeof(exported) - 1))
        return sizes_match(terms, exported) ||
               REFUSE("for the sizeof in CUVF_NEEDS, compile %s with the line " SIZES_LINE ".", path, terms);
    snprintf(line, SIZES_LINE_SIZE, SIZES_LINE, terms);
    return true;
}

/* The launcher is linked with no FFmpeg, and any will do. */
static Evaluate *find_evaluator(void)
{
    for (int major = NEWEST_AVUTIL; major >= OLDEST_AVUTIL; major--) {
        char name[32];
        snprintf(name, sizeof(name), "libavutil.so.%d", major);
        void *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
        if (library)
            return (Evaluate *)dlsym(library, "av_expr_parse_and_eval");
    }
    return NULL;
}

static bool check_expression(const char *path, const char *text)
{
    static const char *const names[] = {"w", "h", NULL};
    static const double pictures[][2] = {{64, 64}, {1920, 1080}};
    Evaluate *evaluate = find_evaluator();
    if (!evaluate) {
        fprintf(stderr, "cuvf: found no libavutil, so the expression in CUVF_NEEDS of %s is not checked.\n", path);
        return true;
    }
    for (size_t i = 0; i < sizeof(pictures) / sizeof(*pictures); i++) {
        double bytes;
        if (evaluate(&bytes, text, names, pictures[i], NULL, NULL, NULL, NULL, NULL, SILENT, NULL) < 0)
            return REFUSE("CUVF_NEEDS of %s has '%s', which is no FFmpeg expression of w and h. It may use macros and "
                          "sizeof(), but no other names, casts or shifts.",
                          path, text);
        if (bytes >= 0 && bytes <= MAX_BUFFER_BYTES)
            return true;
    }
    return REFUSE("CUVF_NEEDS of %s has '%s', which is not a number of bytes from 0 to 1Ti.", path, text);
}

bool needs_check(const char *path, const char *ptx)
{
    const char *definition = strstr(ptx, INPUTS_DEFINITION);
    const int inputs = definition ? (int)strtol(definition + strlen(INPUTS_DEFINITION), NULL, 10) : 0;
    if (inputs > CUVF_KERNEL_MAX_INPUTS)
        return REFUSE("CUVF_NEEDS of %s asks for %d inputs, and kernel_cuvf has at most %d.", path, inputs,
                      CUVF_KERNEL_MAX_INPUTS);
    char needed[NEEDS_TEXT_SIZE] = "";
    uint64_t sizes[SIZES_MAX_COUNT] = {0};
    read_array(ptx, "cuvf_needs_state", needed, sizeof(needed) - 1);
    read_array(ptx, "cuvf_sizes", sizes, sizeof(sizes));
    if (!sizes_fill_in(needed, sizes))
        return refuse_length(path);
    c_numbers_drop_suffixes(needed);
    return !*needed || check_expression(path, needed);
}
