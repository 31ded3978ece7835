# A small ONNX model, written with no tool.
# shellcheck shell=bash

# Protobuf, as escapes for printf: a field that is a small number, and one that is text or a message.
number() { printf '\\x%02x\\x%02x' $(($1 * 8)) "$2"; }
field() {
    local size
    size=$(printf %b "$2" | wc -c)
    printf '\\x%02x' $(($1 * 8 + 2)) $((size % 128 + 128)) $((size / 128))
    printf %s "$2"
}
attribute() { field 5 "$(field 1 "$1")$(number 3 "$2")\\xa0\\x01\\x02"; }
luma_picture() {
    local one open
    one=$(field 1 "$(number 1 1)")
    open=$(field 1 '')
    printf %s "$(field 1 "$1")$(field 2 "$(field 1 "$(number 1 1)$(field 2 "$one$one$open$open")")")"
}

# 2x.onnx repeats each luma sample, across and down.
make_model() {
    local x nodes
    x=$(field 1 x)
    nodes=$(field 1 "$x$x$x$x$(field 2 y)$(field 4 Concat)$(attribute axis 1)")
    nodes+=$(field 1 "$(field 1 y)$(field 2 z)$(field 4 DepthToSpace)$(attribute blocksize 2)")
    printf %b "$(number 1 8)$(field 7 "$nodes$(field 11 "$(luma_picture x)")$(field 12 "$(luma_picture z)")")" \
        "$(field 8 "$(number 2 17)")" >2x.onnx
}
