/* The features that this build has. */
#pragma once

#include "feature.h"

/* Ends with NULL. */
extern const FeatureType *const feature_types[];

/* Both give NULL if there is none. The second goes by a name that models have, and says which of its scores that is. */
const FeatureType *feature_type_named(const char *name);
const FeatureType *feature_type_giving(const char *score_name, int *score);

int score_name_count(const ScoreName *names);
