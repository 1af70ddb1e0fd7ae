"""The claim that two formulas are equivalent, that one implies another or that one is satisfiable, or is not.

The claim holds `ask`, `formulas`, `dont_care`, `complete`, `gaps` (see `Query`) and the `answer`. The
evidence is a `witness`, giving each column its cell, or else a `refutation` of the query's clauses.
"""

import math

from dlsym.core.algebra import Bits
from dlsym.core.certificate import Document
from dlsym.core.circuit import excerpt
from dlsym.core.deadline import Deadline
from dlsym.core.documents import Malformed, entry, member, typed
from dlsym.core.formula import read_formula
from dlsym.core.literal import Atom, Literal, Relation, Test
from dlsym.core.text import name_text
from dlsym.kernel.lrat import check_refutation
from dlsym.kernel.query import Ask, Query
from dlsym.kernel.refusal import require
from dlsym.kernel.rows import by_column, holds

_VERDICTS = {
    (Ask.EQUIVALENT, True): "`{}` is equivalent to `{}`",
    (Ask.EQUIVALENT, False): "`{}` is not equivalent to `{}`",
    (Ask.IMPLIES, True): "`{}` implies `{}`",
    (Ask.IMPLIES, False): "`{}` does not imply `{}`",
    (Ask.SATISFIABLE, True): "`{}` is satisfiable",
    (Ask.SATISFIABLE, False): "`{}` is unsatisfiable",
}


def check(claim: Document, evidence: Document, deadline: Deadline | None = None) -> str:
    query, answer = read_query(claim), typed(claim, "answer", bool)
    if answer == (query.ask is Ask.SATISFIABLE):
        assignment = assignment_of(query, typed(evidence, "witness", dict))
        require(query.witness(Bits(assignment)), "the given input is not a witness")
    else:
        check_refutation(query.encoding().clauses, entry(evidence, "refutation"), deadline)
    words = _VERDICTS[query.ask, answer].format(*map(excerpt, query.formulas))
    if (dont_care := excerpt(query.dont_care)) != "0":
        words += f", outside the don't-cares `{dont_care}`"
    if gaps := dict.fromkeys(name_text(atom.column) for atom in query.atoms if isinstance(atom, Test)):
        words += (
            ", on complete rows" if query.complete else f", on rows that may lack {excerpt(', '.join(gaps))}"
        )
    return words


def read_query(claim: Document) -> Query:
    ask, formulas = member(claim, "ask", Ask), tuple(map(read_formula, typed(claim, "formulas", list)))
    if len(formulas) != (1 if ask is Ask.SATISFIABLE else 2):
        raise Malformed(f"the claim has the wrong number of formulas for '{ask}'")
    if not all(isinstance(name, str) for name in typed(claim, "gaps", list)):
        raise Malformed("the field 'gaps' is not a list of names")
    dont_care = read_formula(entry(claim, "dont_care"))
    return Query(ask, formulas, dont_care, typed(claim, "complete", bool), tuple(claim["gaps"]))


def assignment_of(query: Query, row: Document) -> dict[Atom, bool]:
    """The truth of each atom in a row, which must be one that counts."""
    atoms = set(query.atoms)
    for name, tests in by_column(atoms).items():
        cell = entry(row, name)
        may_be_missing = not query.complete and (tests != [name] or Test(name, Relation.MISSING) in atoms)
        require(cell is not None or may_be_missing, f"the input has no value for {name_text(name)}")
        require(not isinstance(cell, float) or math.isfinite(cell), f"{name_text(name)} is not finite")
    truths = {atom: holds(atom, row[Literal(atom).column]) for atom in query.atoms}
    require(None not in truths.values(), "the input gives a column a value of the wrong kind")
    return {atom: bool(truth) for atom, truth in truths.items()}
