/* Gives scale_cuvf the look of the stock scale that it replaces. */
#pragma once

#include "twins.h"

/* As replace_with(), given the settings of a negotiated stock scale, which it changes. */
int replace_scaler(AVFilterContext **stock, AVDictionary **settings, Reason *reason);
