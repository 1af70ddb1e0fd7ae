import pytest

from dlsym import kernel
from dlsym.formats.saved.documents import read_certificate
from tests.api.test_equivalence import pigeons

DNF = "x1 & x2 & x6 & x7 | x3 & ~x4 | ~x5"


def test_equiv_says_yes_and_saves_its_proof(cli, tmp_path):
    run = cli(
        "equiv", "a -> b", "¬b → ¬a", "--json", "--certificate", tmp_path / "c", "--export", tmp_path / "p"
    )
    assert (run.status, run.json["equivalent"], run.json["checked"], run.json["counterexample"]) == (
        0,
        True,
        True,
        None,
    )
    assert kernel.check(read_certificate(tmp_path / "c")) == run.json["claim"]
    assert {path.name for path in tmp_path.iterdir()} == {"c", "p.cnf", "p.lrat"}


def test_equiv_says_no_with_an_input(cli):
    run = cli("equiv", "a | b", "a ^ b", "--json")
    assert (run.status, run.json["counterexample"], run.json["values"]) == (1, {"a": 1, "b": 1}, [1, 0])
    assert "input: a = 1, b = 1\nthe first gives 1, the second 0" in cli("equiv", "a | b", "a ^ b").out
    assert cli("equiv", "a | b", "a ^ b", "--dont-care", "a & b").status == 0


def test_equiv_may_be_undecided(cli):
    run = cli("equiv", pigeons(11), "0", "--time-limit", 0.05, "--json")
    assert (run.status, run.json["equivalent"], run.json["checked"]) == (3, None, False)


def test_convert_shows_the_narrower_route(cli):
    assert cli("convert", DNF, "--to", "list").out.startswith("# 3-term DNF → 3-CNF → 3-list\n")
    assert cli("equiv", cli("convert", DNF, "--complement").out, f"~({DNF})").status == 0
    record = cli("convert", DNF, "--to", "list", "--via", "dnf", "--json").json
    assert (record["width"], record["length"], record["route"]) == (4, 3, ["4-DNF", "4-list"])


def test_converts_text_is_ascii(cli):
    assert cli("convert", "größe ∨ b", "--to", "dnf", "--json").json["text"] == '"gr\\u00f6\\u00dfe" | b'


@pytest.mark.parametrize(
    ("to", "name"), [("cnf", "f.cnf"), ("dnf", "f.PLA"), ("list", "f.json"), ("zhegalkin", "f")]
)
def test_what_convert_saves_reads_back(cli, tmp_path, to, name):
    assert cli("convert", DNF, "--to", to, "--save", tmp_path / name).status == 0
    assert cli("equiv", tmp_path / name, DNF).status == 0


def test_a_shortest_list_for_a_pla_file_is_checked_and_equivalent(cli, tmp_path):
    (source := tmp_path / "f.pla").write_text(".i 2\n.o 1\n01 1\n10 1\n00 -\n")
    run = cli(
        "shortest", "--formula", source, "--json", "--save", tmp_path / "m", "--certificate", tmp_path / "c"
    )
    assert (run.json["status"], run.json["cost"]) == ("optimal", 1)
    assert "outside the don't-cares" in cli("check", tmp_path / "c").out
    assert (cli("equiv", tmp_path / "m", source).status, cli("equiv", tmp_path / "m", "x1 ^ x2").status) == (
        0,
        1,
    )


def test_classify(cli, tmp_path):
    run = cli("classify", "x1 & (x2 | x3)", "--json", "--certificate", tmp_path / "c")
    keys = "list_width", "dnf_width", "cnf_width", "zhegalkin_degree"
    assert (run.status, *map(run.json.get, keys)) == (0, 1, 2, 2, 3)
    assert kernel.check(read_certificate(tmp_path / "c")) == run.json["claim"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["equiv", "a &", "a"],
        ["classify", "absent.pla"],
        ["convert", "a", "--to", "bdd"],
        ["convert", "a", "--to", "cnf", "--via", "dnf"],
        ["convert", "a", "--to", "zhegalkin", "--prune"],
        ["convert", "if a then red else blue", "--complement"],
        ["convert", "if ~a then 1 elif a is missing then 0 else 1", "--to", "dnf"],
    ],
)
def test_bad_input_gets_one_line(cli, arguments):
    run = cli(*arguments)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)


def test_a_conversion_is_printed_although_it_cannot_be_saved(cli, tmp_path):
    run = cli("convert", "a", "--to", "dnf", "--save", tmp_path / "f.cnf")
    assert (run.status, run.out, run.err.count("\n")) == (2, "# 1-DNF\na\n", 1)


@pytest.mark.parametrize("command", [["equiv", "1"], ["convert"], ["classify"], ["shortest", "--formula"]])
def test_every_command_takes_relations_and_their_options(cli, command):
    assert "--plus" in cli(*command, "x > 3 + x < 5").err
    assert cli(*command, "x > 3 + x < 5", "--plus", "or", "--complete").status == 0
