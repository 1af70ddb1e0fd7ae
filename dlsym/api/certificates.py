"""Checking a certificate of any kind, and that it is about the user's own table."""

import os
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np

from dlsym import kernel
from dlsym.core.certificate import Certificate
from dlsym.core.documents import integers
from dlsym.core.errors import InputError
from dlsym.core.records import read_sample
from dlsym.formats.comparison import Weights, difference
from dlsym.formats.files import read_certificate
from dlsym.formats.table import Layout
from dlsym.formats.tables import Names, left_out, read_table, read_weights


@dataclass(frozen=True, repr=False)
class Verification:
    """`claim` is the kernel's wording of what it established. `reason` says why `verified` is false."""

    verified: bool
    claim: str | None
    reason: str | None = None
    data_compared: bool = False

    def __bool__(self) -> bool:
        return self.verified

    def record(self) -> dict[str, object]:
        return dict(vars(self))

    def __repr__(self) -> str:
        if not self.verified:
            return f"Not verified: {self.reason}."
        return f"Verified: {self.claim}." + ("\nThe claim is about the given table." * self.data_compared)


def check(
    certificate: Any,
    data: Any = None,
    y: Any = None,
    *,
    weights: Any = None,
    ignore: Names = (),
    **layout: Unpack[Layout],
) -> Verification:
    """Replay a certificate, given as such, as a file, or as the result or the classifier that holds it.

    With `data` (and `y` and `weights`, as for the search), the claim must be about exactly those rows, in any
    order. A file that is no certificate raises `InputError`.
    """
    proof = certificate_in(certificate)
    table = None if data is None else read_table(data, **layout)
    try:
        claim = kernel.check(proof)
    except kernel.Refusal as refusal:
        return Verification(False, None, str(refusal))
    if table is None:
        return Verification(True, claim)
    if "sample" not in proof.claim:
        return Verification(False, claim, "the certificate is valid, but is not about a table")
    sample = read_sample(proof.claim["sample"])
    # The kernel has checked the weights only if this kind of claim has any.
    weighted = proof.kind == "tolerant" and proof.claim["weights"] is not None
    both = Weights(
        np.ones(table.rows) if weights is None else read_weights(table, weights),
        integers(proof.claim, "weights") if weighted else np.ones(len(sample)),
    )
    found = difference(sample, table, y, left_out(table, ignore, weights), both)
    reason = found and f"the certificate is valid, but for other data: {found}"
    return Verification(not found, claim, reason, data_compared=True)


def certificate_in(given: Any) -> Certificate:
    if isinstance(given, str | os.PathLike):
        return read_certificate(given)
    certificate = getattr(given, "certificate", getattr(given, "certificate_", given))
    if not isinstance(certificate, Certificate):
        raise InputError(f"this {type(given).__name__} is no certificate, and holds none")
    return certificate
