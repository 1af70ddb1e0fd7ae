import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import dlsym
from dlsym.cli.app import app

ROOT = Path(__file__).parents[1]


def test_every_public_name_loads():
    assert all(getattr(dlsym, name) for name in dir(dlsym))


def test_no_two_classes_share_a_name():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "dlsym").rglob("*.py"))
    names = Counter(re.findall(r"^class (\w+)", source, re.MULTILINE))
    assert [name for name, count in names.items() if count > 1] == []


def test_no_pattern_repeats_a_group_possessively():
    """Python before 3.11.5, as in Debian 12, matches that wrongly. An atomic group does the same job."""
    files = [*(ROOT / "dlsym").rglob("*.py"), *(ROOT / "dlsym").rglob("*.lark")]
    assert [path.name for path in files if re.search(r"\)[*+?]\+", path.read_text("utf-8"))] == []


def test_the_manual_lists_every_name_and_command(cli):
    api, commands = ((ROOT / "docs" / page).read_text("utf-8") for page in ("api.md", "commands.md"))
    assert [name for name in dir(dlsym) if f"`{name}" not in api.replace("dlsym.", "")] == []
    for name in (command.callback.__name__ for command in app.registered_commands):
        assert f"| `{name} " in commands
        assert f"\n    dlsym {name}" in cli(name, "--help").out


def test_help_works_without_scikit_learn():
    script = "import sys; sys.modules['sklearn'] = None; import dlsym; help(dlsym)"
    assert "shortest" in subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, encoding="utf-8")


def test_the_version(cli, monkeypatch):
    monkeypatch.setattr("importlib.metadata.version", {"dlsym-logic": "1.2"}.get)
    assert cli("--version") == (0, "dlsym 1.2\n", "")
