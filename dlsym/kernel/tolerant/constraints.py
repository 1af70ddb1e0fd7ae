"""Constraints narrow the lists over which a claim ranges.

Declared tests. A rule uses only these tests and their opposites.

Bans. No rule has a literal that a ban matches.

Monotone columns, for two classes. A literal on such a column is more often true as the second class gets
likelier, or less often. A rule with one of the first sort gives the second class, or with probabilities gives
it no less than any later rule does. Likewise for the other sort, and no rule has both. Moving such a column
in its direction then never makes the second class less likely.

Support. Each rule, and the default too, decides at least so many rows that weigh anything.

First rules. The list starts with these. They may be of any width and use undeclared tests. With
probabilities only their terms are fixed, but their labels must still be classes that suit their senses.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import IntFlag, StrEnum
from functools import cached_property, reduce
from operator import and_
from typing import Any, NamedTuple, Self

import numpy as np

from dlsym.core.data.column import MISSING, Column, Kind
from dlsym.core.data.sample import Sample
from dlsym.core.documents.certificate import Document
from dlsym.core.documents.fields import Malformed, entry, member, natural, typed
from dlsym.core.documents.records import list_record, literal_record, read_list, read_literal
from dlsym.core.formulas.decision_list import DecisionList, Rule
from dlsym.core.formulas.literal import Literal, Relation, Term, Test, term_text
from dlsym.core.relations import grid
from dlsym.core.text import counted, label_text, name_text, value_text
from dlsym.kernel.lists.vocabulary import check_terms
from dlsym.kernel.refusal import require
from dlsym.kernel.tolerant.losses import Brier, Loss


class Sense(IntFlag):
    """The ways in which a rule may move the chance of the second class. Bit c also stands for class c."""

    NEITHER, LOWERS, RAISES, EITHER = range(4)


class Sign(StrEnum):
    """The form of a literal."""

    YES = "yes"
    NO = "no"
    EQUALS = "="
    DIFFERS = "!="
    AT_MOST = "<="
    ABOVE = ">"
    MISSING = "is missing"
    PRESENT = "is not missing"

    @classmethod
    def of(cls, literal: Literal) -> "Sign":
        relation = None if isinstance(literal.atom, str) else literal.atom.relation
        return _SIGNS[relation][not literal.positive]


_SIGNS = {
    None: (Sign.YES, Sign.NO),
    Relation.EQUALS: (Sign.EQUALS, Sign.DIFFERS),
    Relation.AT_MOST: (Sign.AT_MOST, Sign.ABOVE),
    Relation.ABOVE: (Sign.ABOVE, Sign.AT_MOST),
    Relation.MISSING: (Sign.MISSING, Sign.PRESENT),
}
_SLOPES = {Sign.YES: 1, Sign.ABOVE: 1, Sign.NO: -1, Sign.AT_MOST: -1}


class Ban(NamedTuple):
    """It matches the literals with this sign: on any column and any category, unless it names one."""

    sign: Sign
    column: str | None = None
    category: str | None = None

    def __str__(self) -> str:
        if self.column is not None and self.sign in (Sign.YES, Sign.NO):
            return str(Literal(self.column, self.sign is Sign.YES))
        category = "" if self.category is None else f" {value_text(self.category)}"
        return f"{self.sign}" if self.column is None else f"{name_text(self.column)} {self.sign}{category}"


def contrary(literal: Literal) -> Literal:
    """The other side of a test. A missing number fails both sides of a threshold."""
    if isinstance(atom := literal.atom, Test) and grid.is_threshold(atom):
        return Literal(grid.opposite(atom), literal.positive)
    return ~literal


@dataclass(frozen=True)
class Constraints:
    """`monotone` gives 1 for a column with which the second class gets likelier, and -1 for the reverse."""

    tests: tuple[Literal, ...] | None = None
    bans: tuple[Ban, ...] = ()
    monotone: Mapping[str, int] = field(default_factory=dict)
    min_support: int = 0
    first: tuple[Rule, ...] = ()

    def __bool__(self) -> bool:
        return self != Constraints()

    @cached_property
    def declared(self) -> dict[Literal, None]:
        """The tests and their opposites, in order."""
        return dict.fromkeys(each for test in self.tests or () for each in (test, contrary(test)))

    def sense(self, literal: Literal, *, fixed: bool = False) -> Sense:
        """NEITHER for a literal that no rule may have. A `fixed` rule is one of the first rules."""
        sign, column = Sign.of(literal), literal.column
        category = None if isinstance(literal.atom, str) else literal.atom.value
        banned = any(
            ban in ((sign, None, None), (sign, column, None), (sign, column, category)) for ban in self.bans
        )
        if banned or not (fixed or self.tests is None or literal in self.declared):
            return Sense.NEITHER
        slope = self.monotone.get(column, 0) * _SLOPES.get(sign, 0)
        return Sense.RAISES if slope > 0 else Sense.LOWERS if slope < 0 else Sense.EITHER

    def senses(self, terms: list[Term]) -> list[Sense]:
        """For the terms of a whole list."""
        return [
            reduce(and_, (self.sense(literal, fixed=i < len(self.first)) for literal in term), Sense.EITHER)
            for i, term in enumerate(terms)
        ]

    def check_against(self, sample: Sample) -> None:
        check_terms([(test,) for test in self.tests or ()], sample.columns, binned=False, width=None)
        check_terms([rule.term for rule in self.first], sample.columns, binned=False, width=None)
        ordered = {column.name for column in sample.columns if column.kind is not Kind.TEXT}
        require(self.monotone.keys() <= ordered, "a monotone column is not one of numbers or of yes and no")
        require(not self.monotone or len(sample.classes) == 2, "monotone columns need two classes")

    def check_rules(self, candidate: DecisionList, loss: Loss) -> None:
        """All but the support, which depends on the rows."""
        start, terms = candidate.rules[: len(self.first)], [rule.term for rule in candidate.rules]
        if loss.probabilistic:
            starts = terms[: len(self.first)] == [rule.term for rule in self.first]
        else:
            starts = start == self.first
        require(starts, "the list does not start with the first rules")
        require(all(label in loss.classes for _, label in self.first), "a first rule's label is not a class")
        for i, sense in enumerate(self.senses(terms)):
            term = term_text(terms[i])
            require(sense, f"`{term}` has a test that is not allowed, or tests in opposite directions")
            if sense is Sense.EITHER:
                continue
            due = loss.classes[sense is Sense.RAISES]
            if isinstance(loss, Brier):
                own, *later = (loss.odds(output)[1] for output in candidate.outputs[i:])
                in_order = own >= max(later) if sense is Sense.RAISES else own <= min(later)
                in_order &= i >= len(self.first) or self.first[i].label == due
            else:
                in_order = candidate.outputs[i] == due
            require(in_order, f"the rule for `{term}` goes against a monotone column")

    def coarsened(self, sample: Sample) -> Sample:
        """With the values merged that no declared test tells apart. A number's levels are the thresholds."""
        values: dict[str, set[Any]] = {}
        for test in self.tests or ():
            values.setdefault(test.column, set()).add(None if isinstance(test.atom, str) else test.atom.value)
        kept = (
            _merged(column, values[column.name] - {None})
            for column in sample.columns
            if column.name in values
        )
        return replace(sample, columns=tuple(kept))

    def clauses(self, sample: Sample) -> Iterator[str]:
        """Each goes on from "a list that"."""
        if self.first:
            rules = (f"if {term_text(term)} then {label_text(label)}" for term, label in self.first)
            yield f"starts with the fixed rules `{' el'.join(rules)}`, which may be of any width and tests"
        if self.tests is not None:
            yield f"uses only the tests {_quoted(self.tests)} and their opposites"
        if self.bans:
            yield f"has no test of the form {_quoted(self.bans)}"
        if self.monotone:
            ways = (f"{'up' if way > 0 else 'down'} with {name_text(c)}" for c, way in self.monotone.items())
            yield f"has rules that move the class {label_text(sample.classes[1])} only {', '.join(ways)}"
        if self.min_support:
            yield f"decides at least {counted(self.min_support, 'row')} by each rule and by the default"

    def record(self) -> Document | None:
        record = {
            "tests": None if self.tests is None else list(map(literal_record, self.tests)),
            "bans": [ban._asdict() for ban in self.bans],
            "monotone": dict(self.monotone),
            "min_support": self.min_support,
            "first": list_record(DecisionList(self.first, 0))["rules"],
        }
        return record if self else None

    @classmethod
    def read(cls, record: Any) -> Self:
        if record is None:
            return cls()
        monotone = typed(record, "monotone", dict)
        if any(typed(monotone, name, int) not in (1, -1) for name in monotone):
            raise Malformed("the direction of a monotone column is not 1 or -1")
        tests = None if entry(record, "tests") is None else typed(record, "tests", list)
        return cls(
            tests=None if tests is None else tuple(map(read_literal, tests)),
            bans=tuple(map(_read_ban, typed(record, "bans", list))),
            monotone=monotone,
            min_support=natural(record, "min_support"),
            first=read_list({"rules": entry(record, "first"), "default": 0}).rules,
        )


def _read_ban(record: Any) -> Ban:
    sign = member(record, "sign", Sign)
    column, category = (
        None if entry(record, key) is None else typed(record, key, str) for key in Ban._fields[1:]
    )
    if category is not None and (column is None or sign not in (Sign.EQUALS, Sign.DIFFERS)):
        raise Malformed("a ban names a category but no column, or has a sign that takes none")
    return Ban(sign, column, category)


def _merged(column: Column, values: set[Any]) -> Column:
    levels, merged = column.levels, np.arange(len(column.levels))
    if column.kind is Kind.NUMBER:
        levels = np.array([*sorted(values), np.inf])
        merged = np.searchsorted(levels, column.levels)
    elif column.kind is Kind.TEXT:
        unnamed = np.flatnonzero([level not in values for level in levels])
        merged[unnamed] = unnamed[:1]
    codes = np.append(merged, MISSING).astype(np.int32)[column.codes]
    return Column(column.name, column.kind, levels, codes, column.scale)


def _quoted(things: tuple[object, ...]) -> str:
    return ", ".join(f"`{thing}`" for thing in things) or "(none)"
