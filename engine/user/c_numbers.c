#include "c_numbers.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"
#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGITS

static bool is_suffix(const char *word, size_t length, bool is_whole)
{
    static const char *const of_whole_numbers[] = {"u", "ll", "ul", "lu", "ull", "llu", NULL};
    bool found = length == 1 && strchr("fFlL", *word);
    for (const char *const *suffix = of_whole_numbers; is_whole && *suffix; suffix++)
        found |= strlen(*suffix) == length && !strncasecmp(word, *suffix, length);
    return found;
}

static void drop_suffixes(char *text, bool keeps_micro)
{
    while (*text) {
        if (!strspn(text + (*text == '.'), DIGITS)) {
            const size_t name_length = strspn(text, WORD_CHARACTERS);
            text += name_length ? name_length : 1;
            continue;
        }
        char *whole_end;
        (void)strtoull(text, &whole_end, strncasecmp(text, "0x", 2) ? 10 : 16);
        (void)strtod(text, &text);
        const size_t length = strspn(text, WORD_CHARACTERS);
        const bool is_micro = keeps_micro && length == 1 && *text == 'u';
        if (!is_micro && is_suffix(text, length, text == whole_end))
            memmove(text, text + length, strlen(text + length) + 1);
    }
}

void c_numbers_drop_suffixes(char *text)
{
    drop_suffixes(text, false);
}

void c_numbers_drop_suffixes_of_real(char *text)
{
    drop_suffixes(text, true);
}

static bool take(const char **text, const char *mark)
{
    *text += strspn(*text, " ");
    const bool found = !strncmp(*text, mark, strlen(mark));
    *text += found ? strlen(mark) : 0;
    return found;
}

static double read_shifts(const char **text);

static double read_value(const char **text)
{
    if (take(text, "-"))
        return -read_value(text);
    if (take(text, "(")) {
        const double value = read_shifts(text);
        return take(text, ")") ? value : NAN;
    }
    return strspn(*text, DIGITS) ? (double)strtoull(*text, (char **)text, 0) : NAN;
}

static double read_product(const char **text)
{
    for (double value = read_value(text);;) {
        if (take(text, "*"))
            value *= read_value(text);
        else if (take(text, "/"))
            value = trunc(value / read_value(text));
        else if (take(text, "%"))
            value = fmod(value, read_value(text));
        else
            return value;
    }
}

static double read_sum(const char **text)
{
    for (double value = read_product(text);;) {
        if (take(text, "+"))
            value += read_product(text);
        else if (take(text, "-"))
            value -= read_product(text);
        else
            return value;
    }
}

static double read_shifts(const char **text)
{
    for (double value = read_sum(text);;) {
        if (take(text, "<<"))
            value *= exp2(read_sum(text));
        else if (take(text, ">>"))
            value = floor(value / exp2(read_sum(text)));
        else
            return value;
    }
}

double c_numbers_evaluate(const char *text)
{
    const double value = read_shifts(&text);
    return *text ? NAN : value;
}
