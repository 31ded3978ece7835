# Frame interpolation, in whole commands.
# shellcheck shell=bash

# shellcheck source=tests/support/auto.sh
. "$CUVF_SOURCE/tests/support/auto.sh"

# A gap of 48 seconds, which is 1,200 frames. They would not fit the emulator's 8 MiB together.
GAP=(-f lavfi -i "testsrc2=32x32:d=0.2,setpts='N+1200*gt(N,1)'")

times_in() { frames | cut -d, -f1-5; }

test_a_long_gap_is_refused_by_name_and_filled_under_auto() {
    refused 'the limit is 1000' ours "${GAP[@]}" -vf minterpolate_cuvf=25,hwdownload_cuvf -f null -
    export CUVF_EMULATOR=memory=8
    contains "$(verdict "${GAP[@]}" -vf minterpolate=25:blend -frames:v 20 -f null -)" 'GPU: minterpolate'
    same_as_stock "${GAP[@]}" -vf minterpolate=25:blend:scd=none
}

test_a_job_may_end_within_a_pair() {
    export CUVF_EMULATOR=memory=8
    same_as_stock "${PATTERN[@]}" -vf minterpolate=1000000:dup -frames:v 12
    equal "$(ours "${PATTERN[@]}" -vf minterpolate_cuvf=20000:dup,hwdownload_cuvf -frames:v 12 -f framecrc - 2>&1 | frames | wc -l)" 12
}

test_slow_motion_moves_and_has_stocks_times() {
    local job=("${PATTERN[@]}" -vf 'setpts=2*PTS,minterpolate=fps=30:mc_mode=aobmc:me_mode=bidir:vsbmc=1' -f framecrc -)
    equal "$(auto "${job[@]}" 2>log | times_in)" "$(stock "${job[@]}" | times_in)"
    contains "$(cat log)" 'moved to the GPU: minterpolate. Left on the CPU: nothing'
}

test_a_rebuilt_graph_keeps_the_held_frames() {
    make_changing
    local rest=(-fps_mode passthrough -f framecrc -)
    equal "$(ours -r 25 -i changing.h264 -vf minterpolate_cuvf=25,hwdownload_cuvf "${rest[@]}" | frames | wc -l)" 5
    equal "$(auto -v error -r 25 -i changing.h264 -vf minterpolate=25 "${rest[@]}" | frames | wc -l)" 5
}

test_dropped_frames_come_back_better_than_from_stock() {
    "$CUVF_SOURCE/tools/bench/interpolation" --cuvf "$CUVF_BUILD/cuvf ${CUVF_EMULATE:-}" --frames 9 --prepare scale=160:90 \
        "$CLIPS/hlg.mp4" "$CLIPS/full-range.mp4" >report.txt || fail "$(cat report.txt)"
    equal "$(grep -c '| +[0-9]' report.txt)" 3
}
