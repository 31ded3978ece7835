# Measurements under --auto, which wait for their results only where something reads them.
# shellcheck shell=bash

# shellcheck source=tests/support/auto.sh
. "$CUVF_SOURCE/tests/support/auto.sh"

DETECTORS=cropdetect=reset=5,scdet=t=8,blackdetect=d=0.05,freezedetect=d=0.1:n=0.0005,idet

make_story() {
    local story='pad=80:64:8:8,tpad=start=4:stop=5:stop_mode=clone,tpad=stop=3'
    stock -f lavfi -i testsrc2=64x48:d=0.16 -vf "$story" -pix_fmt "${1:-yuv420p}" -c:v ffv1 story.mkv
    stock -i story.mkv -vf gblur -pix_fmt "${1:-yuv420p}" -c:v ffv1 blurred.mkv
}

# The measurements' lines, without the empty summary of the graph that the tool makes for a trial.
findings() {
    "$@" -v info -nostats 2>&1 | grep -oE '(PSNR y:|x1:|black_start:|lavfi\.(scd|freezedetect)\.|Repeated Fields|(Single|Multi) frame).*' |
        grep -vE '^[^1-9]*$' | sort
}
same_findings() { equal "$(findings auto "$@")" "$(findings stock "$@")"; }

# How many frames have reached the muxer's side of the graph when a filter reports its fifth. `bench` logs each frame.
lead() {
    auto -v "repeat+$1" "${@:3}" 2>&1 | awk -v report="$2" '/avg:.*max:/ { sent++ } $0 ~ report && ++n == 5 { print sent; exit }' || true
}
COUNTED=bench=start,bench=stop

test_logs_and_frames_are_stocks() {
    local format
    for format in yuv420p yuv420p10le; do
        make_story $format
        same_findings -i story.mkv -vf $DETECTORS -f null -
        same_findings -i blurred.mkv -i story.mkv -lavfi psnr -f null -
    done
    same_findings -i story.mkv -vf "trim=end_frame=6,$DETECTORS" -f null -
    same_as_stock -i story.mkv -vf "$DETECTORS,drawbox=4:4:20:20:black:fill,scdet=s=1"
    same_findings -i story.mkv -vf "$DETECTORS,drawbox=0:0:80:64:white:fill" -f framecrc out.txt
}

test_metadata_that_is_read_is_stocks() {
    make_story
    local job=(-v error -i story.mkv -filter_complex "$DETECTORS,split[a][b];[b]hflip,metadata=print:file=-[c];[a][c]hstack")
    equal "$(auto "${job[@]}" -f null - | sort)" "$(stock "${job[@]}" -f null - | sort)"
}

test_frames_go_ahead_only_if_nothing_reads_their_results() {
    make_story
    local crop=cropdetect=skip=0,$COUNTED
    equal "$(lead info x1: -i story.mkv -vf $crop -f null -)" 6
    equal "$(lead info x1: -i story.mkv -vf $crop,hflip -c:v ffv1 out.mkv)" 6
    equal "$(lead info x1: -i story.mkv -vf $crop,metadata=select:lavfi.cropdetect.w -f null -)" 4
    equal "$(lead info x1: -i story.mkv -vf $crop -force_key_frames 0 -c:v ffv1 out.mkv)" 4
    equal "$(lead debug 'Single frame:' -i story.mkv -vf idet,$COUNTED -f null -)" 6
    equal "$(lead debug 'Single frame:' -i story.mkv -vf idet,$COUNTED -c:v ffv1 out.mkv)" 4
}

test_discarded_frames_are_not_downloaded() {
    make_story yuv420p10le
    local filter job=(-v repeat+verbose -i blurred.mkv -i story.mkv -lavfi)
    for filter in psnr ssim xpsnr 'psnr,blackdetect,setpts=N'; do
        auto "${job[@]}" "$filter" -f null - 2>said
        lacks "$(cat said)" hwdownload
        contains "$(grep 'Video: wrapped_avframe' said)" cuda
    done
    contains "$(auto "${job[@]}" psnr -c:v rawvideo -f null - 2>&1)" hwdownload
    contains "$(auto "${job[@]}" psnr,hflip -f null - 2>&1)" hwdownload
}

test_a_rebuilt_graph_measures_as_stocks() {
    local size
    for size in 96x64 64x48; do
        stock -f lavfi -i testsrc2=$size:d=0.2 -vf 'pad=iw+32:ih:16:0:0x141414' -pix_fmt yuvj420p -c:v mjpeg -f mjpeg -
    done >changing.mjpeg
    same_findings -i changing.mjpeg -vf cropdetect=18:2:skip=0 -f null -
    auto -v error -xerror -i changing.mjpeg -vf cropdetect -f null -
}
