"""The table of kinds of claim, and the one function that checks a certificate of any of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Self

from dlsym.core.deadline import Deadline
from dlsym.core.documents.certificate import Certificate, Document
from dlsym.core.documents.fields import Malformed, entry, typed
from dlsym.core.errors import LimitError
from dlsym.core.limits import within_limits
from dlsym.core.text import quoted
from dlsym.kernel.claim import Claim, TableClaim
from dlsym.kernel.refusal import Refusal

KINDS = {
    "shortest": "lists.shortest:Shortest",
    "shortest_formula": "lists.shortest_formula:ShortestForFormula",
    "smallest_form": "normal_forms.claims:SmallestForm",
    "smallest_form_formula": "normal_forms.claims:SmallestFormForFormula",
    "tolerant": "tolerant.claim:Tolerant",
    "comparison": "formulas.comparison:QueryAnswer",
    "widths": "formulas.widths:Widths",
    "explanation": "explanation.claim:SmallestExplanation",
    "shattered": "capacity.shattered:Shattered",
    "naming": "capacity.naming:Naming",
    "inequality": "arithmetic.inequality:Inequality",
    "inequality_fails": "arithmetic.inequality:InequalityFails",
    "induction": "induction.claim:Induction",
    "bounded": "induction.finite:Bounded",
    "counterexample": "induction.finite:Counterexample",
    "census": "exhaustive.census:Census",
    "inclusion": "exhaustive.inclusion:Inclusion",
    "fewest_terms": "exhaustive.fewest_terms:FewestTerms",
    "judgement": "judgements.claim:JudgedProposition",
    "conjunction": "checking:Conjunction",
}
"""The module and the class of each kind of claim. A family is loaded when it is first needed."""

MEMORY = 3 << 30


def check(certificate: Certificate, deadline: Deadline | None = None, memory: int = MEMORY) -> str:
    """Return in words what was established. Raise `Refusal` if it was not, or `Malformed`.

    Raise `Undecided` at the deadline, and `LimitError` once the check has taken `memory` bytes.
    """
    claim_class(certificate.kind)  # The limits need not break into an import.
    try:
        return within_limits(lambda: read_claim(certificate).verify(certificate.evidence), deadline, memory)
    except RecursionError:
        raise LimitError("the certificate is nested too deeply to check") from None
    except MemoryError:
        raise LimitError("there is not enough memory to check the certificate") from None


def claim_class(kind: str) -> type[Claim]:
    if kind not in KINDS:
        raise Malformed(f"there is no kind of claim called {quoted(kind)}")
    found: type[Claim] = resolve_name(f"dlsym.kernel.{KINDS[kind]}")
    return found


def read_claim(certificate: Certificate) -> Claim:
    """What the certificate claims, whether or not its evidence establishes that."""
    kind = claim_class(certificate.kind)
    # A person who reads the file would take such a sample for one that had been checked.
    holds_sample = isinstance(certificate.claim, Mapping) and "sample" in certificate.claim
    if holds_sample and not issubclass(kind, TableClaim):
        raise Malformed(f"a claim of the kind '{kind.kind}' holds a sample")
    return kind.read(certificate.claim)


@dataclass(frozen=True, eq=False)
class Conjunction(Claim):
    """Several claims all hold. The evidence has one of its `parts` for each."""

    kind = "conjunction"
    parts: tuple[Claim, ...]

    @classmethod
    def of(cls, parts: Sequence[Certificate]) -> Certificate:
        """One certificate for all that some others claim."""
        if len(parts) == 1:
            return parts[0]
        return cls(tuple(map(read_claim, parts))).certificate({"parts": [part.evidence for part in parts]})

    @classmethod
    def read(cls, record: Document) -> Self:
        records = typed(record, "parts", list)
        parts = [Certificate(typed(part, "kind", str), entry(part, "claim"), {}) for part in records]
        if any(part.kind == cls.kind for part in parts):
            raise Malformed("a conjunction holds another")
        return cls(tuple(map(read_claim, parts)))

    def record(self) -> Document:
        return {"parts": [{"kind": part.kind, "claim": part.record()} for part in self.parts]}

    def verify(self, evidence: Document) -> str:
        supports, sentences = typed(evidence, "parts", list), []
        if not self.parts or len(self.parts) != len(supports):
            raise Malformed("a conjunction has no part, or not one piece of evidence for each")
        for number, (part, support) in enumerate(zip(self.parts, supports, strict=True), 1):
            try:
                sentences.append(part.verify(support))
            except Refusal as refusal:
                raise Refusal(f"part {number}: {refusal}") from None
        return ";\n".join(sentences)
