/* The VMAF models that cuvf get-model can fetch. */
#pragma once

typedef struct KnownModel {
    const char *folder; /* below the address; empty, or ending with a slash */
    const char *name;   /* its file is NAME.json */
    const char *sha256;
} KnownModel;

/* Of the maker's folder of models, at one commit. */
extern const char model_address[];

/* The list ends with a NULL name. */
extern const KnownModel known_models[];
