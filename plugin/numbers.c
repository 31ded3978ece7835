#include "numbers.h"

#include <langinfo.h>
#include <pthread.h>
#include <string.h>

static locale_t with_points;
static _Thread_local locale_t set_aside;

/* The rest of the locale stays, as it names the months in a drawn date. */
static void make_locale(void)
{
    const locale_t copy = duplocale(uselocale((locale_t)0));
    with_points = newlocale(LC_NUMERIC_MASK, "C", copy);
}

locale_t decimal_points_begin(const FilterType *type)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (type && type->flags & FILTER_KEEPS_LOCALE)
        return set_aside && uselocale((locale_t)0) == with_points ? uselocale(set_aside) : (locale_t)0;
    if (!strcmp(nl_langinfo(RADIXCHAR), "."))
        return (locale_t)0;
    pthread_once(&once, make_locale);
    return set_aside = uselocale(with_points);
}

void decimal_points_end(const locale_t *previous)
{
    if (*previous)
        uselocale(*previous);
}
