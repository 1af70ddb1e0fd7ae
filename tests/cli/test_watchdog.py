import sys

import pytest

from dlsym.cli.commands import check
from dlsym.core.certificate import Certificate
from dlsym.formats.files import write_certificate

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="there is no interval timer")


@pytest.fixture
def endless(tmp_path):
    """Comparing its two sides takes 2^40 steps."""
    side = "factorial(" * 40 + "x" + " * (a + b))" * 40
    claim = {"given": [], "then": [f"{side} == {side}"]}
    evidence = {"lemmas": [{**claim, "branches": [{"steps": []}]}]}
    write_certificate(path := tmp_path / "proof.json", Certificate("inequality", claim, evidence))
    return path


def test_a_check_ends_at_its_time_limit(cli, endless):
    run = cli("check", endless, "--time-limit", 0.01)
    assert (run.status, run.out) == (3, "") and "--time-limit" in run.err


def test_a_check_ends_at_its_memory_limit(cli, endless, monkeypatch):
    monkeypatch.setattr(check, "MEMORY", -(1 << 30))
    run = cli("check", endless)
    assert (run.status, run.out) == (2, "") and "of memory" in run.err
