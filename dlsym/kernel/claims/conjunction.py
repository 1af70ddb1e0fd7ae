"""Several claims all hold. Each of `parts` has a `kind` and a `claim`, and the evidence a part for each."""

from dlsym import kernel
from dlsym.core.certificate import Certificate, Document
from dlsym.core.documents import Malformed, entry, typed
from dlsym.kernel.refusal import Refusal


def check(claim: Document, evidence: Document) -> str:
    parts, supports = typed(claim, "parts", list), typed(evidence, "parts", list)
    if not parts or len(parts) != len(supports):
        raise Malformed("a conjunction has no part, or not one piece of evidence for each")
    statements = []
    for number, (part, support) in enumerate(zip(parts, supports, strict=True), 1):
        if (kind := typed(part, "kind", str)) == "conjunction":
            raise Malformed("a conjunction holds another")
        try:
            statements.append(kernel.check(Certificate(kind, entry(part, "claim"), support)))
        except Refusal as refusal:
            raise Refusal(f"part {number}: {refusal}") from None
    return ";\n".join(statements)
