# Stabilisation, in whole commands.
# shellcheck shell=bash

# shellcheck source=tests/support/auto.sh
. "$CUVF_SOURCE/tests/support/auto.sh"

test_auto_leaves_stocks_deshake_alone() {
    contains "$(verdict "${PATTERN[@]}" -vf hflip,deshake -f null -)" 'Left on the CPU: deshake'
    same_as_stock "${PATTERN[@]}" -vf hflip,deshake
}

test_the_look_ahead_survives_a_new_graph() {
    make_changing
    equal "$(ours -i changing.h264 -vf deshake_cuvf,hwdownload_cuvf -fps_mode passthrough -f framecrc - | frames | wc -l)" 6
}

test_a_log_that_cannot_be_written_fails_the_job() {
    refused 'Could not write the log file' ours "${PATTERN[@]}" -vf deshake_cuvf=filename=/dev/full -f null -
}

test_less_shake_is_left_than_after_vidstab() {
    need_filter vidstabdetect
    stock -f lavfi -i 'color=gray:96x54,noise=alls=100:allf=u,scale=384:216' -frames:v 24 -c:v ffv1 'a, still.mkv'
    "$CUVF_SOURCE/tools/bench/steadiness" ${CUVF_EMULATE:+"$CUVF_EMULATE"} --width 320 "$CUVF_BUILD" shaken ./*.mkv >report.txt ||
        fail "$(cat report.txt)"
    equal "$(awk '/still, cuvf/ { print $3, $4, $7, $10 }' report.txt)" '0.000 0.000 0.000 1.000'
    # The path has 1.92 pixels each way over a long time, and its turns and zooms add little.
    equal "$(awk '/shaken, input/ { print ($3 > 2 && $3 < 3.5) }' report.txt)" 1
}
