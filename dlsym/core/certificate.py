"""A certificate is a claim together with the evidence for it. It means nothing until the kernel checks it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

Document = Mapping[str, Any]
"""A JSON object, in which a numpy array may stand for a list of numbers."""


@dataclass(frozen=True, eq=False)
class Certificate:
    """`kind` names the module of `dlsym.kernel.claims` that checks it."""

    kind: str
    claim: Document = field(repr=False)
    evidence: Document = field(repr=False)
