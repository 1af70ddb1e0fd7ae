"""The kernel decides whether a certificate's evidence establishes its claim.

It searches for nothing, imports only numpy and `dlsym.core`, and rebuilds every encoding from the claim.
"""

import pkgutil
from collections.abc import Mapping
from importlib import import_module

from dlsym.core.certificate import Certificate
from dlsym.core.documents import Malformed
from dlsym.core.errors import LimitError
from dlsym.core.text import quoted
from dlsym.kernel import claims
from dlsym.kernel.refusal import Refusal

__all__ = ["Refusal", "check"]

KINDS = frozenset(module.name for module in pkgutil.iter_modules(claims.__path__))
ABOUT_TABLES = frozenset({"shortest", "tolerant", "fewest_terms"})
"""No other kind of claim may hold a `sample`, which would pass for one that had been checked."""


def check(certificate: Certificate) -> str:
    """Return in words what was established. Raise `Refusal` if it was not, or `Malformed`."""
    kind, claim = certificate.kind, certificate.claim
    if kind not in KINDS:
        raise Malformed(f"there is no kind of claim called {quoted(kind)}")
    if kind not in ABOUT_TABLES and isinstance(claim, Mapping) and "sample" in claim:
        raise Malformed(f"a claim of the kind '{kind}' holds a sample")
    try:
        statement: str = import_module(f"{claims.__name__}.{kind}").check(claim, certificate.evidence)
    except RecursionError:
        raise LimitError("the certificate is nested too deeply to check") from None
    except MemoryError:
        raise LimitError("there is not enough memory to check the certificate") from None
    return statement
