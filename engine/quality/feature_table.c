#include "feature_table.h"

#include <string.h>

const FeatureType *const feature_types[] = {
    &adm_feature, &motion_feature, &vif_feature, &psnr_feature, &cambi_feature, &speed_chroma_feature, NULL,
};

const FeatureType *feature_type_named(const char *name)
{
    const FeatureType *const *type = feature_types;
    while (*type && strcmp((*type)->name, name) != 0)
        type++;
    return *type;
}

const FeatureType *feature_type_giving(const char *score_name, int *score)
{
    for (const FeatureType *const *type = feature_types; *type; type++) {
        for (*score = 0; (*type)->scores[*score].name; ++*score) {
            if (!strcmp((*type)->scores[*score].name, score_name))
                return *type;
        }
    }
    return NULL;
}

int score_name_count(const ScoreName *names)
{
    int count = 0;
    while (names && names[count].name)
        count++;
    return count;
}
