#include "sizes.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define APPEND(text, size, ...) snprintf((text) + strlen(text), (size)-strlen(text), __VA_ARGS__)

/* The next term and its length, or NULL. */
static const char *find_term(const char *text, int *length)
{
    const char *term = strstr(text, "sizeof");
    if (!term)
        return NULL;
    const char *end = term + strlen("sizeof");
    end += strspn(end, " ");
    if (*end++ != '(')
        return NULL;
    for (int depth = 1; depth; end++) {
        if (!*end)
            return NULL;
        depth += (*end == '(') - (*end == ')');
    }
    *length = (int)(end - term);
    return term;
}

bool sizes_list(const char *expression, char list[SIZES_TEXT_SIZE])
{
    *list = '\0';
    int length;
    for (const char *term = expression; (term = find_term(term, &length)); term += length)
        APPEND(list, (size_t)SIZES_TEXT_SIZE, "%s%.*s", *list ? ", " : "", length, term);
    return *list;
}

bool sizes_match(const char *first, const char *second)
{
    for (;; first++, second++) {
        first += strspn(first, " ");
        second += strspn(second, " ");
        if (!*first || *first != *second)
            return *first == *second;
    }
}

bool sizes_fill_in(char expression[NEEDS_TEXT_SIZE], const uint64_t sizes[SIZES_MAX_COUNT])
{
    char filled[NEEDS_TEXT_SIZE + 1] = "";
    const char *rest = expression;
    int length;
    for (const char *term; (term = find_term(rest, &length)); rest = term + length)
        APPEND(filled, sizeof(filled), "%.*s%" PRIu64, (int)(term - rest), rest, *sizes++);
    APPEND(filled, sizeof(filled), "%s", rest);
    return snprintf(expression, NEEDS_TEXT_SIZE, "%s", filled) < NEEDS_TEXT_SIZE;
}
