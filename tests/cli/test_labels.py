from pathlib import Path

import pytest

from bnsym import Chain, load

ALARMS = Path(__file__).parents[2] / "examples" / "alarms.csv"
TWO = ("represent", ALARMS, "--class", "one", "--class", "both", "--ignore", "level")


@pytest.mark.parametrize(
    ("flags", "is_yes", "order", "parts"),
    [
        ("", False, None, ["one"]),
        ("--method chain", False, ["one", "both"], ["one"]),
        ("--method chain --order both,one", True, ["both", "one"], ["both", "one"]),
        ("--method chain --order both,one --no-add-earlier", False, ["both", "one"], ["one"]),
        (
            "--method chain --order both,one --no-add-earlier --label-graph one=[both]",
            True,
            ["both", "one"],
            ["both", "one"],
        ),
        (
            "--method chain --order both,one --label-graph one=spode:both",
            True,
            ["both", "one"],
            ["both", "one"],
        ),
        ("--method chain-any-order --prior 1/3", True, ["both", "one"], ["both", "one"]),
        ("--label-graph one=path --span", True, None, ["one", "both"]),
        ("--graph full", True, None, ["one", "both"]),
    ],
)
def test_every_answer_has_a_certificate_that_checks(cli, tmp_path, flags, is_yes, order, parts):
    found = cli(*TWO, *flags.split(), "--certificate", tmp_path / "c.json", "--json").json
    checked = cli("check", tmp_path / "c.json", ALARMS, "--json").json
    assert checked["valid"] and checked["data_checked"]
    for answer in (found, checked):
        assert (answer["representable"], answer["order"], list(answer["parts"])) == (is_yes, order, parts)
        assert "reconstruction" in answer["theory"]
    for run in (cli(*TWO, *flags.split()), cli("check", tmp_path / "c.json")):
        assert run.status == 0 and found["statement"] in run.out and "our reconstruction" in run.out


def test_the_model_answers_in_the_order_of_the_flags(cli, tmp_path):
    assert "Wrote" in cli(*TWO, "--method", "chain-any-order", "--model", tmp_path / "m.json").out
    chain = load(tmp_path / "m.json")
    assert isinstance(chain, Chain) and chain.order == ("both", "one")
    assert list(chain.decision({"door": "open", "window": "shut"}).items()) == [
        ("one", "yes"),
        ("both", "no"),
    ]


@pytest.mark.parametrize(
    ("flags", "classes"),
    [
        ("--class level,both --negative level=0", {"level": ["0", "not 0"], "both": ["no", "yes"]}),
        (
            "--class level,both --negative 0 --positive both=no",
            {"level": ["0", "not 0"], "both": ["yes", "no"]},
        ),
        ("--class both,level --positive level=2", {"both": ["no", "yes"], "level": ["not 2", "2"]}),
        ("--class level --negative 0", ["0", "not 0"]),
    ],
)
def test_a_class_against_the_rest_is_read_again_by_check(cli, tmp_path, flags, classes):
    found = cli("represent", ALARMS, *flags.split(), "--certificate", tmp_path / "c.json", "--json").json
    assert found.get("labels", found.get("classes")) == classes
    assert cli("check", tmp_path / "c.json", ALARMS).status == 0


def test_a_declared_negative_class_need_not_occur(cli, tmp_path):
    data, certificate = tmp_path / "d.arff", tmp_path / "c.json"
    data.write_text("@relation r\n@attribute x {u,v}\n@attribute c {0,1,2}\n@data\nu,1\nv,1\n")
    assert cli("represent", data, "--class", "c", "--negative", "0", "--certificate", certificate).status == 0
    assert cli("check", certificate, data).status == 0


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("shut,open,yes,no", "shut,open,no,no", "does not have line 3"),
        ("shut,open,yes,no", "shut,open,yes,yes", "does not have line 3"),
        ("shut,shut,no,no,0\n", "", "lacks 1 labelled point"),
        ("shut,shut,no", "shut,shut,maybe", "its one has the classes not yes, yes"),
        ("both", "other", "no column 'both'"),
    ],
)
def test_check_compares_every_label_with_the_file_not_only_those_that_fail(cli, tmp_path, old, new, reason):
    cli(*TWO, "--certificate", tmp_path / "c.json")
    (tmp_path / "d.csv").write_text(ALARMS.read_text().replace(old, new))
    run = cli("check", tmp_path / "c.json", tmp_path / "d.csv")
    assert run.status == 1 and reason in run.out


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--class one", "the label one is repeated"),
        ("--class level", "--positive or --negative"),
        ("--order both,one", "--order needs --method chain"),
        ("--no-add-earlier", "--no-add-earlier needs --method chain"),
        ("--method chain --order both", "the order lacks one"),
        ("--method chain --label-graph one=[door|both]", "the graph of one uses both, which comes later"),
        ("--label-graph both=[door|one]", "the graph of both uses the label one"),
        ("--label-graph path", "takes LABEL=GRAPH"),
        ("--positive yes --positive no", "--positive is given twice"),
        ("--positive yes --negative no", "not both"),
        ("--simplest", "takes one class"),
        ("--model m.bif", "must end in .json"),
    ],
)
def test_bad_flags_get_one_sentence(cli, monkeypatch, tmp_path, flags, message):
    monkeypatch.chdir(tmp_path)
    run = cli(*TWO, *flags.split())
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1) and message in run.err


def test_solar_flares(cli, corpus, tmp_path):
    data, certificate = corpus / "data" / "solar_flare_multitarget.arff", tmp_path / "c.json"
    flags = ("--class", "c-class,m-class,x-class", "--negative", "0", "--method", "chain-any-order")
    assert not cli("represent", data, *flags, "--certificate", certificate, "--json").json["representable"]
    assert cli("check", certificate, data, "--json").json["valid"]
