"""`explain`: the rule that decides a row, the fewest values that force its label, and that flip it."""

import math
import textwrap
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any, Unpack

from dlsym import kernel
from dlsym.api.options import at_least, deadline_after
from dlsym.core.data.column import Column, Kind
from dlsym.core.data.times import Time, on_scale
from dlsym.core.deadline import DEFAULT_SECONDS, Deadline
from dlsym.core.errors import InputError, Undecided
from dlsym.core.formulas.literal import Relation, Test
from dlsym.core.text import Label, counted, label_text
from dlsym.formats.cells.words import folded
from dlsym.formats.render.html import list_html, report_html
from dlsym.formats.samples.prediction import TestedColumn, tested_columns, warn_of
from dlsym.formats.samples.reading import Names, chosen
from dlsym.formats.samples.schema import atoms_by_column
from dlsym.formats.saved.models import Model, load
from dlsym.formats.tables.reading import read_table
from dlsym.formats.tables.table import ReadOptions, Table, row_places
from dlsym.kernel.explanation.changes import Change, Neighbourhood
from dlsym.kernel.explanation.claim import names_text
from dlsym.kernel.formulas.rows import Cell, cell_text, holds, row_text
from dlsym.logic.explain.explanation import ExplanationProof, find
from dlsym.logic.explain.nearest import nearest
from dlsym.result import Result


@dataclass(frozen=True, eq=False, repr=False)
class Explanation(Result):
    """Rule number `fired`, from 0, gives `prediction` to the row, whose tested cells are `values`.

    Every row with the cells of `reason` gets that label too. With the cells of `change`, the row gets
    `changed_prediction` from rule `changed_fired`. It leaves the `fixed` columns alone. All three are None
    if no such change alters the label.
    No reason has fewer cells than `reason_bound`, and no change fewer than `change_bound`.
    A yes is 1, a no is 0, a gap is None, and a date or time is its text.
    """

    decision_list: Model
    row: int
    place: str
    values: Change
    fired: int
    reason: Change
    reason_bound: int
    change: Change | None
    change_bound: int
    changed_fired: int | None
    fixed: tuple[str, ...]

    @property
    def prediction(self) -> Label:
        return self.decision_list.outputs[self.fired]

    @property
    def changed_prediction(self) -> Label | None:
        return None if self.changed_fired is None else self.decision_list.outputs[self.changed_fired]

    @property
    def rule(self) -> str:
        return self.decision_list.lines()[self.fired]

    @property
    def smallest(self) -> bool:
        """Both the reason and the change meet their bounds. Only a lack of time leaves this false."""
        return (self.reason_bound, self.change_bound) == (len(self.reason), len(self.change or ()))

    def record(self) -> dict[str, object]:
        """The explanation as a JSON object."""
        return {key: getattr(self, key) for key in _FIELDS}

    def summary(self) -> str:
        """All but the kernel's wording."""
        return "\n  ".join([f"{self._headline()}: {self.rule}", *self._findings()])

    def __str__(self) -> str:
        checked = textwrap.wrap(
            f"Checked: {self.claim}.", 100, break_long_words=False, break_on_hyphens=False
        )
        return "\n".join([self.summary(), *checked])

    def _repr_html_(self) -> str:
        marks = {self.fired: "decides this row", self.changed_fired: "decides it after the change"}
        body = list_html(self.decision_list, [marks.get(i, "") for i in range(len(self.decision_list) + 1)])
        return report_html(self._headline(), body, [*self._findings(), f"Checked: {self.claim}."])

    def _headline(self) -> str:
        return f"{self.place} gets {label_text(self.prediction)} from {self._rule_name(self.fired)}"

    def _findings(self) -> list[str]:
        if not self.reason:
            return ["No value is needed to force that, and no change flips it."]
        forced = f"Forced by {_size(self.reason, self.reason_bound)}: {row_text(self.reason)}"
        held = f", with {names_text(self.fixed)} fixed" if self.fixed else ""
        if self.change is None or self.changed_fired is None:
            return [forced, f"No change flips it{held}."]
        changes = (
            f"{row_text({name: cell})} (was {cell_text(self.values[name])})"
            for name, cell in self.change.items()
        )
        flipped = label_text(self.decision_list.outputs[self.changed_fired])
        return [
            forced,
            f"Flipped by {_size(self.change, self.change_bound)}{held}: {', '.join(changes)}, "
            f"to {flipped} from {self._rule_name(self.changed_fired)}",
        ]

    def _rule_name(self, position: int) -> str:
        return "the default" if position == len(self.decision_list) else f"rule {position}"


_FIELDS = (
    *("row", "prediction", "fired", "rule", "values", "reason", "reason_bound", "change", "change_bound"),
    *("changed_prediction", "changed_fired", "fixed", "smallest", "checked", "claim"),
)


class Explanations(tuple[Explanation, ...]):
    """One for each row, in order."""

    def __repr__(self) -> str:
        return "\n".join(each.summary() for each in self)


def explain(
    model: Any,
    table: Any,
    row: int | None = None,
    *,
    fixed: Names | None = None,
    any_row: bool = False,
    time_limit: float | None = DEFAULT_SECONDS,
    **layout: Unpack[ReadOptions],
) -> Explanation | Explanations:
    """Explain the row at this position from 0, or else every row. `table` may be one row, as a mapping.

    Other rows count only if their categories and gaps are as in training, unless `any_row` is set.
    The change leaves the columns named in `fixed` alone.

    >>> why = explain("if a & b then yes elif c then yes else no", {"a": 1, "b": 1, "c": 1})
    >>> why.prediction, why.reason, len(why.change)
    ('yes', {'c': 1}, 2)
    """
    single = hasattr(table, "keys") and not hasattr(table, "columns")
    single = single and not any(_is_column(cell) for cell in dict(table).values())
    deadline = deadline_after(time_limit)
    loaded, read = (
        load(model),
        read_table([dict(table)] if single else table, deadline, empty_rows=True, **layout),
    )
    found = Explanations(explain_rows(loaded, read, row, fixed, any_row, deadline))
    return found[0] if single or row is not None else found


def explain_rows(
    model: Model, table: Table, row: int | None, fixed: Names | None, any_row: bool, deadline: Deadline
) -> Iterator[Explanation]:
    """Raise `Undecided` at the first row for which the time does not suffice."""
    if row is not None and at_least("row", row, 0) >= table.rows:
        raise InputError(f"there is no row {row}: the table has {counted(table.rows, 'row')}, counted from 0")
    rows = range(table.rows) if row is None else range(row, row + 1)
    tested = tested_columns(model, table)
    warn_of(tuple(doubt for each in tested for doubt in each.doubts))
    cells = {each.column.name: _cells(each, slice(rows.start, rows.stop)) for each in tested}
    held = _fixed_columns(model, table, fixed)
    explainer = _Explainer(model, [each.column for each in tested], held, any_row, deadline)
    for done, position in enumerate(rows):
        place = f"Row {position}" + (f" ({row_places([position], table.lines)})" if table.textual else "")
        try:
            found = explainer.explain({name: column[done] for name, column in cells.items()})
        except Undecided as cause:
            advice = "raise --time-limit" + (", or choose one with --row" if len(rows) > 1 else "")
            raise Undecided(f"at row {position}, {cause}; {advice}") from None
        yield replace(found, row=position, place=place)


def _fixed_columns(model: Model, table: Table, fixed: Names | None) -> tuple[str, ...]:
    """A name is the table's, the list's or one from training. A tested column gets the list's spelling."""
    table = model.schema.naming(table) if model.schema else table
    tested = {name: table.find(name) for name in model.features}
    seen = {folded(name) for name in table.names}
    absent = [name for name in (model.schema.header if model.schema else ()) if folded(name) not in seen]
    named = chosen(replace(table, names=(*table.names, *absent)), () if fixed is None else fixed)
    untested = named.difference(tested.values())
    return tuple(sorted(untested | {name for name, own in tested.items() if own in named}))


class _Explainer:
    """Rows with the same outcomes of all tests share a search, and equal rows share the check too."""

    def __init__(
        self, model: Model, columns: list[Column], fixed: tuple[str, ...], any_row: bool, deadline: Deadline
    ) -> None:
        self.model, self.fixed, self.deadline = model, fixed, deadline
        self.atoms = atoms = atoms_by_column(model)
        features = model.schema.features if model.schema else {}
        trained = {
            n: each.words for n, each in features.items() if each.kind is Kind.TEXT and not each.partial
        }
        self.categories = {c.name: c.levels.tolist() for c in columns if c.kind is Kind.TEXT} | trained
        self.named = {n: {a.value for a in atoms[n] if isinstance(a, Test)} - {None} for n in atoms}
        self.gaps = {
            name
            for name in atoms
            if any_row or Test(name, Relation.MISSING) in atoms[name] or (features and features[name].gaps)
        }
        self.closed = {
            name
            for name, named in self.named.items()
            if not any_row and trained.get(name) and named.issuperset(trained[name])
        }
        self._findings: dict[tuple[object, ...], ExplanationProof] = {}
        self._explained: dict[tuple[object, ...], Explanation] = {}

    def explain(self, row: Change) -> Explanation:
        self.deadline.poll()
        if (key := tuple(row.values())) not in self._explained:
            self._explained[key] = self._checked(row)
        return self._explained[key]

    def _checked(self, row: Change) -> Explanation:
        """The row itself always counts, whatever gap or new category it has."""
        blank = frozenset(name for name, cell in row.items() if cell is None)
        closed = {name for name in self.closed if name in blank or row[name] in self.named[name]}
        around = Neighbourhood(self.model, row, self.gaps | blank, closed)
        outcomes = (blank, *(holds(atom, row[name]) for name, atoms in self.atoms.items() for atom in atoms))
        if outcomes not in self._findings:
            self._findings[outcomes] = find(around, self.fixed, self.deadline)
        found = self._findings[outcomes]
        change = found.change and nearest(around, found.change, self.categories)
        certificate = replace(found, change=change).certificate(around)
        return Explanation(
            decision_list=self.model,
            row=0,
            place="",
            values=_shown(around.row),
            fired=around.fired,
            reason=_shown({name: row[name] for name in found.reason}),
            reason_bound=found.reason_bound,
            change=change and _shown(around.scaled(change)),
            change_bound=found.change_bound,
            changed_fired=around.fired_after(change) if change else None,
            fixed=self.fixed,
            certificate=certificate,
            claim=kernel.check(certificate, self.deadline),
        )


def _cells(tested: TestedColumn, rows: slice) -> list[Cell]:
    column = tested.column
    if tested.numbers is not None:
        return [None if math.isnan(x) else on_scale(x, column.scale) for x in tested.numbers[rows].tolist()]
    values = replace(column, codes=column.codes[rows]).values()
    return [int(value) if isinstance(value, bool) else value for value in values]


def _shown(cells: Change) -> Change:
    """A time as its text, which `predict` reads back."""
    return {name: repr(cell) if isinstance(cell, Time) else cell for name, cell in cells.items()}


def _is_column(cell: object) -> bool:
    return hasattr(cell, "__len__") and not isinstance(cell, str | bytes)


def _size(cells: Collection[str], bound: int) -> str:
    return counted(len(cells), "value") + ("" if bound == len(cells) else f" (perhaps as few as {bound} do)")
