# A command that stock FFmpeg runs also runs under --auto, and one that it refuses is refused in its words.
# shellcheck shell=bash

# shellcheck source=tests/support/auto.sh
. "$CUVF_SOURCE/tests/support/auto.sh"

test_with_no_gpu_the_command_runs_as_it_would_have() {
    unwrapped
    local job=("${PATTERN[@]}" -vf 'scale=32:24,unsharp' -f framecrc -)
    equal "$(CUDA_VISIBLE_DEVICES='' CUVF_EMULATOR=devices=0 auto -v warning "${job[@]}" 2>log)" "$(stock "${job[@]}")"
    equal "$(wc -l <log)" 1
    contains "$(cat log)" "everything stays on the CPU"
}

test_a_gpu_that_cannot_be_opened_leaves_the_command_as_it_was() {
    need_emulator
    local job=("${PATTERN[@]}" -vf 'scale=32:24,unsharp' -f framecrc -)
    equal "$(CUVF_EMULATOR=fail=cuCtxCreate_v2:status=2 auto -v warning "${job[@]}" 2>log)" "$(stock "${job[@]}")"
    equal "$(grep -c "everything stays on the CPU" log)" 1
}

test_what_only_the_stock_filter_accepts_still_runs() {
    like_stock hflip,crop=32:32:5000:-5000 "GPU: hflip, crop."
    like_stock scale=16400:2 "CPU: scale (the output size 16400x2 is out of range)"
    like_stock colorspace=bt709:iall=bt601-6-625:fast=1:format=yuv420p10 "GPU: colorspace."
    like_stock scale=32:24,format=yuv420p "GPU: scale." gray
}

test_what_stays_is_untouched_and_quiet() {
    local job=("${PATTERN[@]}" -vf 'scale=32:24:flags=gauss,format=monob' -f framecrc -)
    equal "$(auto -v warning "${job[@]}" 2>&1)" "$(stock "${job[@]}")"
}

test_deprecated_options_are_warned_of_as_often_as_in_stock() {
    local options job
    for options in map1p=1:map2p=2 mapping=0x000102; do
        job=("${PATTERN[@]}" -vf "hflip,mergeplanes=$options:format=yuv420p" -v warning -f null -)
        equal "$(auto "${job[@]}" 2>&1 | grep -c deprecated)" "$(stock "${job[@]}" 2>&1 | grep -c deprecated)"
    done
}

test_stock_filters_still_get_the_cuda_frames_that_they_need() {
    local filters
    for filters in 'select=not(mod(n\,2))' 'split,concat' reverse scale=iw:ih; do
        equal "$(auto -v warning "${PATTERN[@]}" -vf "hwupload_cuda,$filters,hwdownload,format=yuv420p" -f framecrc -)" \
            "$(stock "${PATTERN[@]}" -vf "$filters" -f framecrc -)"
    done
}

test_an_old_or_full_gpu_leaves_the_job_on_the_cpu() {
    need_emulator
    local setting job=(-f lavfi -i testsrc2=1280x720:d=0.08 -vf 'scale=32:24,unsharp' -f framecrc -)
    for setting in 'driver=8000|too old' 'memory=2|MiB free'; do
        equal "$(CUVF_EMULATOR=${setting%|*} auto -v warning "${job[@]}" 2>log)" "$(stock "${job[@]}")"
        equal "$(wc -l <log)" 1
        contains "$(cat log)" "${setting#*|}"
    done
}

test_sizes_that_change_reach_the_encoder_as_from_stock() {
    make_changing
    job_like_stock "GPU: scale" -lavfi 'color=red:640x480:d=1:r=2[a];color=blue:64x48:d=1:r=2[b];[a][b]concat=unsafe=1,scale'
    job_like_stock "GPU: scale" -reinit_filter 0 -i changing.h264 -vf scale=iw/2:ih/2
    # Here stock hands the encoder frames that do not fit.
    equal "$(auto -v error -reinit_filter 0 -i changing.h264 -vf scale=iw/2:-2 -f framecrc - | frames | cut -d, -f5 | uniq -c | xargs)" \
        "6 $((48 * 32 * 3 / 2))"
    job_like_stock "GPU: scale, unsharp" -i changing.h264 -vf scale=iw/2:-2,unsharp
    auto -v error "${PATTERN[@]}" -vf 'scale=w=300-n*40:h=100:eval=frame,hflip' -c:v ffv1 out.mkv
    equal "$(probe out.mkv width,height,nb_read_frames)" 300,100,5
}

cue() { printf '1\n00:00:00,000 --> 00:00:05,000\n%b\n\n' "$1"; }

# drawn_like_stock FILTER: wherever it runs.
drawn_like_stock() {
    auto -v error -f lavfi -i color=gray:192x108:d=0.08 -vf "$1" -c:v ffv1 ours.mkv
    stock -f lavfi -i color=gray:192x108:d=0.08 -vf "$1" -c:v ffv1 stock.mkv
    at_least "$(psnr ours.mkv stock.mkv)" 36
}

test_missing_fonts_and_odd_text_end_no_job() {
    need_filter drawtext
    printf 'na\357ve' >latin1.txt
    local options
    # Only an FFmpeg with FriBidi has text_shaping.
    for options in text=Hello:font=NoSuchFont text=Hello:fontfile=absent.ttf "text=''" textfile=latin1.txt \
        'text=كتاب جديد:fontsize=30:font=DejaVu Sans:text_shaping=1'; do
        if stock "${PATTERN[@]}" -vf "drawtext=$options" -f null - 2>/dev/null; then
            drawn_like_stock "drawtext=$options"
        fi
    done
    contains "$(verdict "${PATTERN[@]}" -vf drawtext=text=Hello:font=NoSuchFont -f null -)" "GPU: drawtext."
}

test_subtitles_keep_their_style_and_survive_bad_input() {
    need_filter subtitles
    cue 'Big and yellow' >a.srt
    printf '%b' '1\n00:00:00,000 --> 00:00:01,000\nFine\n\n2\n00:00:02,000 --> 00:00:03,000\nna\357ve\n\n' \
        '3\n00:00:04,000 --> 00:00:05,000\nFine too\n' >bad.srt
    local options
    for options in "a.srt:force_style='FontName=DejaVu Sans,FontSize=60,PrimaryColour=&H00FFFF'" \
        a.srt:force_style=FontName=NoSuchFont a.srt:fontsdir=absent bad.srt; do
        drawn_like_stock "subtitles=$options"
    done
}

test_a_pipe_is_read_once() {
    need_filter subtitles
    mkfifo pipe.srt
    # From FFmpeg 7.0 the tool itself opens it twice.
    (while cue Hello >pipe.srt; do sleep 0.3; done) &
    contains "$(verdict "${PATTERN[@]}" -vf subtitles=pipe.srt -f null -)" "subtitles (filename is not a regular file)"
    kill $!
}

test_a_lut_that_only_stock_reads_stays_with_it() {
    { cat "$CUVF_SOURCE/samples/luts/warm.cube" && echo 1 1 1; } >long.cube
    job_like_stock "lut3d (" "${PATTERN[@]}" -vf lut3d=long.cube
}

test_unusual_tags_and_options_are_no_error() {
    local matrix
    for matrix in bt2020c ictcp; do
        stock "${PATTERN[@]}" -colorspace $matrix -vf setparams=colorspace=$matrix -c:v libx264 -qp 0 in.mp4
        equal "$(errors_of auto -i in.mp4 -vf pad=96:64:16:8)." "$(errors_of stock -i in.mp4 -vf pad=96:64:16:8)."
        if stock -i in.mp4 -vf pad=96:64:16:8 -f null - 2>/dev/null; then same_as_stock -i in.mp4 -vf pad=96:64:16:8; fi
    done
    same_as_stock "${PATTERN[@]}" -vf scale=0.5:0.5
    job_like_stock boxblur "${PATTERN[@]}" -vf boxblur=10:900
    same_as_stock -f lavfi -i color=red:64x64:d=0.2,format=gbrp -vf "lut3d=$CUVF_SOURCE/samples/luts/warm.cube:interp=prism"
}

test_a_format_list_with_cuda_in_it() {
    equal "$(auto -v error -init_hw_device cuda "${PATTERN[@]}" -vf 'format=nv12,hwupload,hwdownload,format=cuda|nv12,pad=200:100' -f framecrc -)" \
        "$(stock "${PATTERN[@]}" -vf format=nv12,pad=200:100 -f framecrc -)"
}

# Threads print in any order.
# Where stock crashes, as 7.1's pad does on ICtCp, the status is kept and the shell's report, with its process ID, is not.
errors_of() { { "$@" -v error -f null - 2>&1 || echo "status $?"; } | sed 's/ @ 0x[0-9a-f]*//g; /cli\.sh: line /d' | sort; }

test_what_stock_refuses_is_refused_in_its_words() {
    unwrapped
    local filters
    for filters in scale=foo:2 crop=900:900 pad=2:2 unsharp=4:4 eq=bogus=1 lut3d=absent.cube hflip,nosuchfilter \
        'split[a][b];[b]crop=32:32[c];[a][c]hstack' 'perspective=x0=sqrt(2-in):eval=frame'; do
        equal "$(errors_of auto "${PATTERN[@]}" -vf "$filters")" "$(errors_of stock "${PATTERN[@]}" -vf "$filters")"
        contains "$(errors_of stock "${PATTERN[@]}" -vf "$filters")" "status "
    done
}

test_scale2ref_fits_a_logo_to_the_video() {
    local size sizes inputs=(-f lavfi -i 'gradients=128x96:d=0.2:c0=0x3050a0:c1=0xc08040:x0=0:y0=0:x1=127:y1=95,format=yuv420p'
        -f lavfi -i 'color=orange@0.6:20x10:d=0.2,format=rgba')
    # Stock 6.1 never ends this job, so it gets the sizes worked out.
    for sizes in 'oh*mdar:ih/4=48:24' iw/2:ow/mdar=64:32 iw:ih=128:96; do
        size=${sizes%=*}
        contains "$(verdict "${inputs[@]}" -filter_complex "[0]hflip[v];[1][v]scale2ref=${size}[l][m];[m][l]overlay=4:4" -c:v ffv1 ours.mkv)" scale2ref
        stock "${inputs[@]}" -filter_complex "[0]hflip[m];[1]scale=${sizes#*=}[l];[m][l]overlay=4:4" -c:v ffv1 stock.mkv
        same_look
        contains "$(verdict "${inputs[@]}" -filter_complex "[1][0]scale2ref=${size}[l][m];[m][l]overlay" -f null -)" "CPU: nothing."
    done
}

test_scale_takes_a_reference_on_every_ffmpeg() {
    local inputs=(-f lavfi -i color=blue:128x72:d=0.2 -f lavfi -i color=white:8x8:d=0.2 -filter_complex)
    contains "$(verdict "${inputs[@]}" "[0]split[m][r];[1][r]scale@logo=w='rw/4':h=ref_h/4[l];[m][l]overlay=8:8" -c:v ffv1 ours.mkv)" "CPU: nothing"
    stock "${inputs[@]}" '[1]scale=32:18[l];[0][l]overlay=8:8' -c:v ffv1 stock.mkv
    same_look
}
