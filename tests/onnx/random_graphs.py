"""Draws networks from seeds. CUVF_TEST_GRAPHS is how many, from CUVF_TEST_SEED on."""

import os

import numpy as np
from cases import Case

FIRST_SEED = int(os.environ.get("CUVF_TEST_SEED", 0))
SEEDS = range(FIRST_SEED, FIRST_SEED + int(os.environ.get("CUVF_TEST_GRAPHS", 24)))
WIDTHS = [1, 2, 3, 5, 7, 8, 9, 12, 15, 16, 17, 23, 24, 31, 32, 33, 40, 48, 63, 64, 65, 72]
# For each pixel of a layer, so that the emulator is quick.
MOST_MULTIPLICATIONS = 40000


def pick(g, choices):
    return choices[g.random.integers(len(choices))]


def convolution(g, x, channels=None, **attributes):
    before = g.width(x)
    channels = channels or pick(g, [*WIDTHS, *[before] * 10])
    groups = 1
    if g.random.random() < 0.25:
        groups = pick(g, [count for count in range(1, before + 1) if before % count == 0 and channels % count == 0])
    sides = [1, 1, 3, 3, 3, 3, 3, 3, *range(1, 10)]
    sides = [side for side in sides if side == 1 or side * side * before * channels <= MOST_MULTIPLICATIONS * groups]
    kernel = pick(g, sides) if g.random.random() < 0.8 else (pick(g, sides), pick(g, sides))
    if g.random.random() < 0.1:
        attributes["dilations"] = [pick(g, [1, 2, 3]), 2]
    return g.conv(x, channels, kernel, bias=g.random.random() < 0.9, group=groups, **attributes)


def activation(g, x):
    return pick(g, [
        lambda: g.op("Relu", x),
        lambda: g.op("LeakyRelu", x, alpha=0.1),
        lambda: g.prelu(x),
        lambda: g.op("Sub", g.op("Sigmoid", x), 0.5),
        lambda: g.op("Tanh", x),
        lambda: g.op("Clip", x, -1.0, 1.5),
        lambda: g.silu(x),
        lambda: g.batch_norm(x),
        lambda: g.op("Div", x, g.per_channel(x, 0.7, 1.5)),
    ])()  # fmt: skip


def layer(g, x, earlier):
    return activation(g, convolution(g, x))


def stack(g, x, earlier):
    """3x3 layers in a row, which run as one kernel if they are narrow."""
    widths = WIDTHS[: pick(g, [10, 13, 15])]
    for _ in range(g.random.integers(2, 7)):
        x = pick(g, [g.prelu, g.prelu, g.silu, lambda x: x])(g.conv(x, pick(g, widths[3:])))
    return x


def residual(g, x, earlier):
    other = pick(g, earlier)
    x = convolution(g, x, g.width(other))
    operands = [pick(g, [lambda g, x: x, activation])(g, x), other]
    return g.op(pick(g, ["Add", "Add", "Sub"]), *operands[:: pick(g, [1, -1])])


def gate(g, x, earlier):
    return g.op("Mul", x, g.op("Sigmoid", convolution(g, pick(g, earlier), pick(g, [1, g.width(x)]))))


def join(g, x, earlier):
    return convolution(g, g.concat(*(pick(g, earlier) for _ in range(pick(g, [1, 2]))), x))


def split(g, x, earlier):
    if g.width(x) == 1:
        return layer(g, x, earlier)
    first = int(g.random.integers(1, g.width(x)))
    kept, worked = g.split(x, [first, g.width(x) - first])
    return g.concat(layer(g, worked, earlier), kept)


def padded(g, x, earlier):
    x = g.op("Pad", x, [0, 0, 2, 1, 0, 0, 0, 1], mode=pick(g, ["constant", "reflect", "edge"]))
    return g.conv(x, pick(g, WIDTHS[:12]), pads=None)


def down_and_up(g, x, earlier):
    small = pick(g, [
        lambda: convolution(g, x, strides=[2, 2]),
        lambda: g.op("MaxPool", x, kernel_shape=[2, 2], strides=[2, 2]),
        lambda: g.op("SpaceToDepth", x, blocksize=2),
        lambda: g.resize(x, 0.5, mode="linear"),
    ])()  # fmt: skip
    small, width = activation(g, convolution(g, small, pick(g, WIDTHS))), pick(g, WIDTHS[:10])
    large = pick(g, [
        lambda: g.conv_transpose(small, width, 4, strides=[2, 2], pads=[1] * 4),
        lambda: g.shuffle(convolution(g, small, width * 4), 2),
        lambda: g.repeat(small, 2),
        lambda: g.resize_like(small, x),
    ])()  # fmt: skip
    return g.op("Add", convolution(g, large, g.width(x)), x)


def network(g):
    earlier = [g.picture, g.conv(g.picture, pick(g, WIDTHS[3:]), pick(g, [1, 3, 3, 5]))]
    blocks = [layer, layer, stack, residual, residual, gate, join, split, padded]
    if g.size[0] % 2 == g.size[1] % 2 == 0:
        blocks += [down_and_up] * 3
    for _ in range(g.random.integers(2, 7)):
        earlier.append(pick(g, blocks)(g, earlier[-1], earlier))
    scale = pick(g, [1, 2, 3, 4])
    if g.random.random() < 0.3:
        detail = g.shuffle(g.colours(earlier[-1], scale, mean=0, reach=0.25), scale)
        return g.op("Add", detail, g.repeat(g.picture, scale))
    return g.op("DepthToSpace", g.colours(earlier[-1], scale), blocksize=scale, mode=pick(g, ["CRD", "DCR"]))


def random_case(seed, pixels=700):
    random = np.random.default_rng(seed)
    width = int(random.integers(6, pixels // 8))
    size = (width, min(pixels // width, 70))
    if random.random() < 0.5:
        size = (size[0] // 2 * 2, size[1] // 2 * 2)
    return Case(network, int(random.choice([1, 3])), size, int(random.integers(11, 24)), half=random.random() < 0.3)
