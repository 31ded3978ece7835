#include "decimal_commas.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

static void restore_locale(void *unused)
{
    (void)unused;
    setlocale(LC_ALL, "C");
}

static void run_command(void *command)
{
    if (system(command))
        puts(command);
}

void use_decimal_commas(void)
{
    at_test_end(restore_locale, NULL);
    if (!setlocale(LC_NUMERIC, "de_DE.UTF-8")) {
        static const char source[] =
            "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n";
        const char *path = temporary_file("source", source, strlen(source));
        at_test_end(run_command, (void *)text("rm -rf %s-comma", path));
        run_command((void *)text("localedef -c -i %s %s-comma >/dev/null 2>&1 || true", path, path));
        setenv("LOCPATH", text("%.*s", (int)(strlen(path) - strlen("/source")), path), 1);
        const bool is_set = setlocale(LC_NUMERIC, "source-comma");
        unsetenv("LOCPATH");
        if (!is_set)
            skip("no locale with decimal commas is installed, and localedef could not make one");
    }
    CHECK(!strcmp(text("%.1f", 0.5), "0,5"));
}
