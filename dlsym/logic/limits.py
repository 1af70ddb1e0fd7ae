"""How large a transformation's result may be."""

from dlsym.core.errors import LimitError

MAX_TERMS = 100_000
MAX_LITERALS = 2_000_000
MAX_MONOMIALS = 1 << 20


def too_large(result: str, size: float, unit: str, limit: int) -> LimitError:
    amount = f"{size:,.0f}" if size < 1e15 else f"{size:.1e}" if size < 1e300 else "1e+300 or more"
    return LimitError(f"the {result} would have up to {amount} {unit}; the limit is {limit:,}")
