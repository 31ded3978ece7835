#include "auto/auto.h"
#include "plugin/linkage.h"

void library_start(void)
{
    auto_start();
}
