/* A feature's settings, and what they add to the keys of its scores. */
#pragma once

#include "feature.h"
#include "plugin/filter.h"

#define KEY_SIZE 256

/* Makes a feature that has not started. Free it with feature_free(), also after a failure. */
int feature_create(const Filter *filter, const FeatureType *type, const AVDictionary *settings, Feature **feature);
void feature_free(Feature **feature);

/* As libvmaf has it, such as "_egl_1": the settings that are not at their presets, in the order of their names. */
void feature_key_suffix(const Feature *feature, char suffix[KEY_SIZE]);

/* The name of a setting in which two features of one type differ, or NULL. */
const char *feature_difference(const Feature *a, const Feature *b);
