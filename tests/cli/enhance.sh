# onnx_cuvf, in whole commands.
# shellcheck shell=bash

# shellcheck source=tests/support/auto.sh
. "$CUVF_SOURCE/tests/support/auto.sh"
# shellcheck source=tests/support/model.sh
. "$CUVF_SOURCE/tests/support/model.sh"

LEGAL='lutyuv=y=clipval'
REPEATED='scale=iw*2:ih*2:flags=neighbor'

test_software_frames_go_through_and_into_the_encoder() {
    make_model
    equal "$(ours "${PATTERN[@]}" -vf "$LEGAL,onnx_cuvf=2x.onnx,hwdownload_cuvf,extractplanes=y" -f framecrc - | frames)" \
        "$(stock "${PATTERN[@]}" -vf "$LEGAL,extractplanes=y,$REPEATED" -f framecrc - | frames)"
    encoding "${PATTERN[@]}" -vf onnx_cuvf=model=2x.onnx -c:v hevc_nvenc -f null -
    equal "$(grep -c ' 128x96 .* cuda ' frames.txt)" 5
}

test_auto_moves_the_filters_around_it() {
    make_model
    local job=("${PATTERN[@]}" -vf "hflip,onnx_cuvf=2x.onnx,vflip" -f framecrc -)
    equal "$(auto "${job[@]}" 2>log | frames)" \
        "$(ours "${PATTERN[@]}" -vf hflip,onnx_cuvf=2x.onnx,hwdownload_cuvf,vflip -f framecrc - | frames)"
    contains "$(cat log)" 'vflip. Left on the CPU: nothing'
}

test_a_stream_may_change_its_size() {
    make_model
    make_changing
    equal "$(ours -i changing.h264 -vf onnx_cuvf=2x.onnx,hwdownload_cuvf -noautoscale -fps_mode passthrough -f framecrc - |
        frames | cut -d, -f5 | xargs)" "36864 36864 36864 18432 18432 18432"
}

test_frames_from_nvdec_give_the_same() {
    need_gpu
    make_model
    stock -f lavfi -i testsrc2=320x240:d=0.2 -c:v libx264 in.mkv
    local rest=(-i in.mkv -vf 'onnx_cuvf=model=2x.onnx,hwdownload_cuvf=format=yuv420p' -f framecrc -)
    equal "$(ours -hwaccel cuda -hwaccel_output_format cuda "${rest[@]}" | frames)" "$(ours "${rest[@]}" | frames)"
}
