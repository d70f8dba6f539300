"""The moderated test and the false discovery rate."""

import numpy as np
import pytest
from scipy import stats

from ppilib._numerics.statistics import false_discovery_rates, moderated_test, moderated_variances


def test_rates_agree_with_scipy_and_pass_over_missing_tests():
    p = np.random.default_rng(0).random(200).round(2) ** 3
    rates = false_discovery_rates(np.r_[np.nan, p])
    assert np.isnan(rates[0])
    assert rates[1:] == pytest.approx(stats.false_discovery_control(p))


def test_tests_that_are_left_out_count_as_p_values_of_one():
    assert false_discovery_rates(np.array([0.03, 0.01]), tests=10) == pytest.approx([0.15, 0.1])


def test_a_single_protein_gets_the_ordinary_t_test():
    first, second = np.array([[5.0, 6, 8, np.nan]]), np.array([[1.0, 2, 4]])
    assert moderated_test(first, second).p == pytest.approx(
        stats.ttest_ind(first[0, :3], second[0]).pvalue
    )


def test_the_prior_behind_simulated_variances_is_recovered():
    random, freedom = np.random.default_rng(0), np.full(20_000, 3)
    true = 0.5 * 6 / random.chisquare(6, len(freedom))
    squares = true * random.chisquare(freedom)
    variances, total = moderated_variances(squares, freedom)
    assert total[0] == pytest.approx(3 + 6, rel=0.05)
    assert variances == pytest.approx((squares + 6 * 0.5) / 9, rel=0.05)


def test_p_values_are_uniform_where_nothing_differs():
    random = np.random.default_rng(1)
    values = random.normal(size=(5000, 4)) * np.sqrt(4 / random.chisquare(4, (5000, 1)))
    assert stats.kstest(moderated_test(values[:, :2], values[:, 2:]).p, "uniform").pvalue > 0.01


def test_without_replicates_there_is_a_difference_but_no_p_value():
    result = moderated_test(np.array([[3.0], [1]]), np.array([[1.0], [1]]))
    assert result.difference.tolist() == [2, 0]
    assert np.isnan(result.p).all()
