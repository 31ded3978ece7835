# The detail filters in the ffmpeg command.
# shellcheck shell=bash

test_atadenoise_delivers_every_frame_as_its_twin_does() {
    stock -i "$CLIPS/full-range.mp4" -vf scale=96:64:out_range=tv,format=yuv420p -frames:v 12 -c:v rawvideo in.nut
    ours -i in.nut -vf atadenoise_cuvf,hwdownload_cuvf -c:v rawvideo ours.nut
    stock -i in.nut -vf atadenoise -c:v rawvideo twin.nut
    equal "$(stock -i ours.nut -f framecrc - | frames | cut -d, -f1-5)" "$(stock -i in.nut -f framecrc - | frames | cut -d, -f1-5)"
    at_least "$(psnr ours.nut twin.nut)" 45
}

test_atadenoise_ends_when_its_output_does() {
    ours -f lavfi -i testsrc2=32x32 -vf format=nv12,atadenoise_cuvf=s=15,hwdownload_cuvf -frames:v 3 -f framecrc out.txt
    equal "$(frames <out.txt | wc -l)" 3
}

test_atadenoise_agrees_with_its_twin_on_footage() {
    need_gpu
    for clip in "${CUVF_TEST_FOOTAGE:-$CLIPS}"/*.mp4; do
        stock -i "$clip" -an -vf format=yuv420p -frames:v 20 -c:v rawvideo in.nut
        ours -i in.nut -vf atadenoise_cuvf,hwdownload_cuvf -c:v rawvideo ours.nut
        stock -i in.nut -vf atadenoise -c:v rawvideo twin.nut
        at_least "$(psnr ours.nut twin.nut)" 45
    done
}

# The window is larger than any decoder's pool of surfaces.
test_atadenoise_leaves_the_decoder_its_surfaces() {
    need_gpu
    local decode=(-hwaccel cuda -hwaccel_output_format cuda) graph=atadenoise_cuvf=s=129,hwdownload_cuvf=format=p010
    (($(avfilter_major) < 9)) || decode+=(-hwaccel_flags +unsafe_output)
    stock -stream_loop 20 -i "$CLIPS/hdr10.mp4" -c copy long.mp4
    ours "${decode[@]}" -i long.mp4 -an -vf $graph -frames:v 150 -f framecrc direct.txt
    ours -i long.mp4 -an -vf format=p010,$graph -frames:v 150 -f framecrc uploaded.txt
    (($(frames <direct.txt | wc -l) > 64)) || fail "too few frames"
    equal "$(frames <direct.txt)" "$(frames <uploaded.txt)"
}
