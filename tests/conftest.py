import json
import signal
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from dlsym.cli.app import run

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

# A shell starts a background job with Ctrl-C ignored, but the tests of interrupts need it heard.
signal.signal(signal.SIGINT, signal.default_int_handler)


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Run a command in this process: `cli("check", path, "--json")`."""
    return lambda *arguments: Run(run([str(a) for a in arguments]), *capsys.readouterr())


@pytest.fixture(scope="session")
def shared():
    """The folder of public benchmark data, which is no part of the repository."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the shared data is not beside this checkout")
    return folder


@pytest.fixture(scope="session")
def reference():
    """The figures of Rivest (1987) and Anafiev (2010), as printed and as worked out without dlsym."""
    return json.loads((Path(__file__).parent / "fixtures" / "reference.json").read_text())
