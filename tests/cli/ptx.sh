# What the compiler has made of the kernels. The emulator runs their source, so it sees none of this.
# shellcheck shell=bash

# Either puts a thread's data in slow memory, and a compiler falls into them without a word.
test_no_kernel_has_calls_or_arrays_in_local_memory() {
    local ptx
    ptx=$(grep -aE '^(\.visible \.entry|\.func|\.local )' "$CUVF_BUILD/libcuvf-kernels.so")
    contains "$ptx" ".entry deband"
    lacks "$ptx" .func
    lacks "$ptx" .local
}

# Every thread reads what one thread wrote, so a compiler that moves the load above the barrier loses the peak.
test_the_peak_is_read_after_its_barrier() {
    equal "$(sed -n '/\.entry colour_peak(/,/^}/p' "$CUVF_BUILD/libcuvf-kernels.so" |
        grep -aoE 'bar\.sync|ld\.shared' | tail -n 2 | xargs)" "bar.sync ld.shared"
}

# For Hopper and later, ptxas makes one instruction of max(a, max(b, -c)), or of two minima, and loses the minus sign.
test_no_minimum_or_maximum_of_three_integers_has_a_negation() {
    local found
    found=$(grep -aE '^(\.visible \.entry|(neg|min|max)\.[su]32) ' "$CUVF_BUILD/libcuvf-kernels.so" | awk -F'[ ,;(]' '
        $2 == ".entry" { kernel = $3; split("", made_by); split("", negates); next }
        { made_by[$2] = $1 }
        $1 == "neg.s32" { next }
        { negates[$2] = made_by[$3] == "neg.s32" || made_by[$4] == "neg.s32" }
        made_by[$3] == $1 { print kernel, (negates[$2] || negates[$3] ? "negates" : "plain") }
        made_by[$4] == $1 { print kernel, (negates[$2] || negates[$4] ? "negates" : "plain") }' | sort -u)
    contains "$found" "bwdif_8 plain"
    lacks "$found" negates
}
