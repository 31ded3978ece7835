#include "auto/auto.h"
#include "filter_libraries.h"
#include "plugin/linkage.h"

void library_start(void)
{
    auto_start();
    filter_libraries_load();
}
