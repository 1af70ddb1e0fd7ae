"""The claim that a list equals a formula outside its don't-cares, and that no list that does costs less than
some bound; or that there is no such list of some width.

Claim and evidence hold, under `points`, those of a `shortest` claim about some points of the formula. A list
for the formula fits them too, at no more cost once the variables that the points leave out are set to false.
So the bound carries over. The claim adds `formula`, `dont_care` and `list`, and the evidence `refutation`.
"""

import numpy as np

from dlsym.core.certificate import Document
from dlsym.core.circuit import excerpt
from dlsym.core.column import MISSING, Kind
from dlsym.core.decision_list import Measure, width_text
from dlsym.core.documents import entry, member, natural, optional_natural
from dlsym.core.formula import Partial, atoms_of, boolean, read_formula
from dlsym.core.points import values_at
from dlsym.core.records import read_list, read_sample
from dlsym.core.sample import Sample
from dlsym.kernel.claims.shortest import replay
from dlsym.kernel.query import check_equal
from dlsym.kernel.refusal import require


def check(claim: Document, evidence: Document) -> str:
    replay(entry(claim, "points"), entry(evidence, "points"))
    return carry_over(claim, evidence)


def carry_over(claim: Document, evidence: Document) -> str:
    """The rest of `check`, for when the claim about the points has been checked."""
    target = Partial(read_formula(entry(claim, "formula")), read_formula(entry(claim, "dont_care")))
    on_points, stuck = claim["points"], evidence["points"]["stuck"]
    _check_points(target, read_sample(on_points["sample"]))
    width, measure = optional_natural(on_points, "width"), member(on_points, "measure", Measure)
    bound = natural(on_points, "lower_bound")
    subject = f"`{excerpt(target.formula)}`"
    if (dont_care := excerpt(target.dont_care)) != "0":
        subject += f" outside the don't-cares `{dont_care}`"
    lists = f"list of {width_text(width)}"
    if stuck is not None and stuck["width"] == width:
        return f"no {lists} equals {subject}"
    words = f"every {lists} that equals {subject} has at least {measure.amount(bound)}"
    if entry(claim, "list") is not None:
        given = boolean(read_list(claim["list"]))
        require(width is None or given.width <= width, "the list is too wide")
        require(set(given.atoms) <= set(atoms_of(target)), "the list has a variable that the formula lacks")
        check_equal(target, given, entry(evidence, "refutation"))
        if (cost := given.cost(measure)) == bound:
            words = f"with {measure.amount(cost)}, the given list is a shortest {lists} that equals {subject}"
        else:
            words += f", and the given one has {measure.amount(cost)}"
    return words + ("" if stuck is None else f"; no list of width at most {stuck['width']} equals it")


def _check_points(target: Partial, sample: Sample) -> None:
    require(all(isinstance(atom, str) for atom in atoms_of(target)), "the formula has tests on columns")
    plain = all(column.kind is Kind.BOOLEAN and MISSING not in column.codes for column in sample.columns)
    require(plain and sample.classes == (0, 1), "the points are not Boolean")
    names = [column.name for column in sample.columns]
    points = np.array([column.codes for column in sample.columns], bool).reshape(len(names), len(sample)).T
    require(not values_at(target.dont_care, names, points).any(), "a point is among the don't-cares")
    require((values_at(target.formula, names, points) == sample.labels).all(), "a point has the wrong label")
