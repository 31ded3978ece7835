# The samples in samples/apps and samples/batch, and programs that others wrote.
# shellcheck shell=bash

MAIN_JOB=scale_cuvf=320:-2,tonemap_cuvf

# sample NAME ARGUMENTS...: without the launcher, as the samples link libcuvf.
sample() {
    local libraries=$CUVF_BUILD${CUVF_EMULATE:+:$CUVF_BUILD/hwctx/emulator}
    LD_LIBRARY_PATH=$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} timeout 300 "$CUVF_BUILD/samples/apps/$1" "${@:2}"
}
need_samples() { [ -x "$CUVF_BUILD/samples/apps/transcode" ] || skip "the samples were not built"; }

checksums() { stock -i "$1" "${@:2}" -f framecrc - | frames | cut -d, -f5,6; }

test_transcode() {
    need_samples
    local filters=$MAIN_JOB,hwdownload_cuvf=format=yuv420p
    sample transcode "$CLIPS/hlg.mp4" out.mkv "$filters" ffv1 >log
    ours -i "$CLIPS/hlg.mp4" -vf "$filters" -c:v ffv1 expected.mkv
    equal "$(stock -i out.mkv -f framecrc - | frames)" "$(stock -i expected.mkv -f framecrc - | frames)"
    equal "$(probe out.mkv width,color_transfer,nb_read_frames)" 320,bt709,8
    equal "$(grep -c '^Parsed_.*_cuvf_.* ms for 7 frames' log)" 3
}

test_transcode_names_what_is_wrong() {
    need_samples
    local input=$CLIPS/full-range.mp4
    refused "usage: transcode" sample transcode
    refused "No such file" sample transcode absent.mp4 out.mkv null
    refused "Encoder not found" sample transcode "$input" out.mkv hwdownload_cuvf absent
    refused "one input and one output" sample transcode "$input" out.mkv split ffv1
    refused "No such file" sample transcode "$input" absent/out.mkv hwdownload_cuvf=format=yuv420p ffv1
}

test_own_filter() {
    need_samples
    stock -f lavfi -i testsrc2=s=64x48:d=0.4 -c:v ffv1 in.mkv
    sample own_filter in.mkv out.mkv scale_cuvf=format=nv12,roll=speed=5,hwdownload_cuvf=format=yuv420p ffv1
    equal "$(checksums out.mkv)" "$(checksums in.mkv -vf "split,vstack,crop=64:48:0:'mod(10*n,48)'")"
    refused "roll takes nv12" sample own_filter in.mkv out.mkv roll ffv1
}

test_tensors() {
    need_samples
    # RGB, since swscale puts chroma elsewhere.
    stock -i "$CLIPS/full-range.mp4" -pix_fmt bgr0 -c:v ffv1 in.mkv
    sample tensors in.mkv out.f32 64 >log
    equal "$(cat log)" $'a batch of 5, with the picture 64x48 at 0,8\na batch of 3, with the picture 64x48 at 0,8'
    # Read as FFmpeg's planar floats, the channels come as G, B and R.
    stock -f rawvideo -pixel_format gbrpf32le -video_size 64x64 -i out.f32 -vf format=gbrp16le,shuffleplanes=1:2:0,format=gbrp \
        -c:v rawvideo got.nut
    stock -i in.mkv -vf format=gbrp,scale=64:48:flags=bilinear+accurate_rnd,pad=64:64:0:8:0x727272 -c:v rawvideo expected.nut
    equal "$(probe got.nut nb_read_frames)" 8
    at_least "$(psnr got.nut expected.nut)" 45
    refused "0x0 is out of range" sample tensors "$CLIPS/full-range.mp4" out.f32 0
}

# Puts a cuvf on PATH, and makes two clips whose names are awkward.
prepare_batch() {
    need_tool parallel
    mkdir bin in
    printf '#!/usr/bin/env bash\nexec %q %s "$@"\n' "$CUVF_BUILD/cuvf" "$CUVF_EMULATE" >bin/cuvf
    chmod +x bin/cuvf
    export PATH=$PWD/bin:$PATH HOME=$PWD XDG_CACHE_HOME=$PWD/cache CUVF_EMULATOR=devices=2
    stock -f lavfi -i testsrc2=s=64x48:d=0.2 -c:v ffv1 "in/it's {a} \$b.mkv"
    cp in/it* "in/-c: d.mkv"
}

batch() { timeout 300 "$CUVF_SOURCE/samples/batch" -e mkv "$@" -- -vf 'scale_cuvf=iw/2:min(ih\,24),hwdownload_cuvf' -c:v ffv1; }

test_batch_resumes() {
    prepare_batch
    echo "not a video" >in/broken.mkv
    if batch out in/* >log 2>&1; then fail "a broken file went unnoticed"; fi
    contains "$(cat log)" "broken.mkv"
    equal "$(find out -name '*.mkv' | LC_ALL=C sort)" "out/-c: d.mkv"$'\n'"out/it's {a} \$b.mkv"
    equal "$(probe out/it* width,height,nb_read_frames)" 32,24,5

    cp in/it* in/broken.mkv
    echo kept >"out/-c: d.mkv"
    contains "$(batch out in/*)" "1 of 3 files to do"
    equal "$(probe out/broken.mkv nb_read_frames)" 5
    equal "$(cat "out/-c: d.mkv")" kept
    equal "$(batch out in/*)" "0 of 3 files to do."

    refused "Rename one" batch out in/broken.mkv elsewhere/broken.mp4
    refused "Rename one" batch in in/broken.mkv
    refused "usage: samples/batch" batch out
}

test_batch_takes_no_name_for_a_pattern() {
    prepare_batch
    stock -f lavfi -i color=red:64x48:d=0.04 -c:v ffv1 'in/50%d.nut'
    stock -f lavfi -i color=red:32x24:d=0.04 still.png
    mv still.png 'in/60%d.png'
    timeout 300 "$CUVF_SOURCE/samples/batch" -e png 'out%d' in/*%* -- -vf hflip_cuvf,hwdownload_cuvf
    equal "$(find out* -name '*.png' -type f | sort)" $'out%d/50%d.png\nout%d/60%d.png'
    equal "$(probe - width <'out%d/50%d.png') $(probe - width <'out%d/60%d.png')" "64 32"
}

test_batch_spreads_over_hosts_and_gpus() {
    prepare_batch
    [ -n "$CUVF_EMULATE" ] || skip "needs the emulator's two GPUs"
    # This stands in for ssh: it runs the command here, under the host's name.
    cat >bin/no-ssh <<'SH'
#!/usr/bin/env bash
export HOSTNAME=$1
shift
if [ "$1" = -- ]; then shift; fi
exec bash -c "$*"
SH
    chmod +x bin/no-ssh
    # Another job has the first GPU of one host.
    mkdir -p cache/cuvf/batch/busy.invalid
    exec 8>cache/cuvf/batch/busy.invalid/0
    flock 8
    batch -S "1/$PWD/bin/no-ssh idle.invalid,1/$PWD/bin/no-ssh busy.invalid" out in/* >log
    equal "$(sed -n 's/.*done on //p' log | sort)" $'GPU 0 of idle.invalid\nGPU 1 of busy.invalid'
    equal "$(checksums out/it*)" "$(checksums "out/-c: d.mkv")"
}

test_mpv() {
    need_tool mpv
    [[ $(ldd "$(command -v mpv)") == *"libavfilter.so.$(avfilter_major) "* ]] || skip "mpv has another FFmpeg"
    # mpv adds a light level of its own to frames, so the peak is fixed.
    local filters=$MAIN_JOB=peak=10,hwdownload_cuvf=format=yuv420p
    ASAN_OPTIONS=detect_leaks=0 cuvf mpv --no-config --really-quiet "$CLIPS/hlg.mp4" "--vf=lavfi=[$filters]" --o=out.nut --ovc=rawvideo
    equal "$(checksums out.nut)" "$(ours -i "$CLIPS/hlg.mp4" -vf "$filters" -f framecrc - | frames | cut -d, -f5,6)"
}

# find_pyav OPERATOR: a Python whose PyAV's libavfilter compares so with ours.
find_pyav() {
    export ASAN_OPTIONS=detect_leaks=0
    for python in python3 /usr/bin/python3; do
        "$python" -c "import av; assert av.library_versions['libavfilter'][0] $1 $(avfilter_major)" 2>/dev/null && return
    done
    skip "needs PyAV with a libavfilter $1 $(avfilter_major)"
}

test_pyav() {
    local python
    find_pyav '=='
    cuvf "$python" "$CUVF_SOURCE/samples/apps/pyav.py" "$CLIPS/hlg.mp4" out.rgb
    ours -i "$CLIPS/hlg.mp4" -vf $MAIN_JOB,hwdownload_cuvf=format=rgb24 -f rawvideo expected.rgb
    cmp out.rgb expected.rgb
}

test_auto_frees_no_filter_that_a_program_made_by_hand() {
    local python
    find_pyav '=='
    equal "$(cuvf --auto "$python" -c "import av.filter
graph = av.filter.Graph()
source, flip, sink = graph.add('testsrc', 'size=20x10'), graph.add('hflip'), graph.add('buffersink')
source.link_to(flip)
flip.link_to(sink)
graph.configure()
print(graph.pull().width, flip.name, flip.outputs[0].linked.context.name)")" "20 hflip buffersink"
}

test_pyav_with_another_ffmpeg_keeps_its_own_filters() {
    local python
    find_pyav '!='
    equal "$(cuvf "$python" -c "import av.filter
graph = av.filter.Graph()
graph.add('testsrc', 'size=20x10').link_to(graph.add('buffersink'))
graph.configure()
print(graph.pull().width)")" 20
    refused "filters are missing" cuvf "$python" "$CUVF_SOURCE/samples/apps/pyav.py" "$CLIPS/hlg.mp4" out.rgb
}
