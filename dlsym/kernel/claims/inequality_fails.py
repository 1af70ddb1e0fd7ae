"""A statement of arithmetic is false: at the given numbers its conditions hold and a conclusion does not."""

from dlsym.core.certificate import Document
from dlsym.core.documents import Malformed, natural, typed
from dlsym.kernel.arithmetic import truth
from dlsym.kernel.laws import read_statement
from dlsym.kernel.polynomials import Polynomial
from dlsym.kernel.refusal import require


def check(claim: Document, evidence: Document) -> str:
    statement, record = read_statement(claim), typed(evidence, "at", dict)
    if not all(name.isidentifier() for name in record):
        raise Malformed("a value is given to something that is not a variable")
    point = {name: natural(record, name) for name in record}
    values = {name: Polynomial.of(value) for name, value in point.items()}
    require(all(truth(fact) for fact in statement.conditions(values)), "a condition does not hold there")
    require(any(truth(fact) is False for fact in statement.conclusions(values)), "no conclusion fails there")
    place = ", ".join(f"{name} = {value}" for name, value in point.items())
    return f"it is false{f' at {place}' if place else ''} that {statement.worded()}"
