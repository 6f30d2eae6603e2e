import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bnsym import InputError, LimitError, count_orthants
from bnsym.counting.chambers import chamber_masks, count_chambers, signs, whitney_numbers
from bnsym.exact.linear import rank
from bnsym.exact.orthants import orthants

matrices = st.integers(1, 5).flatmap(
    lambda width: st.lists(
        st.lists(st.integers(-2, 2), min_size=width, max_size=width), min_size=1, max_size=9
    )
)


@settings(max_examples=150)
@given(matrices)
def test_chambers_are_the_orthants_of_the_plain_reference(matrix):
    expected = orthants(matrix)
    assert count_chambers(matrix) == len(expected)
    assert sorted(signs(mask, len(matrix)) for mask in chamber_masks(matrix)) == expected


@given(matrices.filter(lambda matrix: all(map(any, matrix))))
def test_whitney_numbers_against_the_sum_over_all_subsets(matrix):
    expected = [1] + [0] * rank(matrix)
    for size in range(1, len(matrix) + 1):
        for subset in itertools.combinations(matrix, size):
            expected[rank(subset)] += (-1) ** (size - rank(subset))
    assert list(whitney_numbers(matrix)) == expected


def test_huge_entries_do_not_overflow():
    matrix = [[1, 10**30 + k, (10**30 + k) ** 2, k % 2] for k in range(8)]
    assert count_chambers(matrix) == len(list(chamber_masks(matrix))) == count_orthants(matrix)


def test_degenerate_matrices():
    assert count_chambers([]) == len(list(chamber_masks([]))) == 1
    assert count_chambers([[1, 2], [0, 0]]) == 0
    assert count_chambers([[1] * 1000, [-2] * 1000]) == 2
    with pytest.raises(InputError, match="differ in length"):
        count_chambers([[1, 2], [1]])
    with pytest.raises(LimitError, match="rank"):
        count_chambers([[int(i == j) for j in range(257)] for i in range(257)])
