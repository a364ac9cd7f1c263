import pytest

from eval.stats import auroc, mean, median, share


def test_a_share_has_wilsons_interval():
    figure = share([True] * 8 + [False] * 2 + [None])
    assert (figure["value"], figure["count"], figure["total"]) == (0.8, 8, 10)
    assert (figure["low"], figure["high"]) == pytest.approx((0.4902, 0.9433))


def test_intervals_stay_within_0_and_1():
    assert (share([False] * 3)["low"], share([True] * 3)["high"]) == (0, 1)


def test_nothing_to_count_is_not_zero():
    assert share([None])["value"] is median([None])["value"] is auroc([1], [])["value"] is None


@pytest.mark.parametrize(("n", "interval"), [(5, (None, None)), (6, (1, 6)), (10, (2, 9)), (20, (6, 15))])
def test_a_median_lies_between_the_tabulated_ranks(n, interval):
    figure = median(range(1, n + 1))
    assert (figure["value"], (figure["low"], figure["high"])) == ((n + 1) / 2, interval)


def test_auroc_counts_a_tie_as_half():
    assert auroc([0.9, 0.5], [0.5, 0.1])["value"] == 3.5 / 4


def test_a_mean_lies_within_its_interval():
    figure = mean([0, 1] * 50)
    assert (figure["low"], figure["value"], figure["high"]) == pytest.approx((0.4, 0.5, 0.6), abs=0.015)
