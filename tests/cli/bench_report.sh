# tools/bench/report.py, on made-up output of cuvf-bench.
# shellcheck shell=bash

report() { "$CUVF_SOURCE/tools/bench/report.py" --folder . --chart slow,quick "$@"; }

# start_of_run SIZE [CARD]
start_of_run() {
    need_tool python3
    printf '%s\n' 'FFmpeg libraries: 9.0.2, self-check passed' 'kernels: PTX for sm_50 (clang), cubins for sm_90' 'driver: CUDA 13.0' \
        "device 0: ${2:-NVIDIA A}, sm_90, 81000 MiB" 'device 1: NVIDIA Z, sm_75, 4000 MiB' "input: $1, test pattern" ''
}

run_at_4k() {
    start_of_run 3840x2160
    cat <<'TEXT'
microseconds a frame        gpu    floor  x floor     host  scratch   ffmpeg     peer x faster cpu twin
family: new_things
broken                        -        -        -        -        -        -        -        -        -
family: detail
slow                       99.0     10.0     9.90      8.0      0.0        -        -        -        -
[Parsed_gblur_cuvf_0 @ 0x1] a warning
small                       5.0      2.0     2.50      7.0        -        -        -        -     1000  always 640x360  microseconds <= 1418: met
family: convert
quick                      20.0     10.0     2.00      9.0     -0.1     21.0     63.0     3.00      900  cuda 4.40x  vulkan did not run  npp 3.00x  floor <= 1.8: MISSED  peer >= 2: met
nvdec: 171 fps, where decoding alone gives 180.  share >= 0.97: MISSED
TEXT
    start_of_run 3840x2160
    printf '%s\n' 'family: detail' 'slow 40.0 10.0 4.00 8.0 0.0 - - - -  host <= 7: MISSED'
}

other_run() { start_of_run "${@:2}" && printf '%s - - - - - - - -\n' "quick $1" "small $1"; }

test_the_page_has_each_figure_in_its_place() {
    run_at_4k >4k
    other_run 6.0 1920x1080 >1080p
    other_run 70.0 7680x4320 'NVIDIA B' >8k
    other_run 24.0 3840x2160 >ptx
    report 8k 4k 1080p --ptx ptx
    equal "$(grep '^## \|^| `\|^| 8K' benchmark.md | tr -d '`')" "\
| 8K | NVIDIA B | CUDA 13.0 | 9.0.2 | PTX for sm_50 (clang), cubins for sm_90 |
## Scaling and conversion
| quick | 6.0 | 20.0 | 70.0 | 24.0 | 2.00 | 9.0 | **1.8 floors**; a lead of 2 | 3.0 NPP |
## Detail
| slow |  | 40.0 |  |  | 4.00 | 8.0 | **7 µs on the host** |  |
| small at 640x360 |  | 5.0 |  | 24.0 | 2.50 | 7.0 | 1418 µs | 200 CPU |
## New things
| broken |  | **failed** |  |  |  |  |  |  |
## Whole jobs
| nvdec | 171 fps, where decoding alone gives 180. Target: **share ≥ 0.97**. |"
    contains "$(cat benchmark.md)" "| Case | 1080p | 4K | 8K | PTX | Floors |"
    contains "$(cat benchmark.md)" "meet 2 of 4"
}

test_the_chart_is_to_scale() {
    run_at_4k >4k
    report 4k
    contains "$(cat benchmark.md)" "| Case | 4K | Floors |"
    contains "$(cat performance.svg)" "NVIDIA A"
    equal "$(sed -En 's/.*end">([a-z]+)<.* width="([0-9]+)".* width="([0-9]+)".*/\1 \2 \3/p' performance.svg | xargs)" \
        "quick 255 128 slow 510 128"
}

test_input_that_does_not_fit_is_refused() {
    run_at_4k >4k
    other_run 6.0 1920x1080 >1080p
    other_run 6.0 3840x2160 'NVIDIA B' | cat 4k - >mixed
    tail -n 2 4k >headless
    refused "Give one file for 3840x2160" report 1080p
    refused "Give one file for 3840x2160" report 4k 4k
    refused "is not a run at 3840x2160" report 4k --ptx 1080p
    refused "mixes runs on NVIDIA A and NVIDIA B" report mixed
    refused "not the whole output" report headless
    refused "no time for broken, absent" report 4k --chart quick,broken,absent
    refused "No such file" report missing
    [ ! -e benchmark.md ] || fail "a page was written"
}

test_the_list_has_a_line_for_each_case() {
    "$CUVF_BUILD/cuvf-bench" --list >cases
    contains "$(cat cases)" "hflip_cuvf"
    ! grep -vE '^[a-z0-9_.-]+ +[a-z0-9]+ ' cases || fail "those lines name no case"
}

test_the_list_has_the_graphs_that_depend_on_a_size_or_a_file() {
    mkdir files
    TMPDIR=$PWD/files "$CUVF_BUILD/cuvf-bench" --list --size 640x360 >cases
    # Each input is a quarter of the picture, and each tile a quarter of that.
    contains "$(grep '^xstack-16-nv12 ' cases)" "grid_tile_size=160x90"
    contains "$(grep '^lut3d ' cases)" "lut3d_cuvf=$PWD/files/"
    lacks "$(ls files)" cuvf-bench
    # Only the cases that time a call have no graph.
    equal "$(awk 'NF == 2 && $1 !~ /^tensor/ { print $1 }' cases)" kernel-start
}
