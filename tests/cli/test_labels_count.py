import pytest


@pytest.mark.parametrize(
    ("flags", "count", "bound"),
    [
        ("--sizes 2,2 --labels 2", "196", "196"),
        ("--sizes 2,2,2 --labels 2 --method relevance", "10816", "16384"),
        ("--sizes 2,2 --labels 3 --method chain", "3320", "3584"),
        ("--sizes 2,2 --labels 2 --method chain-any-order", "228", "256"),
        ("--sizes 2,2,2 --graph [x3|x1:x2] --labels 2 --method chain --span", "65536", "65536"),
    ],
)
def test_count_and_bound(cli, flags, count, bound):
    answer, text = cli("count", *flags.split(), "--json").json, cli("count", *flags.split()).out
    assert (answer["count"], answer["upper_bound"]) == (count, bound)
    assert f"{int(count):,}" in text and "our reconstruction" in answer["theory"] and answer["theory"] in text


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        ("--sizes 2,2 --method chain", 2, "--method cannot be used without --labels"),
        ("--sizes 2,2 --labels 2 --list", 2, "--list cannot be used with --labels"),
        ("--sizes 2,2 --labels 2 --against path", 2, "--against cannot be used with --labels"),
        ("--sizes 2,2 --labels 0", 2, "--labels"),
        ("--sizes 4,4,4,4 --labels 2 --method chain", 2, "the upper bound is"),
        ("--sizes 2,2,2 --labels 3 --method chain --seconds 0", 3, "gave up"),
    ],
)
def test_refusals(cli, flags, status, message):
    run = cli("count", *flags.split())
    assert (run.status, run.out) == (status, "") and message in run.err
