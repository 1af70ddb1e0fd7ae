"""The kernel decides whether a certificate's evidence establishes its claim.

It searches for nothing, imports only numpy and `dlsym.core`, and rebuilds every encoding from the claim.
"""

import pkgutil
from importlib import import_module

from dlsym.core.certificate import Certificate
from dlsym.core.documents import Malformed
from dlsym.core.text import quoted
from dlsym.kernel import claims
from dlsym.kernel.refusal import Refusal

__all__ = ["Refusal", "check"]

KINDS = frozenset(module.name for module in pkgutil.iter_modules(claims.__path__))


def check(certificate: Certificate) -> str:
    """Return in words what was established. Raise `Refusal` if it was not, or `Malformed`."""
    if certificate.kind not in KINDS:
        raise Malformed(f"there is no kind of claim called {quoted(certificate.kind)}")
    checker = import_module(f"{claims.__name__}.{certificate.kind}")
    statement: str = checker.check(certificate.claim, certificate.evidence)
    return statement
