# kernel_cuvf's cache, compiled files and faults.
# shellcheck shell=bash

export CUVF_CACHE_DIR=$PWD/cache
SAMPLES=$CUVF_SOURCE/samples/kernels
PATH=$PATH:/usr/local/cuda/bin

job() { ours -f lavfi -i testsrc2=64x48:d=0.2 -vf "format=nv12,kernel_cuvf=$1,hwdownload_cuvf" "${@:2}" -f framecrc -; }
says() { job "$1" -v verbose 2>&1; }
compile() { nvcc -I"$CUVF_SOURCE/include" "$@"; }
runs_compiled_files() { [ -z "$CUVF_EMULATE" ] && command -v nvcc >/dev/null; }

# A kernel that is quick to compile, with a header of its own.
write_kernel() {
    echo '#define LEVEL 11' >level.cuh
    printf '%s\n' '#include <cuvf_kernel.cuh>' '#include "level.cuh"' 'CUVF_RESULTS(int level = LEVEL;)' \
        'CUVF_KERNEL(k) { for (int plane = 0; plane < 3; plane++) cuvf_write(frame.out, plane,' \
        '    blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y, 0); }' >k.cu
}

test_a_utf8_mark_is_skipped() {
    write_kernel
    printf '\xef\xbb\xbf' | cat - k.cu >marked.cu
    contains "$(says marked.cu,metadata=print)" "level=11"
}

test_the_cache_follows_content() {
    write_kernel
    contains "$(says k.cu)" "Compiling k.cu"
    cp k.cu other.cu
    contains "$(CUVF_NVRTC=/nonexistent says other.cu)" "Found other.cu in the cache"
    equal "$(stat -c %a cache)" 700

    echo '#define LEVEL 12' >level.cuh
    contains "$(says k.cu,metadata=print)" "level=12"
    equal "$(find cache -type f | wc -l)" 2
}

test_a_damaged_or_open_cache_is_not_used() {
    write_kernel
    job k.cu >/dev/null
    printf 'damage' | dd of="$(echo cache/*)" bs=1 seek=200 conv=notrunc status=none
    contains "$(says k.cu)" "Compiling k.cu"
    contains "$(says k.cu)" "in the cache"

    chmod 777 cache
    output=$(says k.cu,metadata=print)
    contains "$output" "Compiling k.cu"
    contains "$output" "a folder that only you can write to"
    contains "$output" "level=11"
}

test_jobs_that_start_together_share_the_cache() {
    write_kernel
    unset CUVF_CACHE_DIR
    export XDG_CACHE_HOME=$PWD/deep/down
    for i in 1 2 3; do says k.cu,metadata=print >"$i.log" & done
    wait
    equal "$(cat ./*.log | grep -c level=11)" 15
    equal "$(find deep/down/cuvf -type f | wc -l)" 1
}

test_a_fault_ends_the_job_with_the_kernels_name() {
    # Nothing after the filter looks at the GPU in the second graph, and frame 4 is the last.
    for rest in when=0,hwdownload_cuvf when=2,hwdownload_cuvf when=4; do
        status=0
        output=$(CUVF_TEST_WRAPPER='' ours -f lavfi -i testsrc2=64x48:d=0.2 -f null \
            -vf "format=nv12,kernel_cuvf=$CUVF_SOURCE/tests/filters/kernels/faults.cu:params=$rest" - 2>&1) || status=$?
        ((status != 0 && status != 134 && status != 139)) || fail "exit status $status with $rest"
        contains "$output" "Kernel stray_write failed: CUDA_ERROR_ILLEGAL_ADDRESS"
        lacks "$output" leak
    done
}

test_too_little_state_is_a_named_fault() {
    need_emulator
    printf '%s\n' '#include <cuvf_kernel.cuh>' 'CUVF_PARAMS(int first, count;)' \
        'CUVF_KERNEL(greedy) { for (int i = 0; i < params.count; i++) ((char *)frame.state)[params.first + i] = 1; }' >k.cu
    job "k.cu:size=2x2:block=2x2:state=100:params=count=100" >/dev/null
    local reach status output
    for reach in count=101 count=1000000 'first=300000|count=1' 'first=-1|count=1'; do
        status=0
        output=$(job "k.cu:size=2x2:block=2x2:state=100:params=$reach" 2>&1) || status=$?
        ((status != 0 && status != 134 && status != 139)) || fail "exit status $status with $reach"
        contains "$output" "Kernel greedy failed: CUDA_ERROR_ILLEGAL_ADDRESS"
    done
}

test_a_list_of_sizes_must_be_that_of_cuvf_needs() {
    write_kernel
    echo 'CUVF_NEEDS(1, sizeof(short) * w + sizeof (double))' >>k.cu
    { cat k.cu && echo 'CUVF_SIZES(sizeof(short),sizeof(double))'; } >right.cu
    { cat k.cu && echo 'CUVF_SIZES(sizeof(double))'; } >wrong.cu
    refused "needs 136 bytes of state" job right.cu:state=1
    refused "with the line CUVF_SIZES(sizeof(short), sizeof (double))" job wrong.cu
    runs_compiled_files || return 0
    compile -arch=native -cubin right.cu
    compile -arch=native -cubin k.cu
    refused "needs 136 bytes of state" job right.cubin:state=1
    refused "with the line CUVF_SIZES(" job k.cubin
}

need_nvrtc() {
    unwrapped
    write_kernel
    [[ $(cuvf check-kernel k.cu 2>&1) != *"needs NVRTC"* ]] || skip "needs NVRTC"
}

test_check_kernel_refuses_what_only_the_emulator_takes() {
    need_nvrtc
    printf '\xef\xbb\xbf' | cat - k.cu | sed 's/$/\r/' >windows.cu
    equal "$(cd / && CUDA_VISIBLE_DEVICES='' "$CUVF_BUILD/cuvf" check-kernel "$OLDPWD/windows.cu" 2>&1)" "$PWD/windows.cu compiles for sm_75."
    equal "$(cuvf check-kernel k.cu sm_86 2>&1)" "k.cu compiles for sm_86."
    contains "$(cuvf check-kernel "$CUVF_SOURCE/tests/filters/kernels/tables.cu" 2>&1)" "compiles for"

    echo 'int noise() { return rand(); }' >>k.cu
    [ -z "$CUVF_EMULATE" ] || job k.cu >/dev/null
    refused "k.cu(6): error" cuvf check-kernel k.cu
    refused "k.cu does not compile for sm_75" cuvf check-kernel k.cu
    echo '#include <cuvf_kernel.cuh>' >empty.cu
    refused "empty.cu has no entry" cuvf check-kernel empty.cu
}

needing() { { cat k.cu && echo 'constexpr int BINS = 4;' && echo "CUVF_NEEDS($1)" && echo "${2:-}"; } >needs.cu; }

test_check_kernel_refuses_the_needs_that_the_filter_does() {
    need_nvrtc
    needing '1, sizeof(uint) * w'
    refused "a sizeof in CUVF_NEEDS of needs.cu does not compile" cuvf check-kernel needs.cu
    needing '1, sizeof(short)' 'CUVF_SIZES(sizeof(int))'
    refused "with the line CUVF_SIZES(sizeof(short))" cuvf check-kernel needs.cu
    needing '9, 0'
    refused "asks for 9 inputs" cuvf check-kernel needs.cu
    needing "1, $(printf '1+%.0s' {1..128})1"
    refused "is too long" cuvf check-kernel needs.cu
    needing '1, sizeof(char[300]) - 300u + 0ULL * w'
    equal "$(cuvf check-kernel needs.cu 2>/dev/null)" "needs.cu compiles for sm_75."

    [[ $(cuvf check-kernel needs.cu 2>&1) != *"found no libavutil"* ]] || skip "needs libavutil on the library path"
    needing '1, sizeof(char[300]) - 301u'
    refused "'300 - 301', which is not a number of bytes" cuvf check-kernel needs.cu
    needing '1, w * BINS'
    refused "'w * BINS', which is no FFmpeg expression" cuvf check-kernel needs.cu
    needing '1, 1 << 8'
    refused "'1 << 8', which is no FFmpeg expression" cuvf check-kernel needs.cu
}

test_check_kernel_names_a_gpu_that_it_cannot_check_for() {
    need_nvrtc
    refused "does not know sm_999. It knows sm_" cuvf check-kernel k.cu sm_999
    refused "does not know sm_20. It knows sm_" cuvf check-kernel k.cu sm_20
    refused "for sm_90, never for sm_90a" cuvf check-kernel k.cu sm_90a
}

test_the_size_of_the_state_takes_suffixes_and_divides_as_real_numbers() {
    write_kernel
    needing '1, sizeof(float) * 256u + 2ULL * floor(w / 3) + w / 3'
    refused "needs 1088 bytes of state, not 16" job needs.cu:state=16u
}

test_check_kernel_names_bad_input() {
    unwrapped
    write_kernel
    iconv -t UTF-16 k.cu >wide.cu
    printf 'a\0b' >binary.cu
    mkfifo pipe.cu
    refused "usage: cuvf" cuvf check-kernel
    refused "No such file" cuvf check-kernel absent.cu
    refused "must end in .cu" cuvf check-kernel level.cuh
    refused "is UTF-16" cuvf check-kernel wide.cu
    refused "is not text" cuvf check-kernel binary.cu
    refused "not a regular file" cuvf check-kernel pipe.cu
    refused "wide.cu is no kind of GPU" cuvf check-kernel k.cu wide.cu
    CUVF_NVRTC=/nonexistent refused "needs NVRTC, and CUVF_NVRTC=/nonexistent" cuvf check-kernel k.cu
}

test_a_kernel_for_the_first_abi_loads_in_every_form() {
    local kind files=("$CUVF_SOURCE/tests/filters/kernels/first_abi.cu") file
    for kind in ptx cubin; do
        runs_compiled_files || continue
        nvcc -arch=native "-$kind" "${files[0]}" -o "old.$kind"
        files+=("old.$kind")
    done
    for file in "${files[@]}"; do
        equal "$(job "$file:params=add=9" | frames)" \
            "$(stock -f lavfi -i testsrc2=64x48:d=0.2 -vf lutyuv=y=val+9:u=val:v=val,format=nv12 -f framecrc - | frames)"
    done
}

test_compiled_files_give_what_the_source_does() {
    need_gpu
    need_tool nvcc
    expected=$(job "$SAMPLES/sepia.cu:params=strength=0.5")
    for kind in ptx cubin fatbin; do
        compile -arch=native "-$kind" "$SAMPLES/sepia.cu" -o "sepia.$kind"
        equal "$(job "sepia.$kind:params=strength=0.5")" "$expected"
        refused "has no entry 'other'. It has sepia." job "sepia.$kind:entry=other"
    done
    sed 's/ret;/rubbish;/' sepia.ptx >bad.ptx
    refused "Cannot load bad.ptx" job bad.ptx
    contains "$(says bad.ptx)" ", line "
}

test_a_cubin_for_another_gpu_is_refused() {
    need_gpu
    need_tool nvcc
    other=$(cuvf info | grep -q 'device 0.*sm_7' && echo 80 || echo 75)
    write_kernel
    compile -arch="sm_$other" -cubin k.cu -o k.cubin
    refused "it has no code for this GPU" job k.cubin
}

test_files_that_were_cut_short_are_refused() {
    unwrapped
    need_tool nvcc
    write_kernel
    for kind in cubin fatbin; do
        compile "-$kind" k.cu -o "k.$kind"
        head -c -9 "k.$kind" >"cut.$kind"
        refused "is not a whole" job "cut.$kind"
        [ -z "$CUVF_EMULATE" ] || refused "The emulator cannot run" job "k.$kind"
    done
}

test_without_nvrtc() {
    need_gpu
    CUVF_NVRTC=/nonexistent refused "needs NVRTC, and CUVF_NVRTC=/nonexistent" job "$SAMPLES/sepia.cu"
}

test_the_manuals_examples_work() {
    example() { awk -v wanted="$1" '/^```/ { inside = !inside; count += inside; next } inside && count == wanted' "$CUVF_SOURCE/docs/filters/kernel.md"; }
    equal "$(example 1)" "$(tail -n +2 "$SAMPLES/sepia.cu")"
    { echo '#include <cuvf_kernel.cuh>' && example 2; } >mirror.cu
    equal "$(job mirror.cu | frames)" "$(stock -f lavfi -i testsrc2=64x48:d=0.2 -vf hflip,format=nv12 -f framecrc - | frames)"
}

test_sendcmd_changes_a_parameter() {
    output=$(ours -v info -f lavfi -i testsrc2=64x48:d=0.2 -f null -vf "sendcmd='0.1 kernel_cuvf params p3=0.75',
        kernel_cuvf=$CUVF_SOURCE/tests/filters/kernels/many.cu,metadata=print:key=lavfi.kernel.p3" - 2>&1)
    equal "$(sed -n 's/.*lavfi.kernel.p3=//p' <<<"$output" | paste -sd' ')" "3.5 3.5 3.5 0.75 0.75"
}
