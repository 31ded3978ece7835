# --auto does no needless work, and moves nothing that it was told to leave.
# shellcheck shell=bash

# shellcheck source=tests/support/auto.sh
. "$CUVF_SOURCE/tests/support/auto.sh"

downloads() { auto -v verbose "$@" -f null - 2>&1 | { grep -c "inserting filter 'auto_hwdownload_cuvf'" || true; }; }

test_filters_that_read_no_pixels_end_no_run() {
    local filter
    for filter in fps=10 select=1 'setpts=2*PTS' trim=0:1 format=yuv420p copy loop=1:2 'shuffleframes=1 0' \
        framestep=2 tpad=stop=2:stop_mode=clone setsar=2 split,concat 'split[a][b];[b]setpts=PTS+9[c];[a][c]interleave' \
        split,streamselect=map=1 segment=frames=2,concat; do
        equal "$filter $(downloads "${PATTERN[@]}" -vf "hflip,$filter,transpose")" "$filter 1"
        same_as_stock "${PATTERN[@]}" -vf "hflip,$filter,transpose"
    done
}

test_a_conversion_between_cpu_filters_stays_with_them() {
    local job=("${PATTERN[@]}" -vf 'kerndeint,format=gbrp,elbg=seed=1')
    contains "$(verdict "${job[@]}" -f null -)" "GPU: nothing."
    same_as_stock "${job[@]}"
}

test_no_download_is_followed_by_an_upload() {
    local job=(-init_hw_device cuda -i "$CLIPS/hlg.mp4" -frames:v 1)
    equal "$(downloads "${job[@]}" -vf scale=160:-2,format=p010le,hwupload,tonemap_cuda,hwdownload,format=p010le)" 1
    equal "$(downloads "${job[@]}" -vf hwupload_cuvf,hwdownload,format=p010le,hflip)" 1
}

starts_cuda() { CUVF_AUTO_ALWAYS=0 LD_DEBUG=bindings auto "$@" 2>&1 | { grep -m 1 -o 'symbol .cuInit' || echo no; }; }

test_a_short_job_does_not_start_cuda() {
    unwrapped
    stock "${PATTERN[@]}" -frames:v 1 still.png
    equal "$(starts_cuda -i still.png -vf scale=32:-2 out.jpg)" no
    equal "$(starts_cuda -i "$CLIPS/hdr10.mp4" -vf scale=32:-2 -frames:v 1 out.jpg)" no
    contains "$(CUVF_AUTO_ALWAYS=0 verdict -i still.png -vf scale=32:-2 out.jpg)" "scale (too few frames to start CUDA for)"
}

test_a_longer_job_moves() {
    export CUVF_AUTO_ALWAYS=0
    stock "${PATTERN[@]}" -frames:v 1 -pix_fmt rgb24 still.png
    contains "$(verdict -loop 1 -i still.png -t 1 -vf hflip -f null -)" "GPU: hflip."
    contains "$(verdict -i "$CLIPS/hdr10.mp4" -vf scale=32:-2 -frames:v 1 -f null - -vf scale=32:-2 -f null -)" "GPU: scale."
}

test_cuda_starts_while_the_input_opens() {
    unwrapped
    mkfifo slow.nut
    stock -f lavfi -i testsrc2=64x48:d=1 -c:v ffv1 in.nut
    CUVF_AUTO_ALWAYS=0 LD_DEBUG=bindings auto -i slow.nut -vf hflip -f null - 2>log &
    timeout 60 sh -c 'until grep -q "symbol .cuInit" log; do sleep 0.1; done' || touch late
    cat in.nut >slow.nut
    wait $!
    [ ! -e late ] || fail "CUDA was not started before the input had any bytes"
}

test_a_supplied_filter_moves_even_in_a_short_job() {
    CUVF_AUTO_ALWAYS=0 auto -v error -i "$CLIPS/hlg.mp4" -frames:v 1 -vf tonemap_cuda=format=nv12 -c:v ffv1 out.mkv
    equal "$(probe out.mkv pix_fmt,color_transfer)" yuv420p,bt709
}

test_cheap_filters_stay_before_the_upload() {
    equal "$(CUVF_AUTO_ALWAYS=0 verdict -f lavfi -i testsrc2=64x48:d=1 -vf crop=32:32,hflip,vflip -f null -)" \
        "moved to the GPU: hflip, vflip. Left on the CPU: crop (cheaper before the upload)."
}

test_skipped_filters_stay_on_the_cpu() {
    local job=("${PATTERN[@]}" -vf 'scale=32:24,hflip,eq=1.2')
    export CUVF_AUTO_SKIP=eq,scale
    equal "$(verdict "${job[@]}" -f null -)" \
        "moved to the GPU: hflip. Left on the CPU: scale (CUVF_AUTO_SKIP), eq (CUVF_AUTO_SKIP)."
    same_as_stock "${job[@]}"
}

test_a_misspelt_name_to_skip_is_reported() {
    local job=(-v warning "${PATTERN[@]}" -vf hflip -f null - -vf vflip -f null -)
    equal "$(CUVF_AUTO_SKIP=eq,scael,,scale_cuvf auto "${job[@]}" 2>&1 | cut -d"'" -f2 | xargs)" "scael scale_cuvf"
    equal "$(CUVF_AUTO_SKIP=tonemap,zscale,libvmaf,scale2ref, auto "${job[@]}" 2>&1)." .
}

test_a_job_may_end_before_cuda_has_started() {
    unwrapped
    export CUVF_EMULATOR=start=700
    local job=(-v error -re "${PATTERN[@]}")
    equal "$(auto "${job[@]}" -vf scale=32:24:flags=gauss -f null - 2>&1)." .
    refused "No such filter" auto "${job[@]}" -vf hflip,nosuchfilter -f null -
}

test_an_added_upload_uses_the_tools_context() {
    need_emulator
    local filters
    for filters in scale=32:24,format=cuda hwupload,hwdownload_cuvf,il,format=cuda; do
        equal "$(CUVF_EMULATOR=fail=cuCtxCreate_v2:after=1 auto -v warning -init_hw_device cuda "${PATTERN[@]}" \
            -vf "format=nv12,$filters" -f null - 2>&1)." .
    done
}
