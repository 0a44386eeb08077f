"""A *row* is a set of patterns, as bits."""

from .._abi.structs import U8, U16, U32, Array, Table
from .primitives import count_bits, inlined, lowest_bit, without_lowest_bit

NO_PATTERN = -1


@inlined
def has_pattern(row: Array[int], pattern: int) -> bool:
    return row[pattern >> 6] >> (pattern & 63) & 1 == 1


@inlined
def add_pattern(row: Array[int], pattern: int) -> None:
    row[pattern >> 6] |= 1 << (pattern & 63)


@inlined
def remove_pattern(row: Array[int], pattern: int) -> None:
    row[pattern >> 6] &= ~(1 << (pattern & 63))


def keep_patterns(row: Array[int], kept: Array[int]) -> None:
    for word in range(len(row)):
        row[word] &= kept[word]


@inlined
def count_patterns(row: Array[int]) -> int:
    count = 0
    for word in row:
        count += count_bits(word)
    return count


def are_equal(row: Array[int], other: Array[int]) -> bool:
    differences = 0
    for word in range(len(row)):
        differences |= row[word] ^ other[word]
    return differences == 0


@inlined
def only_pattern(row: Array[int]) -> int:
    """Of a row that has just one."""
    count = pattern = 0
    for word in range(len(row)):
        if row[word]:
            count, pattern = count + count_bits(row[word]), word * 64 + lowest_bit(row[word])
    return pattern if count == 1 else NO_PATTERN


@inlined
def list_patterns(row: Array[int], space: Array[U32]) -> Array[U32]:
    count = 0
    for word in range(len(row)):
        bits = row[word]
        while bits:
            space[count] = word * 64 + lowest_bit(bits)
            count += 1
            bits = without_lowest_bit(bits)
    return space[:count]


def set_to_flags(row: Array[int], flags: Array[U8]) -> None:
    row[:] = 0
    for pattern in range(len(flags)):
        if flags[pattern]:
            add_pattern(row, pattern)


def set_to_showing(row: Array[int], shown: Table[U16], place: int, tiles: Array[U8]) -> None:
    """The patterns that have one of the tiles at a place."""
    row[:] = 0
    for pattern in range(len(shown)):
        if tiles[shown[pattern, place]]:
            add_pattern(row, pattern)
