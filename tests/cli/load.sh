# Long, many and interrupted jobs.
# shellcheck shell=bash

HDR_LOOP=(-f lavfi -i 'testsrc2=256x144:d=0.16,format=p010')
# In FFmpeg 5.1, tags do not survive the way out of a lavfi input.
MAIN_JOB=setparams=color_trc=smpte2084:color_primaries=bt2020:colorspace=bt2020nc,hwupload_cuvf,loop=-1:4,scale_cuvf=iw/2:-2,tonemap_cuvf

need_idle_gpu() {
    need_gpu
    [ -n "${CUVF_TEST_GPU_IS_IDLE:-}" ] || skip "needs CUVF_TEST_GPU_IS_IDLE=1"
}

# start ARGUMENTS...: ffmpeg in the background, as the process $job. Its progress goes to the file `progress`.
start() {
    # shellcheck disable=SC2086 # empty without the emulator
    "$CUVF_BUILD/cuvf" $CUVF_EMULATE ffmpeg -nostdin -y -v warning -stats_period 0.1 -progress progress "$@" &
    job=$!
    trap 'jobs -pr | xargs -r kill -KILL' EXIT
}

frames_done() { [ ! -f progress ] || sed -n "s/^frame=//p" progress | tail -n 1; }

wait_for_frame() {
    until (($(frames_done) + 0 >= $1)); do
        kill -0 "$job"
        ((SECONDS < 600)) || fail "frame $1 never came"
        sleep 0.1
    done
}

test_32_jobs_at_once_agree() {
    local i jobs=() job=("${HDR_LOOP[@]}" -vf "$MAIN_JOB,hwdownload_cuvf" -frames:v 12 -f framecrc)
    ours "${job[@]}" alone
    equal "$(frames <alone | wc -l)" 12
    ours "${HDR_LOOP[@]}" -vf "${MAIN_JOB#*,},hwdownload_cuvf" -frames:v 12 -f framecrc untagged
    [ "$(frames <alone)" != "$(frames <untagged)" ] || fail "the job maps no tones"
    for i in {1..32}; do
        ours "${job[@]}" "together-$i" &
        jobs+=($!)
    done
    for i in {1..32}; do
        wait "${jobs[i - 1]}"
        cmp alone "together-$i"
    done
}

test_an_interrupted_job_leaves_a_playable_file() {
    local job status=0
    start "${HDR_LOOP[@]}" -vf "$MAIN_JOB,hwdownload_cuvf=async_depth=3" -fps_mode passthrough -c:v mpeg4 out.mp4
    wait_for_frame 20
    kill -INT "$job"
    wait "$job" || status=$?
    equal "$status" 255
    equal "$(probe out.mp4 nb_read_frames)" "$(frames_done)"
    stock -xerror -i out.mp4 -f null -
}

host_mebibytes() { awk '/^VmRSS/ { print int($2 / 1024) }' "/proc/$job/status"; }
gpu_mebibytes() { nvidia-smi --query-gpu=memory.used --format=csv,noheader,nounits | awk '{ sum += $1 } END { print sum }'; }

test_memory_is_flat_over_a_million_frames() {
    need_idle_gpu
    local job host gpu
    start "${HDR_LOOP[@]}" -vf "$MAIN_JOB" -f null -
    wait_for_frame 20000
    host=$(host_mebibytes) gpu=$(gpu_mebibytes)
    wait_for_frame 1020000
    # The smallest block that malloc gives, lost on each frame, would come to 30 MiB.
    at_least $((host + 4)) "$(host_mebibytes)"
    equal "$(gpu_mebibytes)" "$gpu"
}

# `reverse` holds every frame, and each is 432 MiB.
test_a_full_gpu_is_a_clear_error() {
    need_idle_gpu
    refused "Out of GPU memory" ours "${HDR_LOOP[@]}" -vf hwupload_cuvf,loop=-1:4,scale_cuvf=12288:12288,reverse -f null -
}
