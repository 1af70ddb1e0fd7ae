"""A short command spends most of its time loading modules, so it loads none that it does not use."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

LIBRARIES = "chardet clevercsv highspy lark loky narwhals numba pysat rich scipy sklearn sympy xopen"
FAMILIES = "arithmetic capacity exhaustive explanation induction judgements normal_forms tolerant"
PACKAGES = "bounds lean logic search theory"
HEAVY = {
    *LIBRARIES.split(),
    *(f"dlsym.kernel.{name}" for name in FAMILIES.split()),
    *(f"dlsym.{name}" for name in PACKAGES.split()),
}
NEEDS = {
    "shortest and.csv": "pysat search normal_forms tolerant",
    "check proof.json --data and.csv": "",
    "predict model.json and.csv": "",
    "explain model.json and.csv --row 1": "pysat logic explanation",
    "export model.json --to sql": "",
    "equiv a&(b|c) a&b|a&c": "lark pysat logic",
    "convert a&b|c --to cnf": "lark pysat logic",
    "classify a&(b|c)": "lark pysat logic",
}


@pytest.mark.parametrize("command", NEEDS)
def test_a_small_command_loads_only_what_it_needs(cli, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("and.csv").write_text("a,b,y\n0,0,0\n0,1,0\n1,0,0\n1,1,1\n")
    cli("shortest", "and.csv", "--save", "model.json", "--certificate", "proof.json")
    script = (
        f"import sys; sys.path.insert(0, {str(ROOT)!r}); from dlsym.cli.app import run;"
        "assert run(sys.argv[1:]) == 0; print(); print(*sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", script, *command.split()], encoding="utf-8")
    loaded = {name.split(".")[-1] for name in HEAVY.intersection(output.splitlines()[-1].split())}
    assert loaded <= set(NEEDS[command].split())
