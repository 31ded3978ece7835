/* A kernel as the header of 0.1.0 made it, spelled out so that no change to today's header reaches it. It adds a
 * parameter to the luma of an 8-bit picture. */
#ifndef CUVF_EMULATED
#define CUVF_GLOBAL_(name, Arguments) extern "C" __global__ void name(const Arguments arguments)
#define CUVF_EXPORT_(...)   \
    extern "C" {            \
    __device__ __VA_ARGS__; \
    }
#endif

struct Plane {
    unsigned char *data;
    int pitch, step, width, height;
};

struct Picture {
    Plane plane[4];
    int rest[26];
};

struct Params {
    int add;
};

struct Results {
    long long number;
};

struct Arguments {
    double time;
    long long number;
    void *state;
    unsigned long long state_size;
    Results *results;
    int inputs, tiled;
    Picture out, in[8];
    Params params;
};
static_assert(sizeof(Arguments) == 1848 + 8, "the layout that was released");

CUVF_EXPORT_(Params cuvf_params = {3})
CUVF_EXPORT_(char cuvf_params_text[] = "int add = 3;")
CUVF_EXPORT_(Results cuvf_results = {0})
CUVF_EXPORT_(char cuvf_results_text[] = "long long number;")
CUVF_EXPORT_(int cuvf_needs_inputs = 1)
CUVF_EXPORT_(char cuvf_needs_state[] = "if(gt(w, 4), 1Ki, 8)")
CUVF_EXPORT_(int cuvf_entry_lift[] = {1, 0, sizeof(Arguments)})

CUVF_GLOBAL_(lift, Arguments)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    for (int i = 0; i < 3; i++) {
        const Plane &from = arguments.in[0].plane[i];
        const Plane &to = arguments.out.plane[i];
        if (x < to.width && y < to.height)
            to.data[y * to.pitch + x * to.step] =
                from.data[y * from.pitch + x * from.step] + (i ? 0 : arguments.params.add);
    }
    if (!x && !y)
        arguments.results->number = arguments.state_size + arguments.number;
}
