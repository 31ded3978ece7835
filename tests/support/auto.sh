# What the suites for --auto share.
# shellcheck shell=bash disable=SC2034 # the suites use these

PATTERN=(-f lavfi -i 'testsrc2=64x48:d=0.2')

# These jobs are short, and would otherwise stay on the CPU.
export CUVF_AUTO_ALWAYS=1

auto() { cuvf --auto ffmpeg -nostdin -y -hide_banner -nostats "$@"; }
verdict() { auto "$@" 2>&1 | sed -n 's/^cuvf --auto: //p'; }

# same_as_stock ARGUMENTS...: every frame's time, size and samples, and no line at the error level.
same_as_stock() { equal "$(auto -v error "$@" -f framecrc - 2>&1)" "$(stock "$@" -f framecrc -)"; }

# A stream that shrinks from 96x64 to 64x48 after three frames.
make_changing() {
    stock -f lavfi -i testsrc2=96x64:d=0.12 -c:v libx264 -bf 0 a.h264
    stock -f lavfi -i testsrc2=64x48:d=0.12 -c:v libx264 -bf 0 b.h264
    cat a.h264 b.h264 >changing.h264
}

describe() {
    local streams
    streams=$(ffprobe -v error -show_entries stream=codec_type,width,height,pix_fmt,sample_aspect_ratio,color_range,color_space,color_transfer,color_primaries:packet=stream_index,pts -of csv "$1")
    echo "$streams"
    [[ $streams != *stream,audio* ]] || stock -i "$1" -map 0:a? -map 0:v -f streamhash - | { grep ',a,' || true; }
}

same_look() {
    equal "$(describe ours.mkv)" "$(describe stock.mkv)"
    at_least "$(psnr ours.mkv stock.mkv)" 40
}

# job_like_stock VERDICT ARGUMENTS...: the log has the verdict, and the pictures are stock's to 40 dB.
job_like_stock() {
    contains "$(verdict "${@:2}" -c:v ffv1 ours.mkv)" "$1"
    stock "${@:2}" -c:v ffv1 stock.mkv
    same_look
}

# like_stock FILTERS VERDICT [FORMAT]
like_stock() {
    job_like_stock "$2" -f lavfi -i "gradients=64x48:d=0.12:c0=0x3050a0:c1=0xc08040:x0=0:y0=0:x1=63:y1=47,format=${3:-yuv420p}" -vf "$1"
}
