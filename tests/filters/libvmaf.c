/* libvmaf_cuvf. tests/cli/vmaf.sh holds it against libvmaf. */
#include "tests/support/example.h"
#include "tests/support/reports.h"

/* A model's features refuse the smallest pictures. */
EXAMPLES({"libvmaf_cuvf", "model='':feature=name=psnr", .inputs = 2, .held_frames = 3, .waits_for_gpu = true})
