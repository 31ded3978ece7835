# What the preloaded library does to processes, with and without FFmpeg.
# shellcheck shell=bash disable=SC2016 # quoted commands are for an inner shell

FLIP=(-nostdin -v error -f lavfi -i testsrc2=64x48:d=0.2 -f framecrc)

# A sanitizer's runtime has to come first, and is not counted.
RUNTIME=$("$CUVF_BUILD/cuvf" printenv LD_PRELOAD | sed 's/[^:]*libcuvf.*//')
preloaded() { LD_PRELOAD=$RUNTIME$CUVF_BUILD/libcuvf.so.1 "$@"; }
mapped() { awk '$6 ~ /\.so/ { sub(/.*\//, "", $6); print $6 }' | sort -u; }

# A copy of the shared files, from which a test can take one away.
copy_build() {
    mkdir "$1"
    cp -L "$CUVF_BUILD"/{cuvf,libcuvf.so.1,libcuvf-kernels.so} "$CUVF_BUILD"/libcuvf-avfilter-*.so "$1"
}

# runs_with_one_line TEXT COMMAND...: stock's filter still runs.
runs_with_one_line() {
    equal "$("${@:2}" ffmpeg "${FLIP[@]}" -vf hflip - 2>log)" "$(ffmpeg "${FLIP[@]}" -vf hflip -)"
    equal "$(wc -l <log)" 1
    contains "$(cat log)" "$1"
    refused "$1" "${@:2}" info
}

# false_library FILE VERSION SOURCE: VERSION may be empty.
false_library() {
    need_tool cc
    echo "$2 { global: *; };" >version.map
    cc -shared -fPIC -x c - -o "$1" -Wl,-soname,"$1",--version-script=version.map <<<"$3"
}
program() { cc -x c - -x none -o "$1" -Wl,-rpath,"$PWD" "${@:3}" <<<"$2"; }

test_another_program_gains_one_library() {
    equal "$(comm -13 <(LD_PRELOAD=$RUNTIME${RUNTIME:+libubsan.so.1} sh -c 'cat /proc/self/maps' | mapped) \
        <(LD_BIND_NOW=1 "$CUVF_BUILD/cuvf" sh -c 'cat /proc/self/maps' | mapped))" libcuvf.so.1
}

test_a_scripts_children_are_served() {
    printf '#!/bin/sh\nffmpeg "$@"\n' >script
    chmod +x script
    equal "$(cuvf ./script "${FLIP[@]}" -vf hflip_cuvf,hwdownload_cuvf -)" "$(ffmpeg "${FLIP[@]}" -vf hflip -)"
}

test_ld_preload_alone_is_enough() {
    local name
    for name in libcuvf.so libcuvf.so.1 "libcuvf.so.$(avfilter_major)"; do
        ln -s "$CUVF_BUILD/$name" "link-to-$name"
        equal "$(LD_PRELOAD=${RUNTIME}./link-to-$name ffmpeg -v quiet -filters | grep -c ' scale_cuvf ')" 1
    done
}

test_two_copies_list_each_filter_once() {
    copy_build other
    equal "$(preloaded other/cuvf ffmpeg -v quiet -filters | grep -c ' scale_cuvf ')" 1
    equal "$(cuvf "$CUVF_BUILD/cuvf" printenv LD_PRELOAD | grep -o libcuvf | wc -l)" 1
}

test_a_missing_part_is_named() {
    unwrapped
    copy_build bare
    rm bare/libcuvf-kernels.so
    runs_with_one_line libcuvf-kernels.so bare/cuvf
    rm bare/libcuvf-avfilter-*
    runs_with_one_line "no libcuvf-avfilter-$(avfilter_major).so" bare/cuvf
    rm bare/libcuvf.so.1
    runs_with_one_line "Install cuvf again" bare/cuvf
}

test_a_folder_with_a_space_works_and_a_colon_is_named() {
    copy_build "my tools"
    contains "$("my tools/cuvf" ffmpeg -v quiet -filters)" scale_cuvf
    mv "my tools" my:tools
    runs_with_one_line "has a ':' in its path" my:tools/cuvf
}

test_an_unknown_major_is_named_and_runs() {
    local major
    for major in 7 13; do
        false_library libavfilter.so.$major LIBAVFILTER_$major "unsigned avfilter_version(void) { return $major << 16; }
            const char *avfilter_license(void) { return 0; }
            const char *avfilter_get_by_name(const char *name) { return name + 1; }"
        program old 'int puts(const char *); const char *avfilter_get_by_name(const char *);
            int main(void) { puts(avfilter_get_by_name("abc")); puts(avfilter_get_by_name("def")); }' libavfilter.so.$major
        equal "$(preloaded ./old 2>log | xargs)" "bc ef"
        equal "$(grep -c "does not know libavfilter $major" log) $(wc -l <log)" "1 1"
        refused "does not know libavfilter $major" "$CUVF_BUILD/cuvf" info ./old
    done
}

# As Python does with PyAV's and OpenCV's copies. One has no versions, as a library with FFmpeg built in does.
test_private_copies_keep_their_own_functions() {
    local number versions=(LIBAVCODEC_61 LIBAVCODEC_61 LIBAVCODEC_59 LIBAVCODEC_58 "")
    for number in "${!versions[@]}"; do
        false_library "libavcodec-$number.so" "${versions[number]}" "const char *avcodec_license(void) { return 0; }
            int avcodec_open2(int a, int b, int c) { return $number * 1000 + a + b + c; }"
        program "user-$number.so" 'int avcodec_open2(int, int, int); int use(void) { return avcodec_open2(100, 20, 3) + 1; }' \
            -shared -fPIC "libavcodec-$number.so"
    done
    program host '#include <dlfcn.h>
        #include <stdio.h>
        int main(int count, char **paths) {
            int (*use[8])(void);
            for (int i = 1; i < count; i++) use[i] = (int (*)(void))dlsym(dlopen(paths[i], RTLD_NOW), "use");
            dlopen("./libavcodec-1.so", RTLD_NOW | RTLD_GLOBAL);
            for (int i = 2; i < 2 * count; i++) printf("%d ", use[i / 2]());
            puts(dlerror() ? "error" : "clean");
        }' -ldl
    equal "$(preloaded ./host ./user-?.so)" "124 124 1124 1124 2124 2124 3124 3124 4124 4124 clean"
}

test_a_static_ffmpeg_is_named_and_runs() {
    need_tool cc
    program ffmpeg 'int printf(const char *, ...); int main(void) { printf("Parsed_%s_%d", "null", 0); }'
    equal "$(cuvf ./ffmpeg 2>log)" Parsed_null_0
    equal "$(grep -c 'linked statically.*Get a shared FFmpeg' log) $(wc -l <log)" "1 1"
    equal "$(cuvf sh -c ./ffmpeg 2>log)" Parsed_null_0
    equal "$(grep -c 'linked statically' log) $(wc -l <log)" "1 1"
    refused "linked statically" cuvf info ./ffmpeg
}

test_info_does_not_run_the_program() {
    printf '#!/bin/sh\ntouch ran\n' >ffmpeg-batch.sh
    chmod +x ffmpeg-batch.sh
    contains "$(cuvf info ./ffmpeg-batch.sh)" "has no FFmpeg as it starts"
    contains "$(cuvf info touch)" "self-check passed"
    [ ! -e ran ] || fail "it ran"
}

test_a_program_is_told_if_libcuvf_came_too_late() {
    need_tool cc
    pkg-config --exists libavfilter || skip "needs FFmpeg's headers"
    local ffmpeg ours=(-L"$CUVF_BUILD" "-Wl,-rpath,$CUVF_BUILD" -lcuvf)
    read -ra ffmpeg <<<"$(pkg-config --libs libavfilter) -Wl,-rpath,$(pkg-config --variable=libdir libavfilter)"
    local source='int puts(const char *); const char *cuvf_problem(void), *avfilter_configuration(void);
        int main(void) { avfilter_configuration(); puts(cuvf_problem() ? cuvf_problem() : "fine"); }'
    program ahead "$source" "${ours[@]}" "${ffmpeg[@]}"
    program behind "$source" "${ffmpeg[@]}" "${ours[@]}"
    program later "#include <dlfcn.h>
        int puts(const char *);
        int main(int count, char **paths) {
            dlopen(paths[1], RTLD_NOW);
            const char *problem = ((const char *(*)(void))dlsym(dlopen(paths[2], RTLD_NOW), \"cuvf_problem\"))();
            puts(problem ? problem : \"fine\");
        }" -ldl
    export LD_PRELOAD=$RUNTIME
    equal "$(./ahead)" fine
    contains "$(./behind)" "loaded before libcuvf"
    contains "$(./later "$(pkg-config --variable=libdir libavfilter)/libavfilter.so" "$CUVF_BUILD/libcuvf.so")" "loaded before libcuvf"
    equal "$(preloaded ./behind)" fine
}

test_a_linker_keeps_libcuvf_in_a_program_that_never_calls_it() {
    need_tool cc
    pkg-config --exists libavfilter || skip "needs FFmpeg's headers"
    # It drops libavfilter instead, which is then found beside libavutil.
    # shellcheck disable=SC2046 # a list of flags
    program finds 'int puts(const char *); const char **avfilter_get_by_name(const char *), *av_version_info(void);
        int main(void) { av_version_info(); puts(*avfilter_get_by_name("scale_cuvf")); }' -Wl,--as-needed \
        -L"$CUVF_BUILD" -Wl,-rpath,"$CUVF_BUILD:$(pkg-config --variable=libdir libavfilter)" -lcuvf $(pkg-config --libs libavfilter libavutil)
    equal "$(LD_PRELOAD=$RUNTIME ./finds)" scale_cuvf
}

# NVRTC itself would look for its other half only in the usual folders.
test_nvrtc_in_a_folder_of_its_own() {
    local library
    library=$(PATH=$PATH:/sbin ldconfig -p | sed -n 's/.*libnvrtc\.so\.[0-9].* => //p' | head -n 1)
    [ -n "$library" ] || skip "needs NVRTC"
    mkdir moved
    ln -s "$library" "${library%/*}"/libnvrtc-builtins.so.* moved
    CUVF_NVRTC=$PWD/moved/${library##*/} LD_DEBUG=files "$CUVF_BUILD/tests/cuvf-tests" kernel_loading.nvrtc_names_the_file_and_line >out 2>log
    contains "$(cat out)" "ok kernel_loading"
    contains "$(grep -m 1 'file=.*libnvrtc-builtins' log)" "file=$PWD/moved/"
}

test_info_sees_through_a_wrapper() {
    need_tool cc
    printf '#!/bin/sh\nexec ./real "$@"\n' >ffmpeg
    chmod +x ffmpeg
    ln -s "$(command -v ffmpeg)" real
    contains "$("$CUVF_BUILD/cuvf" info ${CUVF_EMULATE:+"$CUVF_EMULATE"} ./ffmpeg)" "device 0:"
    rm real
    program real 'int puts(const char *); int main(void) { puts("ffmpeg version 7"); }' -static
    refused "linked statically" cuvf info ./ffmpeg
    contains "$("$CUVF_BUILD/cuvf" make-shims shims ./ffmpeg 2>&1)" "without cuvf's filters"
}
