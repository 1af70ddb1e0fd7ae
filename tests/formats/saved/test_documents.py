"""Files of format version 1 stay readable, damaged ones get one line, and a failed save loses nothing."""

import errno
import json
import os
from random import Random

import pytest

import dlsym
from dlsym import kernel
from dlsym.core.errors import InputError, LimitError
from dlsym.formats import files
from dlsym.formats.saved.documents import read_certificate
from dlsym.kernel.checking import claim_class
from tests.kernel.mutation import CERTIFICATES, CURRENT, FIXTURES, mutated

TABLE, LIST = FIXTURES / "table.csv", FIXTURES / "list.json"
SHORTEST = (FIXTURES / "certificates" / "shortest.json").read_bytes()


@pytest.mark.parametrize("path", CERTIFICATES, ids=lambda path: path.stem)
def test_a_saved_certificate_is_verified(cli, path):
    run = cli("check", path, "--json")
    assert (run.status, run.json["verified"]) == (0, True)


def test_the_certificates_of_version_1_are_kept():
    assert sum(json.loads(path.read_text())["version"] == 1 for path in CERTIFICATES) == 21


def test_each_kind_of_claim_has_a_certificate():
    assert {read_certificate(path).kind for path in CURRENT} == kernel.KINDS.keys()
    assert [claim_class(kind).kind for kind in kernel.KINDS] == list(kernel.KINDS)


def test_a_certificate_that_halves_the_brier_score_of_three_classes_says_so():
    assert "half the Brier score + 0.05 × rules" in str(
        dlsym.check(FIXTURES / "certificates" / "tolerant.halved.json")
    )


def test_a_certificate_of_version_1_is_about_its_table():
    assert dlsym.check(FIXTURES / "certificates" / "shortest.json", TABLE)


def test_a_list_of_version_1_predicts():
    labels = [line.split(",")[-1] for line in TABLE.read_text().splitlines()[1:]]
    assert dlsym.predict(LIST, TABLE).tolist() == ["refer", *labels[1:]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not JSON at line 1"),
        (SHORTEST[:-20], "not JSON at line 1"),
        (b"\xff\x00\xfe", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b"9" * 5_000, "not JSON"),
        (b"[]", "not a dlsym certificate"),
        (LIST.read_bytes(), "not a dlsym certificate"),
        (SHORTEST.replace(b'"version":1', b'"version":99'), "format version 99"),
        (SHORTEST.replace(b'"kind":"shortest"', b'"kind":"..refusal"'), "no kind of claim"),
        (SHORTEST.replace(b'"width":', b'"width":9,"width":'), 'gives the field "width" twice'),
    ],
    ids=range(10),
)
def test_a_damaged_certificate_gets_one_line(cli, tmp_path, content, message):
    (path := tmp_path / "proof.json").write_bytes(content)
    run = cli("check", path)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert message in run.err


def test_a_false_certificate_is_a_no(cli, tmp_path):
    (path := tmp_path / "proof.json").write_bytes(SHORTEST.replace(b'"lower_bound":9', b'"lower_bound":10'))
    assert cli("check", path).status == 1


def test_a_changed_list_is_used_or_refused_in_one_line(cli, tmp_path):
    document, random, path = json.loads(LIST.read_text()), Random(0), tmp_path / "list.json"
    statuses = set()
    for _ in range(100):
        path.write_text(json.dumps(mutated(document, random)))
        run = cli(*random.choice([("predict", path, TABLE), ("export", path, "--to", "sql")]), "--json")
        assert run.status == 0 or (run.status, run.err.count("\n")) == (2, 1), run.err
        statuses.add(run.status)
    assert statuses == {0, 2}


def test_a_file_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("dlsym.formats.saved.journal.MAX_DOCUMENT_BYTES", 100)
    with pytest.raises(LimitError, match="larger than the limit"):
        read_certificate(LIST)


@pytest.mark.parametrize(
    ("failure", "reported"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), InputError),
        (KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_failed_save_leaves_the_old_file_whole(tmp_path, monkeypatch, step, failure, reported):
    def fail(*_):
        raise failure

    (path := tmp_path / "list.json").write_text("old")
    monkeypatch.setattr(os, step, fail)
    with pytest.raises(reported):
        files.write_atomically(path, "new")
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_a_save_goes_through_a_link_and_keeps_the_permissions(tmp_path):
    (target := tmp_path / "target").touch(0o600)
    (link := tmp_path / "link").symlink_to(target)
    files.write_atomically(link, "new")
    assert (link.is_symlink(), target.read_text(), target.stat().st_mode & 0o777) == (True, "new", 0o600)


def test_a_link_to_itself_is_replaced(tmp_path):
    (link := tmp_path / "link").symlink_to(link)
    files.write_atomically(link, "new")
    assert link.read_text() == "new"


def test_half_a_surrogate_pair_is_saved_as_its_escape(tmp_path):
    files.write_atomically(tmp_path / "name", "\ud800")
    assert (tmp_path / "name").read_text() == "\\ud800"
