# What tests/install and tests/package share. Their tests run in order, and may use what earlier ones left in $work.
# shellcheck shell=bash

SKIPPED=77
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() {
    echo "line ${BASH_LINENO[-3]}: $*" >&2
    exit 1
}
skip() {
    echo "$*" >"$work/skipped"
    exit $SKIPPED
}
contains() { [[ $1 == *"$2"* ]] || fail "no '$2' in: $1"; }

# run_tests NAME...: each in an empty folder.
run_tests() {
    local name passed=0 failed=0 skipped=0
    for name in "$@"; do
        rm -rf "$work/app" "$work/job"
        mkdir "$work/job"
        (
            set -Ee
            shopt -s inherit_errexit
            trap 'echo "line $LINENO failed: $BASH_COMMAND" >&2' ERR
            cd "$work/job"
            "test_$name"
        ) >"$work/log" 2>&1
        case $? in
        0) echo "ok $name (at $SECONDS s)" && passed=$((passed + 1)) ;;
        "$SKIPPED") echo "skip $name: $(cat "$work/skipped")" && skipped=$((skipped + 1)) ;;
        *) tail -n 30 "$work/log" && echo "FAIL $name" && failed=$((failed + 1)) ;;
        esac
    done
    echo "$passed passed, $failed failed, $skipped skipped"
    ((failed == 0))
}
