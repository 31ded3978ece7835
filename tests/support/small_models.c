/* Takes the place of the launcher's list of models, whose files are not ours to ship. The checksums are the examples of
 * FIPS 180-2: of "abc", and of a million times "a". */
#include "engine/quality/known_models.h"

const char model_address[] = "file:///nonexistent";

const KnownModel known_models[] = {
    {"", "short", "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"},
    {"below/", "long", "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0"},
    {0},
};
