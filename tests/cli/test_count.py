import pytest

COLLIDER = ("--sizes", "2,2,2", "--graph", "[x3|x1:x2]")


def test_json(cli):
    run = cli("count", "--sizes", "2,2,2", "--jobs", 1, "--json")
    assert (run.status, run.err) == (0, "")
    assert run.json == {
        "count": "104",
        "span_count": "104",
        "lower_bound": "16",
        "upper_bound": "128",
        "points": "8",
        "parameters": 4,
        "dimension": 4,
        "characteristic_polynomial": ["1", "-8", "28", "-44", "23"],
        "methods": ["deletion and restriction"],
    }


def test_text_shows_the_count_beside_the_bounds(cli):
    lines = cli("count", "--sizes", "2,2,2,2", "--graph", "path").out.splitlines()
    assert [line.split()[-1] for line in lines[:4]] == ["12,440", "256", "32,768", "65,536"]
    assert lines[4].endswith("t^8 - 16t^7 + 120t^6 - 540t^5 + 1576t^4 - 3028t^3 + 3714t^2 - 2636t + 809")


def test_span(cli):
    assert cli("count", *COLLIDER, "--json").json["count"] == "254"
    assert cli("count", *COLLIDER, "--span", "--json").json["count"] == "256"
    assert "BAN" not in cli("count", *COLLIDER, "--span").out


def test_a_count_of_thousands_of_digits_is_printed_whole(cli):
    digits = cli("count", "--sizes", "2,10000", "--json").json["count"]
    assert len(digits) == 4772
    assert int(digits[-9:]) == (2 * 3**10_000 - 2**10_000) % 10**9
    text = cli("count", "--sizes", "2,10000").out
    assert digits in text
    assert "2^20000" in text


def test_list(cli):
    lines = cli("count", "--sizes", "2,2", "--list").out.split()
    assert len(set(lines)) == len(lines) == 14
    assert not {"+--+", "-++-"} & set(lines)
    assert len(cli("count", "--sizes", "2,2", "--list", "--up-to-symmetry", "--json").json["functions"]) == 3
    assert len(cli("count", "--sizes", "4,4,4", "--list", "--limit", 5).out.split()) == 5


def test_against(cli):
    arguments = ("count", "--sizes", "2,2", "--against", "path")
    assert cli(*arguments, "--json").json == {
        "relation": "subset",
        "first_count": "14",
        "second_count": "16",
        "shared": "14",
        "only_first": "0",
        "only_second": "2",
        "first_witness": None,
        "second_witness": [1, -1, -1, 1],
    }
    assert cli(*arguments).out.splitlines()[-1].split()[-3:] == ["16", "2", "+--+"]


@pytest.mark.parametrize("budget", [("--seconds", 0), ("--megabytes", 1)])
def test_a_budget_gives_status_3_and_the_checkpoint_resumes(cli, tmp_path, budget):
    arguments = ("count", "--sizes", "3,3,4", "--checkpoint", tmp_path / "state", "--json")
    run = cli(*arguments, *budget)
    assert (run.status, run.out) == (3, "")
    assert run.err.startswith("gave up")
    assert (tmp_path / "state").exists()
    assert cli(*arguments).json["count"] == "1937620"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("--sizes", ",".join("2" * 30)), "below 2^794"),
        (("--sizes", "2,0"), "--sizes"),
        (("--sizes", "2,2", "--against", "[x3|x1]"), "x3"),
        (("--sizes", "2,2", "--up-to-symmetry"), "without --list"),
        (("--sizes", "2,2", "--limit", 0), "without --list"),
        (("--sizes", "2,2", "--list", "--against", "path"), "with --list"),
        (("--sizes", "2,2", "--against", "path", "--checkpoint", "state"), "with --against"),
        (("--sizes", "2,2", "--seconds", -1), "budget"),
    ],
)
def test_bad_input_and_limits_give_one_line(cli, arguments, words):
    run = cli("count", *arguments, "--json")
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert words in run.err


def test_the_relation_needs_neither_counts_nor_a_witness(cli):
    run = cli("count", "--sizes", ",".join("2" * 30), "--against", "path", "--json")
    assert [run.json[key] for key in ("relation", "only_first", "only_second", "second_witness")] == [
        "subset",
        "0",
        None,
        None,
    ]
    assert "no witness" in run.err
