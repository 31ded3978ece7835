# Long clips on a GPU that is far too small to hold them.
# shellcheck shell=bash

# shellcheck source=tests/support/auto.sh
. "$CUVF_SOURCE/tests/support/auto.sh"

# Its frames take 68 MiB on a GPU.
LONG=(-f lavfi -i 'testsrc2=64x96:r=100:d=7')

on_a_small_gpu() {
    need_emulator
    export CUVF_EMULATOR=memory=12
}

# fits VERDICT GRAPH
fits() {
    local sums
    sums=$(auto "${LONG[@]}" -filter_complex "$2" -f framecrc - 2>log) || fail "$2: $(tail -n 3 log)"
    contains "$(cat log)" "moved to the GPU: $1."
    equal "$sums" "$(stock "${LONG[@]}" -filter_complex "$2" -f framecrc -)"
}

test_stock_filters_that_keep_frames_keep_them_on_the_host() {
    on_a_small_gpu
    fits 'hflip, vflip' hflip,reverse,vflip
    fits 'hflip, vflip' hflip,loop=1:32767,vflip
    fits 'hflip, vflip' hflip,random=512:seed=1,vflip
}

test_a_branch_that_waits_for_concat_goes_to_the_host() {
    on_a_small_gpu
    fits 'hflip, vflip, transpose' 'hflip,split[a][b];[b]vflip[c];[a][c]concat,transpose'
    fits 'hflip, transpose' 'split[a][b];[a]hflip[c];[c][b]concat,transpose'
}

test_an_input_that_waits_for_another_goes_to_the_host() {
    on_a_small_gpu
    fits 'hflip, hstack' 'hflip,split[a][b];[b]reverse[c];[a][c]hstack'
}

test_a_named_filter_gives_the_same_from_the_host() {
    local format job
    for format in yuv420p yuv422p10le yuva420p rgba gray; do
        job=(-f lavfi -i "testsrc2=33x25:d=0.6,format=$format" -filter_complex
            'hflip_cuvf,split[a][b];[b]reverse[c];[a][c]hstack_cuvf,hwdownload_cuvf' -f framecrc -)
        equal "$(CUVF_HELD_MIB=0 ours "${job[@]}")" "$(ours "${job[@]}")"
    done
}
