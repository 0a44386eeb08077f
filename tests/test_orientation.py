import itertools

import numpy as np
import pytest

from waveloom._grid import ORIENTATIONS, Orientation

SQUARE = np.array([[1, 2], [3, 4]])


def test_numbers_count_anticlockwise_turns_and_then_a_mirror():
    turned = ["".join(map(str, Orientation.numbered(number).of_array(SQUARE).ravel())) for number in range(8)]
    assert turned == ["1234", "2413", "4321", "3142", "2143", "4231", "3412", "1324"]


def test_symmetry_takes_each_turn_and_then_its_mirror():
    assert [way.number for way in ORIENTATIONS] == [0, 4, 1, 5, 2, 6, 3, 7]


def test_composing_is_doing_one_after_the_other():
    block = np.arange(24).reshape(2, 3, 4)
    for first, second in itertools.product(ORIENTATIONS, repeat=2):
        both = first.then(second)
        assert both in ORIENTATIONS
        assert np.array_equal(both.of_array(block), second.of_array(first.of_array(block)))
        assert all(both.of_direction(side) == second.of_direction(first.of_direction(side)) for side in range(6))


@pytest.mark.parametrize("way", ORIENTATIONS)
def test_directions_move_as_the_cells_beside_the_centre_do(way):
    beside = [(1, 1, 0), (1, 1, 2), (1, 0, 1), (1, 2, 1), (0, 1, 1), (2, 1, 1)]
    cube = np.arange(27).reshape(3, 3, 3)
    for direction, place in enumerate(beside):
        assert way.of_array(cube)[beside[way.of_direction(direction)]] == cube[place]
