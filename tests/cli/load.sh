# Long, many and interrupted jobs.
# shellcheck shell=bash

# shellcheck source=tests/support/model.sh
. "$CUVF_SOURCE/tests/support/model.sh"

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

# memory_stays_flat FIRST_FRAME FRAMES HOST_MEBIBYTES ARGUMENTS...
memory_stays_flat() {
    local job host gpu
    start "${@:4}" -f null -
    wait_for_frame "$1"
    host=$(host_mebibytes) gpu=$(gpu_mebibytes)
    wait_for_frame $(($1 + $2))
    at_least $((host + $3)) "$(host_mebibytes)"
    equal "$(gpu_mebibytes)" "$gpu"
}

# The smallest block that malloc gives, lost on each frame, would come to 30 MiB.
test_memory_is_flat_over_a_million_frames() {
    need_idle_gpu
    memory_stays_flat 20000 1000000 4 "${HDR_LOOP[@]}" -vf "$MAIN_JOB"
}

# Here it would come to 3 MiB.
test_memory_is_flat_in_a_graph_of_many_families() {
    need_idle_gpu
    make_model
    local graph="hwupload_cuvf,interlace_cuvf,idet_cuvf,bwdif_cuvf,zscale_cuvf=192:108,curves_cuvf=vintage,noise_cuvf=alls=4:allf=t,
        hqdn3d_cuvf,gblur_cuvf=20,rotate_cuvf=t,deshake_cuvf,drawbox_cuvf=8:8:40:40,split=3[a][b][c];
        [a]geq_cuvf=lum='p(Y,X)',chromakey_cuvf=green[k];[b][k]overlay_cuvf[o];[o][c]blend_cuvf=all_mode=screen,tmix_cuvf,
        minterpolate_cuvf=30,onnx_cuvf=2x.onnx,scale_cuvf=format=rgb0,hwdownload_cuvf"
    memory_stays_flat 5000 100000 2 -f lavfi -i testsrc2=256x144:d=0.4,loop=-1:10 -vf "$graph"
}

# `reverse` holds every frame, and each is 432 MiB.
test_a_full_gpu_is_a_clear_error() {
    need_idle_gpu
    refused "Out of GPU memory" ours "${HDR_LOOP[@]}" -vf hwupload_cuvf,loop=-1:4,scale_cuvf=12288:12288,reverse -f null -
}
