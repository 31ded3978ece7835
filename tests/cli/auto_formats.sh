# Formats that no CUDA frame of FFmpeg's holds.
# shellcheck shell=bash

# shellcheck source=tests/support/auto.sh
. "$CUVF_SOURCE/tests/support/auto.sh"

test_dv_moves_wholly() {
    stock -i "$CLIPS/hlg.mp4" -frames:v 3 -vf scale=720:480,setfield=bff -r 30000/1001 -pix_fmt yuv411p tape.dv
    job_like_stock "GPU: yadif, crop, eq, scale. Left on the CPU: nothing." -i tape.dv \
        -vf yadif,crop=704:480,eq=1.1:saturation=1.2,scale=320:240,format=yuv420p
}

test_filters_that_only_move_samples_keep_rare_chroma_exactly() {
    local format
    for format in yuv411p yuv410p yuv440p yuvj440p yuv440p10le; do
        same_as_stock -f lavfi -i "testsrc2=70x50:d=0.12,format=$format" -vf hflip,vflip,crop=41:29:9:5,pad=60:44:8:4
    done
}

test_a_palette_is_expanded_exactly_with_its_alpha() {
    stock -f lavfi -i testsrc2=38x22:d=0.04:alpha=90,format=rgba -vf 'split[a][b];[a]palettegen[p];[b][p]paletteuse' logo.png
    equal "$(probe logo.png pix_fmt)" pal8
    contains "$(verdict -i logo.png -vf format=rgba -f null -)" "GPU: scale."
    same_as_stock -i logo.png -vf format=rgba
    job_like_stock "GPU: scale." -i logo.png -vf scale=76:44,format=yuv444p
}

test_bars_on_deep_planes_have_stocks_codes() {
    local colour
    for colour in 0x123456 0x808080 orange 0x20a060 0xfe0107; do
        same_as_stock -f lavfi -i testsrc2=16x16:d=0.04,format=yuv420p10le -vf "hflip,pad=20:20:2:2:$colour"
    done
}

# The pad and the conversion after it are one pass.
test_bars_keep_their_colour_at_another_depth() {
    bar() { # FROM TO COLOUR TYPE: each plane's first sample
        local size=$((32 * 40 * ${4#u}))
        auto -v error -f lavfi -i "color=gray:32x32:d=0.04,format=$1" -vf "pad=32:40:0:8:$3" -pix_fmt "$2" -f rawvideo bars.raw
        for plane in 0 1 2; do od -An -t"$4" -j$((plane * size)) -N"${4#u}" bars.raw; done | xargs
    }
    equal "$(bar yuv444p10le yuv444p black u1)" "16 128 128"
    equal "$(bar yuv444p12le yuv444p10le black u2)" "64 512 512"
    equal "$(bar yuv444p yuv444p10le white u2)" "940 512 512"
    equal "$(bar gbrp10le gbrp red u1)" "0 0 255"
    equal "$(bar gbrp gbrp10le red u2)" "0 0 1023"
}
