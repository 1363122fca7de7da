import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import poise
from poise.features.cells import EvenCells, cells_between
from poise.features.grid import Grid
from poise.features.tiles import tiles


def entries(table, values):
    return [table.locate((value,))[0][0] for value in values]


@pytest.mark.parametrize("high", [1.0, 1e-8, 0.7, 3e12])
def test_a_value_on_an_edge_belongs_above_and_the_ends_are_open(high):
    values = np.linspace(0, high, 5)
    for table in (EvenCells((0.0,), (high,), (4,)), cells_between([values[1:-1]])):
        assert entries(table, values) == [0, 1, 2, 3, 3]
        assert entries(table, [-high, 7 * high]) == [0, 3]


@pytest.mark.parametrize("state", [(0, 0, np.nan, 0), (0, np.inf, 0, 0), (0, 0, 0), "up", None])
def test_a_state_that_is_not_four_numbers_is_an_error(balanced, state):
    with pytest.raises(poise.PoiseError, match="4 finite numbers"):
        balanced.policy(0)(state)


def test_cells_agree_with_numpy():
    edges = [[-1, 0.5], [], [-2, -1, 0, 3]]
    for state in np.random.default_rng(0).uniform(-4, 4, (200, 3)):
        expected = np.ravel_multi_index(list(map(np.digitize, state, edges)), (3, 1, 5))
        assert cells_between(edges).locate(tuple(state)) == ((expected,), (1.0,))


@given(st.tuples(*[st.floats(-3, 3)] * 3), st.booleans())
def test_the_grid_reproduces_linear_functions(state, crowded):
    grid = Grid((-1.0, -2.0, 0.0), (1.0, 2.0, 1.0), (3, 6, 7), crowded)
    shares = [np.linspace(-1, 1, nodes) for nodes in grid.shape]
    shares = [share * abs(share) if crowded else share for share in shares]
    nodes = np.array(list(itertools.product(shares[0], 2 * shares[1], (1 + shares[2]) / 2)))
    corners, weights = grid.locate(state)
    assert len(set(corners)) == 4
    assert min(weights) > -1e-12
    assert sum(weights) == pytest.approx(1)
    assert weights @ nodes[list(corners)] == pytest.approx(np.clip(state, grid.low, grid.high))


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf, 1e308])
def test_no_state_points_outside_a_table(value):
    box = (-1.0, -1.0), (1.0, 1.0), (3, 4)
    for table in (EvenCells(*box), Grid(*box, True), cells_between([[0], [0, 1]])):
        assert all(0 <= entry < table.entries() for entry in table.locate((value, value))[0])


def test_tiles_share_entries_in_proportion_to_nearness():
    table = tiles((0.0, 0.0), (1.0, 1.0), (4, 4), 8)
    here = set(table.locate((0.3, 0.6))[0])
    shared = [
        len(here & set(table.locate((0.3 + cells / 4, 0.6))[0])) for cells in (0, 0.25, 0.5, 1)
    ]
    assert shared == [8, 6, 4, 0]
    assert max(table.locate((9.0, np.inf))[0]) < table.entries() == 8 * 25
