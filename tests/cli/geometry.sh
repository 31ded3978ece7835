# autorotate_cuvf, whose work depends on what the tool does around it.
# shellcheck shell=bash

# Like ours(), with the first input decoded to CUDA frames: by NVDEC, or on the emulator by a stand-in.
from_cuda() {
    if [ -z "$CUVF_EMULATE" ]; then
        ours -hwaccel cuda -hwaccel_output_format cuda "$@"
    else
        ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0 \
            LD_PRELOAD=$CUVF_BUILD/tests/cuda_decoder.so ours "$@"
    fi
}

DOWNLOAD=hwdownload_cuvf=format=yuv420p
LOSSLESS=(-frames:v 2 -c:v libx264 -qp 0 -preset ultrafast)

rotation() { ffprobe -v error -select_streams v:0 -show_entries stream_side_data=rotation -of default=nw=1:nk=1 "$1"; }

# shows_as FILE ORIGINAL: FILE needs no turning, and looks as ORIGINAL does in a player.
shows_as() {
    local angle
    angle=$(rotation "$1")
    equal "${angle:-0}" 0
    equal "$(stock -noautorotate -i "$1" -f md5 -)" "$(stock -i "$2" -frames:v 2 -f md5 -)"
}

# tag ANGLE FILE. The first spelling is FFmpeg 6's, the second 5.1's.
tag() {
    stock -display_rotation "$1" -i "$CLIPS/rotated.mp4" -c copy "$2" 2>/dev/null ||
        stock -i "$CLIPS/rotated.mp4" -c copy -metadata:s:v "rotate=$1" "$2"
}

keeps_tag_without_autorotate() { ffmpeg -version | grep -qE '^libavfilter *([89]\.|10\. *[0-3]\.)'; }

test_cuda_frames_are_turned_once() {
    for angle in 90 180 270 0; do
        tag $angle in.mp4
        from_cuda -i in.mp4 -vf autorotate_cuvf,autorotate_cuvf,$DOWNLOAD "${LOSSLESS[@]}" out.mp4
        shows_as out.mp4 in.mp4
    done
}

test_what_ffmpeg_has_turned_is_left_alone() {
    for angle in 90 180; do
        tag $angle in.mp4
        ours -i in.mp4 -vf hwupload_cuvf,autorotate_cuvf,$DOWNLOAD "${LOSSLESS[@]}" out.mp4
        shows_as out.mp4 in.mp4
    done
}

# libavfilter opens a file of its own here, which must not be counted among the tool's.
test_the_matrix_comes_from_the_right_file() {
    stock -f lavfi -i anullsrc -t 0.1 silence.wav
    local hardware=()
    [ -n "$CUVF_EMULATE" ] || hardware=(-hwaccel cuda -hwaccel_output_format cuda)
    from_cuda -f lavfi -i amovie=silence.wav "${hardware[@]}" -i "$CLIPS/rotated.mp4" \
        -filter_complex "[1:v]autorotate_cuvf,$DOWNLOAD" -an "${LOSSLESS[@]}" out.mp4
    shows_as out.mp4 "$CLIPS/rotated.mp4"
}

test_noautorotate_never_turns_twice() {
    local command=(-noautorotate -i "$CLIPS/rotated.mp4" -vf "autorotate_cuvf,$DOWNLOAD" "${LOSSLESS[@]}" out.mp4)
    for decoder in ours from_cuda; do
        if keeps_tag_without_autorotate; then
            refused "leave that option out" $decoder "${command[@]}"
        else
            $decoder "${command[@]}"
            shows_as out.mp4 "$CLIPS/rotated.mp4"
        fi
    done
}

test_other_angles_are_refused() {
    tag 30 in.mp4
    refused "only quarter turns" from_cuda -i in.mp4 -vf autorotate_cuvf -f null -
}
