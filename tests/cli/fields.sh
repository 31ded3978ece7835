# Interlaced video in whole commands, held against the stock filters of the running FFmpeg.
# shellcheck shell=bash

# These jobs are short, and would otherwise stay on the CPU.
export CUVF_AUTO_ALWAYS=1

NVDEC=(-hwaccel cuda -hwaccel_output_format cuda)
TO_FILM=fieldmatch,yadif=deint=interlaced,decimate
SUMS=(-fps_mode passthrough -f framecrc -)

# make_dvd SIZE: film with a cut, telecined, and then edited so that the cadence breaks.
make_dvd() {
    stock -f lavfi -i "testsrc2=$1:r=24000/1001:d=1,scroll=h=0.03,negate=enable='gte(n,14)'" \
        -vf "telecine,select='not(between(n,8,9))',setpts=N/FRAME_RATE/TB,setfield=tff" -c:v mpeg2video -q:v 2 \
        -flags +ildct+ilme dvd.ts
}

# make_broadcast SIZE FORMAT SECONDS FILE
make_broadcast() {
    stock -f lavfi -i "testsrc2=$1:r=50:d=$3,scroll=h=0.02" -vf "format=$2,interlace" -c:v libx264 -preset ultrafast \
        -flags +ildct+ilme "$4"
}

# like_stock FILE FILTERS [INPUT OPTIONS...]: every filter moves, and no sample or timestamp changes.
like_stock() {
    equal "$2 $(cuvf --auto ffmpeg -nostdin "${@:3}" -i "$1" -vf "$2" "${SUMS[@]}" 2>log)" \
        "$2 $(stock -i "$1" -vf "$2" "${SUMS[@]}")"
    contains "$(cat log)" "Left on the CPU: nothing."
}

test_auto_deinterlaces_as_the_running_version_does() {
    local format filters
    for format in yuv420p yuv420p10 yuv422p10; do
        make_broadcast 96x64 $format 0.2 in.mkv
        for filters in yadif yadif=1 yadif=3:bff bwdif bwdif=0:deint=interlaced bwdif=1,fps=25; do
            like_stock in.mkv "$filters"
        done
    done
}

test_auto_takes_fields_apart_and_together() {
    make_broadcast 96x64 yuv420p 0.4 in.mkv
    local filters
    for filters in separatefields separatefields,fps=60 yadif=1,interlace bwdif,interlace=bff:complex interlace; do
        like_stock in.mkv "$filters"
    done
}

test_auto_turns_a_dvd_back_into_film() {
    make_dvd 128x96
    local filters
    for filters in $TO_FILM ${TO_FILM/match/match=combmatch=full} "$TO_FILM,fps=24" idet,bwdif=deint=interlaced; do
        like_stock dvd.ts "$filters"
    done
}

test_auto_prints_the_detectors_lines() {
    make_dvd 128x96
    # Some versions also print zeros, for a graph that they make only to look at.
    lines() { "$@" -nostdin -i dvd.ts -vf idet,fieldmatch=combmatch=full:combpel=10 -f null - 2>&1 | sed -n 's/^.*\[Parsed_\([a-z]*\)_. @ [^]]*\]/\1/p' | grep '[1-9]'; }
    equal "$(lines cuvf --auto ffmpeg)" "$(lines ffmpeg)"
    contains "$(lines ffmpeg)" "is still interlaced"
}

test_auto_refuses_what_the_twins_refuse() {
    unwrapped
    refused "less than 3 columns or lines" cuvf --auto ffmpeg -nostdin -f lavfi -i testsrc2=16x2:d=0.1 -vf yadif -f null -
    refused "height must be even" cuvf --auto ffmpeg -nostdin -f lavfi -i testsrc=16x9:d=0.1 -vf separatefields -f null -
}

test_auto_leaves_a_match_that_would_differ_on_the_cpu() {
    contains "$(cuvf --auto ffmpeg -nostdin -f lavfi -i testsrc2=64x48:d=0.1,format=yuv444p -vf fieldmatch -f null - 2>&1)" \
        "fieldmatch (yuv444p might be matched differently)"
}

test_auto_mixes_fields_where_the_twin_does() {
    make_broadcast 96x64 yuv420p 0.2 in.mkv
    sums() { cuvf --auto ffmpeg -nostdin -v error -i in.mkv -vf "setfield=$1,$2" "${SUMS[@]}"; }
    equal "$(sums tff colorspace=bt2020:iall=bt709)" "$(sums prog colorspace=bt2020:iall=bt709)"
}

# ffmpeg rebuilds the graph at each change of size, and the stock filters then lose what they hold.
test_a_rebuild_loses_no_frame() {
    make_broadcast 96x64 yuv420p 0.24 a.h264
    make_broadcast 64x48 yuv420p 0.24 b.h264
    cat a.h264 b.h264 a.h264 >changing.h264
    local job
    for job in 18:yadif_cuvf 36:bwdif_cuvf 18:idet_cuvf,fieldmatch_cuvf,yadif_cuvf 18:atadenoise_cuvf \
        18:scdet_cuvf=async_depth=3 18:hwdownload_cuvf=async_depth=4 36:separatefields_cuvf; do
        [[ $job == *hwdownload* ]] || job+=,hwdownload_cuvf
        ours -i changing.h264 -vf "${job#*:}" "${SUMS[@]}" 2>log | frames >sums
        equal "$job $(wc -l <sums) $(cat log)" "$job ${job%%:*} "
        cut -d, -f3 sums | sort -ncu
    done
    sums() { ours -i "$1" -vf yadif_cuvf,hwdownload_cuvf -noautoscale "${SUMS[@]}" | frames | cut -d, -f5,6; }
    equal "$(sums changing.h264)" "$(sums a.h264 && sums b.h264 && sums a.h264)"
}

test_time_goes_on_over_a_rebuild() {
    local count size filters
    for count in 1 3 9; do
        for size in 96x64 64x48 96x64 64x48; do
            stock -f lavfi -i testsrc2=$size -frames:v $count -c:v libx264 -bf 0 -f h264 -
        done >changing.h264
        for filters in decimate decimate=2 interlace separatefields yadif=1; do
            # As in stock, a stream that ends with a part of one frame shows both its fields at one time.
            cuvf --auto ffmpeg -nostdin -v error -i changing.h264 -vf "$filters" "${SUMS[@]}" | frames | sed '$d' >sums
            cut -d, -f3 sums | sort -ncu || fail "$filters on parts of $count"
        done
    done
}

test_decimate_logs_as_the_twin() {
    make_dvd 128x96
    lines() { "$@" -nostdin -v debug -i dvd.ts -vf decimate -frames:v 16 -f null - 2>&1 | grep -oE '(FPS:|#.: totdiff).*' | sed -n 1,16p; }
    equal "$(lines cuvf --auto ffmpeg)" "$(lines ffmpeg)"
}

test_frames_that_a_rebuild_cannot_save_are_counted() {
    make_broadcast 96x64 yuv420p 0.24 a.h264
    make_broadcast 64x48 yuv420p 0.24 b.h264
    cat a.h264 b.h264 >changing.h264
    # reverse gives nothing until its input ends, so all of the first part waits for it.
    ours -i changing.h264 -lavfi 'split[a][b];[b]reverse[c];[a][c]overlay_cuvf,hwdownload_cuvf' -f null - 2>log
    grep -E '[1-6] frames? that waited in .*overlay_cuvf.* got lost' log
}

test_a_job_that_is_cut_short_gets_no_extra_frame() {
    make_broadcast 96x64 yuv420p 0.4 in.mkv
    ours -i in.mkv -vf yadif_cuvf,hwdownload_cuvf -frames:v 3 "${SUMS[@]}" 2>log | frames >sums
    equal "$(wc -l <sums) $(cat log)" "3 "
}

test_1080i_from_nvdec() {
    need_gpu
    make_broadcast 1920x1080 yuv420p 1 1080i.ts
    local job=(-i 1080i.ts -vf 'yadif=1,scale=1280:-2' -pix_fmt yuv420p -c:v rawvideo)
    contains "$(cuvf --auto ffmpeg -nostdin "${NVDEC[@]}" "${job[@]}" ours.nut 2>&1)" "GPU: yadif, scale. Left on the CPU: nothing."
    stock "${job[@]}" stock.nut
    equal "$(probe ours.nut width,height,nb_read_frames)" 1280,720,50
    at_least "$(psnr ours.nut stock.nut)" 40
    like_stock 1080i.ts bwdif,format=yuv420p "${NVDEC[@]}"
}

# MPEG-2 decoders may round differently, so the stock filters get NVDEC's frames too.
test_a_dvd_from_nvdec() {
    need_gpu
    make_dvd 720x480
    equal "$(cuvf --auto ffmpeg -nostdin -v error "${NVDEC[@]}" -i dvd.ts -vf "$TO_FILM,format=yuv420p" "${SUMS[@]}")" \
        "$(stock "${NVDEC[@]}" -i dvd.ts -vf "hwdownload,format=nv12,$TO_FILM,format=yuv420p" "${SUMS[@]}")"
}
