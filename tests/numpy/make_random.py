"""Lazuli's random numbers from their definition, in Python's integers and extended precision."""

import itertools

import numpy as np

SEED = 0x0123456789ABCDEF
FIRST = 2**40 - 500
COUNT = 1000
UNIFORM, NORMAL, INTEGERS, KEYS = range(4)


def philox(key, number, draw, purpose):
    x = [number % 2**32, number >> 32, draw, purpose]
    k0, k1 = key % 2**32, key >> 32
    for _ in range(10):
        (high0, low0), (high1, low1) = (
            divmod(0xD2511F53 * x[0], 2**32),
            divmod(0xCD9E8D57 * x[2], 2**32),
        )
        x = [high1 ^ x[1] ^ k0, low1, high0 ^ x[3] ^ k1, low0]
        k0, k1 = (k0 + 0x9E3779B9) % 2**32, (k1 + 0xBB67AE85) % 2**32
    return x


def word(key, position, bits, purpose, draw=0):
    number, place = divmod(position, 128 // bits)
    block = philox(key, number, draw, purpose)
    return block[place] if bits == 32 else block[2 * place] + (block[2 * place + 1] << 32)


KEY = word(SEED, 2 * 3, 64, KEYS)  # split(3)


def uniform(position, dtype, bits):
    digits = np.finfo(dtype).nmant + 1
    return (word(KEY, position, bits, UNIFORM) >> (bits - digits)) / 2**digits


def normal(position, dtype, bits):
    first, second = (word(KEY, position // 2 * 2 + i, bits, NORMAL) for i in (0, 1))
    rounded = np.array(first | 1, "u8").astype("f4" if bits == 32 else "f8")
    radius = np.sqrt(-2 * np.log(np.longdouble(rounded) / 2**bits))
    quarter, rest = divmod(second, 2 ** (bits - 2))
    rest -= 2 ** (bits - 2) if rest >= 2 ** (bits - 3) else 0
    angle = (quarter + np.longdouble(rest) / 2 ** (bits - 2)) * np.arccos(np.longdouble(0))
    return radius * (np.sin(angle) if position % 2 else np.cos(angle))


def integers(position, dtype, bits):
    low = int(np.iinfo(dtype).min)
    size = 3 * 2 ** (np.iinfo(dtype).bits - 2)
    for draw in itertools.count():
        high, rest = divmod(word(KEY, position, bits, INTEGERS, draw) * size, 2**bits)
        if rest >= 2**bits % size:
            return low + high


def write_random(folder):
    for make, codes in [(uniform, "f2 f4 f8"), (normal, "f2 f4 f8"), (integers, "u1 i4 i8")]:
        for dtype in map(np.dtype, codes.split()):
            bits = 64 if dtype.itemsize == 8 else 32
            values = [make(FIRST + i, dtype, bits) for i in range(COUNT)]
            np.save(folder / f"{make.__name__}.{dtype}.npy", np.array(values, dtype))
