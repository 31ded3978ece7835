/* Models are the user's files. Nothing here uses the network. */
#pragma once

#include "model.h"
#include "plugin/filter.h"

/* Both log why they fail. Free the model then too. */
int model_load_path(Model *model, const Filter *filter, const char *path);

/* Looks for VERSION.json in CUVF_MODEL_PATH, then in the user's data folder, then in the system's. */
int model_load_version(Model *model, const Filter *filter, const char *version);
