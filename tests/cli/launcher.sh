# shellcheck shell=bash

test_info_describes_the_build() {
    local output part
    output=$(cuvf info)
    for part in "self-check passed" "kernels: PTX" "device 0:" " scale_cuvf"; do contains "$output" "$part"; done
}

test_the_program_replaces_the_launcher() {
    unwrapped
    local status=0
    cuvf sh -c 'exit 7' || status=$?
    equal $status 7
    # shellcheck disable=SC2016 # for the inner shell
    "$CUVF_BUILD/cuvf" sh -c 'echo $$' >pid &
    wait $!
    equal "$(cat pid)" $!
}

test_mistakes_are_named() {
    unwrapped
    refused "no such program" cuvf ffmepg
    refused "unknown option -i" cuvf -i in.mp4
    refused "usage: cuvf" cuvf
}

test_a_folder_with_spaces() {
    mkdir "my tools"
    cp -L "$CUVF_BUILD/cuvf" "$CUVF_BUILD/libcuvf.so.$(avfilter_major)" "my tools"
    contains "$("my tools/cuvf" ffmpeg -v quiet -filters)" scale_cuvf
}

test_with_no_fitting_plugin_stock_filters_still_run() {
    cp "$CUVF_BUILD/cuvf" .
    ./cuvf ffmpeg -nostdin -v error -f lavfi -i testsrc2=d=0.1 -vf hflip -f null - 2>log
    equal "$(wc -l <log)" 1
    contains "$(cat log)" PKG_CONFIG_PATH
}
