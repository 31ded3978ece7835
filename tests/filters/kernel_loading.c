/* Files, compilers, entries and limits. tests/cli/kernel.sh has the cache, compiled files and faults. */
#include <elf.h>
#include <string.h>

#include "hwctx/jit/compiler.h"
#include "tests/support/kernels.h"

#define HEADER "#include <cuvf_kernel.cuh>\n"

static const char *file_with(const char *name, const char *contents)
{
    return text("kernel_cuvf=file=%s", temporary_file(name, contents, strlen(contents)));
}

static AVFrame *picture(void)
{
    return new_frame("nv12", 8, 8);
}

TEST(bad_files_and_options_are_refused)
{
    const char *const cases[][2] = {
        {"kernel_cuvf", "Name the kernel with file="},
        {"kernel_cuvf=file=/no/such.cu", "Cannot read /no/such.cu: No such file"},
        {file_with("k.txt", ""), "must end in .cu, .ptx, .cubin or .fatbin"},
        {file_with("k.ptx", "int main() {}"), "is not PTX"},
        {file_with("k.cubin", ELFMAG), "is not a whole cubin"},
        {file_with("k.fatbin", "\x50\xED\x55\xBA\x01\x01\x10\x01 too long"), "is not a whole fat binary"},
        {text("kernel_cuvf=file=%s", temporary_file("k.cu", "a\0b", 3)), "is not text"},
        {text("kernel_cuvf=file=%s", temporary_file("marked.cu", "\xff\xfe/\0/\0", 6)), "is UTF-16: save it as UTF-8"},
        {text("kernel_cuvf=file=%s", temporary_file("wide.ptx", "\0/\0/\0 \0a", 8)), "is UTF-16: save it as UTF-8"},
        {sample_kernel("trails", ""), "needs 2 inputs: add inputs=2"},
        {sample_kernel("trails", "inputs=2:state=100"), "needs 512 bytes of state, not 100"},
        {sample_kernel("sepia", "state=-1"), "state=-1 is not a number of bytes"},
        {sample_kernel("sepia", "state=lots"), "Bad expression state"},
        {sample_kernel("sepia", "state=1Ti"), "CUDA_ERROR_OUT_OF_MEMORY"},
        {sample_kernel("sepia", "size=16385x2"), "16384"},
        {sample_kernel("sepia", "format=pal8"), "pal8 is not supported"},
        {sample_kernel("sepia", "block=64x32"), "cannot run 2048 threads"},
    };
    EACH(bad, cases)
        CHECK_REFUSED((*bad)[0], picture(), (*bad)[1]);
}

TEST(it_can_be_turned_off_before_any_file_is_touched)
{
    set_variable("CUVF_NO_USER_KERNELS", "1");
    CHECK_REFUSED("kernel_cuvf=file=/no/such.cu", picture(), "turned off here by CUVF_NO_USER_KERNELS");
    CHECK(!logged("Cannot read"));
    set_variable("CUVF_NO_USER_KERNELS", "0");
    filtered(sample_kernel("sepia", ""), picture());
}

static const char misspelt[] = HEADER "CUVF_PIXEL_RGB(k)\n{\n    return pixle.colour;\n}\n";

TEST(compile_errors_name_the_file_and_line)
{
    CHECK_REFUSED(file_with("mine.cu", misspelt), picture(), is_emulated() ? "/mine.cu:4:" : "/mine.cu(4)");
    CHECK(logged("pixle"));
}

TEST(a_missing_entry_lists_those_found)
{
    static const char *const options[] = {"entry=fact", ""};
    EACH(option, options) {
        CHECK_REFUSED(test_kernel("raw", *option), picture(),
                      **option ? "has no entry 'fact'. It has" : "with entry=. It has");
        CHECK(logged("facts") && logged("cooperates") && logged("hungry"));
    }
    CHECK_REFUSED(file_with("empty.cu", ""), picture(), "Found no entry");
}

TEST(a_parameter_block_of_the_wrong_size_is_refused)
{
    CHECK_REFUSED(file_with("late.cu", HEADER "CUVF_KERNEL(k) {}\nCUVF_PARAMS(double a, b;)"), picture(),
                  "Kernel k takes 1856 bytes of parameters, not the 1864");
    if (!is_emulated())
        CHECK_REFUSED(text("%s:entry=k", file_with("plain.cu", "extern \"C\" __global__ void k(float *a, int b) {}")),
                      picture(),
                      driver.cuFuncGetParamInfo ? "Kernel k takes 12 bytes of parameters" : "must begin with");
}

static void restore_registers(void *unused)
{
    (void)unused;
    emulator_configure("registers=64");
}

TEST(a_block_that_does_not_fit_the_registers_is_explained)
{
    if (is_emulated()) {
        emulator_configure("registers=128");
        at_test_end(restore_registers, NULL);
    }
    AVFrame *in = picture();
    CHECK_EQUAL(result(run_repeatedly(test_kernel("raw", "entry=hungry"), &in, 1)->at[0], "block_width"), 32);

    CHECK_REFUSED(test_kernel("raw", "entry=hungry:block=32x32"), in, "cannot run 1024 threads in a block");
    const int registers = (int)strtol(strstr(logged_text(), " uses ") + 6, NULL, 10);
    const int rows = (int)strtol(strstr(logged_text(), "block=32x") + 9, NULL, 10);
    CHECK(registers > 64 && registers * 32 * rows <= 65536 && logged(text("would work has %d,", 32 * rows)));
    const Frames *out = run_repeatedly(test_kernel("raw", text("entry=hungry:block=32x%d", rows)), &in, 1);
    CHECK_EQUAL(result(out->at[0], "block_height"), rows);
    CHECK_REFUSED(test_kernel("raw", text("entry=hungry:block=32x%d", rows + 1)), in, "cannot run");
}

static const char hoarder[] = HEADER "CUVF_RESULTS(bool got;)\n"
                                     "CUVF_KERNEL(k)\n"
                                     "{\n"
                                     "    void *volatile memory = malloc(20 << 20);\n"
                                     "    results->got = memory;\n"
                                     "    free(memory);\n"
                                     "}\n";

TEST(the_heap_has_the_size_asked_for)
{
    const char *filter = text("%s:size=1x1:block=1x1", file_with("hoarder.cu", hoarder));
    AVFrame *in = to_device(new_device(0, 0), picture());
    CHECK_EQUAL(result(run_repeatedly(filter, &in, 1)->at[0], "got"), 0);

    in = to_device(new_device(0, 0), picture());
    CHECK_REFUSED(text("%s:heap=1Ti", filter), in, "Sizing the device heap failed");
    /* The second raises what the first has set, and a later graph finds it large enough. */
    CHECK_EQUAL(result(run_repeatedly(text("%s:heap=9Mi,%s:heap=64Mi", filter, filter), &in, 1)->at[0], "got"), 1);
    CHECK_EQUAL(result(run_repeatedly(text("%s:heap=32Mi", filter), &in, 1)->at[0], "got"), 1);
}

/* NVRTC needs no GPU, so these run wherever it is installed. */
static int compile(const char *source, int capability, Bytes *image)
{
    clear_log();
    const GpuTarget target = {.capability = capability, .driver = 13};
    const int status = compile_with_nvrtc(&(Source){"mine.cu", ".", source}, target, image, NULL);
    if (status == AVERROR(ENOSYS))
        skip("needs NVRTC");
    return status;
}

TEST(nvrtc_compiles_the_samples_without_a_warning)
{
    static const char *const samples[] = {"sepia", "dewarp", "trails", "heap", "smear"};
    EACH(name, samples) {
        trying("%s", *name);
        Bytes image = {0};
        CHECK_OK(compile(file_text(source_path(text("samples/kernels/%s.cu", *name))), 75, &image));
        CHECK(!memcmp(image.data, ELFMAG, SELFMAG) && memmem(image.data, image.size, "cuvf_entry_", 11) &&
              !*logged_text());
        bytes_free(&image);
    }
}

TEST(nvrtc_names_the_file_and_line)
{
    Bytes image = {0};
    CHECK(compile(misspelt, 75, &image) < 0 && logged("mine.cu(4): error") && logged("pixle"));
}

TEST(nvrtc_gives_ptx_for_a_gpu_that_it_does_not_know)
{
    Bytes image = {0};
    CHECK_OK(compile("#include <math.h>\n#include <stdint.h>\nCUVF_KERNEL(k) {}", 990, &image));
    CHECK(strstr(image.data, ".entry k("));
    bytes_free(&image);
}
