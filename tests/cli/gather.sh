# Choosing and gathering frames, in whole commands.
# shellcheck shell=bash

# shellcheck source=tests/support/auto.sh
. "$CUVF_SOURCE/tests/support/auto.sh"

# moves_as_stock MOVED ARGUMENTS...: every frame's time, size and samples, and the lines that name a thumbnail.
moves_as_stock() {
    local sums
    sums=$(auto "${@:2}" -f framecrc - 2>log) || fail "$(tail -n 3 log)"
    contains "$(cat log)" "moved to the GPU: $1"
    equal "$sums" "$(stock -v info "${@:2}" -f framecrc - 2>stock.log)"
    equal "$(chosen log)" "$(chosen stock.log)"
}
chosen() { grep -o 'frame id #.*' "$1" || echo none; }

test_decisions_and_samples_are_stocks_on_footage() {
    local clip=$CLIPS/hlg.mp4 filter
    [[ -z ${CUVF_TEST_FOOTAGE:-} ]] || clip=$(find "$CUVF_TEST_FOOTAGE" -name '*.mp4' | sort | head -n 1)
    stock -i "$clip" -an -filter_complex 'trim=end_frame=12,scale=128:72,format=yuv420p,split[a][b];
        [b]vflip,negate,fps=15,fps=30[c];[a][c]concat' -c:v ffv1 in.nut
    for filter in thumbnail=7 "select='gt(scene,0.002)'" mpdecimate tile=4x2:padding=2 tpad=2:2 tmix=4 framerate=48; do
        moves_as_stock "${filter%%=*}. Left on the CPU: nothing" -i in.nut -vf "$filter"
    done
}

test_posters_storyboards_and_sprites_move_wholly() {
    contains "$(verdict -f lavfi -i testsrc2=64x48:r=16:d=1,interlace -frames:v 1 -pix_fmt yuvj420p \
        -vf 'bwdif=0:-1:0,scale=round(iw*sar/2)*2:round(ih/2)*2,thumbnail=n=6' out.jpg)" 'CPU: nothing'
    contains "$(verdict -f lavfi -i testsrc2=64x48:r=8:d=1 -frames:v 1 -pix_fmt yuvj420p -filter_complex \
        "setpts=N/round(FRAME_RATE)/TB,select='not(mod(n,2))',scale=32:18,tile=layout=2x2" out.jpg)" 'CPU: nothing'
    like_stock thumbnail=2,scale=32:-2,tile=3x2 'CPU: nothing'
}

test_a_job_that_stops_early_names_no_further_thumbnail() {
    moves_as_stock thumbnail -f lavfi -i testsrc2=32x24:d=9 -vf thumbnail=150 -frames:v 1
}

# Each frame takes 72 KiB on the GPU, which may hold a MiB of them.
test_a_small_gpu_runs_what_fits_and_leaves_the_rest() {
    need_emulator
    export CUVF_EMULATOR=memory=8
    local long=(-f lavfi -i 'testsrc2=32x96:r=100:d=2') filter
    for filter in thumbnail=150 tmix=150; do
        moves_as_stock "hflip. Left on the CPU: ${filter%%=*} (it would hold" "${long[@]}" -vf "hflip,$filter"
        refused CUVF_HELD_MIB ours "${long[@]}" -vf "${filter/=/_cuvf=},hwdownload_cuvf" -f null -
    done
    CUVF_HELD_MIB=0 moves_as_stock 'hflip. Left on the CPU: tile (it would hold' "${long[@]}" -vf hflip,tile=4x4
    moves_as_stock 'hflip, tile' "${long[@]}" -vf hflip,tile=16x8
    moves_as_stock 'tpad, hflip' "${PATTERN[@]}" -vf tpad=300:300,hflip
    moves_as_stock 'framerate, hflip' "${PATTERN[@]}" -vf framerate=2000,hflip
}

test_a_job_may_end_within_padding() {
    need_emulator
    export CUVF_EMULATOR=memory=8
    local filter
    for filter in tpad=stop=-1 tpad=1000000 framerate=1000000; do
        moves_as_stock "${filter%%=*}" "${PATTERN[@]}" -vf "$filter" -frames:v 12
        lacks "$(cat log)" memory
    done
}

test_padding_needs_a_frame_rate() {
    local job=("${PATTERN[@]}" -filter_complex 'split,interleave,tpad_cuvf=2,hwdownload_cuvf' -f null -)
    refused 'put fps before' ours "${job[@]}"
}

test_select_deals_frames_to_its_outputs() {
    local deal="='mod(n,4)+0*scene':outputs=3[a][b][c];[b]hflip[d];[c]il[e]" rest=(-map '[a]' -map '[d]' -map '[e]' -fps_mode passthrough)
    local job=(-f lavfi -i 'testsrc2=64x48:d=0.6' -filter_complex)
    contains "$(verdict "${job[@]}" "select$deal" "${rest[@]}" -f null -)" "GPU: select, hflip."
    equal "$(auto -v error "${job[@]}" "select$deal" "${rest[@]}" -f framecrc - | sort)" \
        "$(stock "${job[@]}" "select$deal" "${rest[@]}" -f framecrc - | sort)"
    equal "$(ours "${job[@]}" "select_cuvf=mod(n\,3):2[a][b];[a]nullsink;[b]hwdownload_cuvf" -fps_mode passthrough -f framecrc - | frames)" \
        "$(stock "${job[@]}" "select=eq(mod(n\,3)\,2)" -fps_mode passthrough -f framecrc - | frames)"
}

test_one_output_of_many_frames_is_no_short_job() {
    contains "$(CUVF_AUTO_ALWAYS=0 verdict -i "$CLIPS/hdr10.mp4" -vf scale=32:-2,tile=4x4 -frames:v 1 -f null -)" "GPU: scale, tile"
}
