import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
LIST = "if a then yes else no"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path, dirs_exist_ok=True)
    files = {
        "and.csv": "a,b,y\n0,0,no\n0,1,no\n1,0,no\n1,1,yes\n",
        "xor.csv": "a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n",
        "ragged.csv": "a,b,y\n0,0,0\n0,1\n",
        "empty.csv": "",
        "cut.json": '{"format": "dlsym-certificate", "version": 1, "kind": "shor',
        "hollow.json": '{"format":"dlsym-certificate","version":1,"kind":"shortest","claim":7,"evidence":{}}',
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "link.csv").symlink_to("and.csv")
    monkeypatch.chdir(tmp_path)


def test_from_a_table_to_a_model_and_a_checked_certificate(cli):
    found = cli("shortest", "and.csv", "--jobs", 1, "--save", "m.json", "--certificate", "c.json", "--json")
    assert (found.status, found.err) == (0, "")
    expected = {"status": "optimal", "cost": 1, "lower_bound": 1, "width": 2, "errors": 0, "checked": True}
    expected |= {"rules": [{"if": ["a", "b"], "then": "yes"}], "default": "no"}
    assert expected.items() <= found.json.items() and found.json["seconds"] > 0

    predicted = cli("predict", "m.json", "and.csv", "--json").json
    assert predicted == {"predictions": ["no", "no", "no", "yes"], "fired": [1, 1, 1, 0]}
    assert cli("export", "m.json", "--to", "sql").out.endswith("THEN 'yes'\n  ELSE 'no'\nEND\n")

    checked = cli("check", "c.json", "--data", "and.csv", "--json")
    assert (checked.status, checked.json["verified"], checked.json["claim"]) == (0, True, found.json["claim"])
    assert cli("check", "c.json", "--data", "xor.csv").status == 1

    forged = json.loads(Path("c.json").read_text())
    forged["claim"]["list"]["default"] = "yes"
    Path("c.json").write_text(json.dumps(forged))
    assert cli("check", "c.json").status == 1


def test_the_whole_output_is_a_model(cli):
    Path("list.txt").write_text(cli("shortest", "multiplexer.csv", "--jobs", 1).out)
    labels = [line[-1] for line in Path("multiplexer.csv").read_text().split()[1:]]
    assert cli("predict", "list.txt", "multiplexer.csv").out.split() == labels


def test_no_list_is_a_definite_no_with_a_certificate(cli):
    run = cli("shortest", "xor.csv", "--width", 1, "--save", "m.json", "--certificate", "c.json")
    assert run.status == 1 and "lines 2, 3, 4, 5" in run.out and not Path("m.json").exists()
    assert "no list of width at most 1" in cli("check", "c.json").out


def test_a_prediction_is_never_a_spreadsheet_formula(cli):
    assert cli("predict", 'if a then "=1+1" else "-ve"', "and.csv").out.split() == [
        "'-ve",
        "'-ve",
        "'=1+1",
        "'=1+1",
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["shortest", "absent"], "cannot read absent"),
        (["shortest"], "either a table or a formula"),
        (["shortest", "and.csv", "--label", "z"], "lacks the column z"),
        (["shortest", "and.csv", "--categorical", "a,z"], "lacks the column z"),
        (["shortest", "ragged.csv"], "line 3 has 2 cells"),
        (["shortest", "empty.csv"], "empty"),
        (["shortest", "and.csv", "--width", "-1"], "width"),
        (["shortest", "and.csv", "--save", "nowhere/m.json"], "cannot write"),
        (["shortest", "and.csv", "--certificate", "."], "folder"),
        (["shortest", "and.csv", "--save", "link.csv"], "will not overwrite"),
        (["shortest", "and.csv", "--save", "m", "--certificate", "./m"], "will not overwrite"),
        (["check", "absent.json"], "cannot read"),
        (["check", "cut.json"], "damaged"),
        (["check", "hollow.json"], "damaged"),
        (["check", "and.csv"], "not JSON"),
        (["predict", LIST, "monks1.csv"], "lacks the column a"),
        (["predict", "absent.json", "and.csv"], "cannot read"),
        (["predict", "hollow.json", "and.csv"], "not a dlsym list"),
        (["predict", "and.csv", "and.csv"], "is not a list"),
        (["shortest", "and.csv", "--penalty", "-1"], "penalty"),
        (["convert", "./and.csv", "--save", "and.csv"], "will not overwrite"),
        (["classify", "./and.csv", "--certificate", "link.csv"], "will not overwrite"),
        (["equiv", "a", "and.csv:2", "--certificate", "and.csv"], "will not overwrite"),
        (["export", LIST, "--to", "cobol"], "one of python"),
    ],
)
def test_bad_input_gets_one_line_and_loses_nothing(cli, arguments, cause):
    before = Path("and.csv").read_text()
    run = cli(*arguments)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert cause in run.err and Path("and.csv").read_text() == before


def test_an_exported_encoding_never_replaces_the_formula(cli):
    Path("f.cnf").write_text(clauses := "p cnf 1 1\n1 0\n")
    assert cli("equiv", "f.cnf", "x1", "--export", "f").status == 2
    assert Path("f.cnf").read_text() == clauses


def test_a_saved_list_may_come_through_a_pipe(cli):
    cli("shortest", "and.csv", "--save", "m.json")
    reader, writer = os.pipe()
    with os.fdopen(reader), os.fdopen(writer, "wb") as pipe:
        pipe.write(Path("m.json").read_bytes())
        pipe.close()
        assert cli("predict", f"/dev/fd/{reader}", "and.csv").out.split() == ["no", "no", "no", "yes"]


@pytest.mark.parametrize(
    ("table", "note"),
    [
        ("a,y\n0,refuse\n1,REFUSE\n", "In y, 'REFUSE' and 'refuse' count as different"),
        ("a,y\nk\xf6ln,0\nko\u0308ln,1\n", r"In a, 'ko\u0308ln' and 'k\xf6ln' count as different"),
        ("a,y,remark\n0,p,seen\n1,q,seen\n", "remark is the same in every row"),
    ],
)
def test_likely_slips_are_named(cli, table, note):
    Path("t.csv").write_text(table, "utf-8")
    assert note in " ".join(cli("shortest", "t.csv", "--json").json["notes"])


def test_a_category_is_known_in_either_unicode_form(cli):
    Path("old.csv").write_text("a,y\nk\xf6ln,0\nbonn,1\nulm,1\n", "utf-8")
    Path("new.csv").write_text("a\nko\u0308ln\n", "utf-8")
    cli("shortest", "old.csv", "--save", "m.json")
    assert cli("predict", "m.json", "new.csv") == (0, "0\n", "")


def test_a_reader_that_leaves_early_loses_no_file():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "dlsym", "shortest", Path("and.csv").resolve(), "--save"]
    with os.fdopen(writer) as pipe:
        run = subprocess.run([*command, Path("m").resolve()], cwd=ROOT, stdout=pipe, stderr=subprocess.PIPE)
    assert (run.returncode, run.stderr, Path("m").exists()) == (0, b"", True)
