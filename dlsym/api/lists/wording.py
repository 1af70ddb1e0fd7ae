"""What we say around a list: what was proved, what "shortest" ranged over, and what to try next."""

from collections.abc import Iterator
from decimal import ROUND_FLOOR, Context
from itertools import repeat

import numpy as np

from dlsym.api.lists.answer import Report
from dlsym.api.lists.fit import Conflicts, Tally
from dlsym.core.data.column import MISSING, Kind
from dlsym.core.data.sample import Sample
from dlsym.core.formulas.decision_list import DecisionList, Measure, width_text
from dlsym.core.text import counted, label_text, name_text, number_text, value_text
from dlsym.formats.cells.words import folded
from dlsym.formats.render.probabilities import probability_text
from dlsym.formats.samples.reading import Reading
from dlsym.formats.samples.row_names import names_the_rows
from dlsym.formats.saved.models import Model
from dlsym.formats.tables.table import Table, listed, row_places
from dlsym.kernel.tolerant.claim import TolerantLedger
from dlsym.kernel.tolerant.objective import Minimisation
from dlsym.search.instance import Instance, Outcome, Status

LONG_LIST = 12
SHOWN_CONFLICTS = 3
SHOWN_ROWS = 20
SHOWN_COLUMNS = 8
SHOWN_CLASSES = 3


def _exact_headline(outcome: Outcome, measure: Measure) -> str:
    width = width_text(outcome.width)
    if outcome.status is Status.INFEASIBLE:
        return f"Infeasible: no list of {width} fits."
    bound = f"Every list of {width} that fits has at least {measure.amount(int(outcome.lower_bound))}."
    if outcome.cost is None:
        return f"Unknown: the search ended before it found a list. {bound}"
    if outcome.status is Status.OPTIMAL:
        return f"Optimal: {measure.amount(int(outcome.cost))}. No list of {width} that fits is shorter."
    return f"Feasible: {measure.amount(int(outcome.cost))}, and perhaps not the shortest. {bound}"


def _tolerant_headline(outcome: Outcome, problem: Minimisation, errors: int) -> str:
    assert outcome.decision_list is not None
    found = f"{counted(len(outcome.decision_list), 'rule')} and {counted(errors, 'error')}"
    found += f"; {problem.name(digits=6)} = {outcome.cost:.6g}"
    if outcome.status is Status.OPTIMAL:
        return f"Optimal: {found}."
    bound = Context(prec=6, rounding=ROUND_FLOOR).create_decimal(str(outcome.lower_bound))
    return f"Feasible: {found}. No list goes below {bound}."


def formula_report(outcome: Outcome, measure: Measure) -> Report:
    remarks = (
        f"Checked: {outcome.statement}.",
        *_stuck(outcome, outcome.ledger.sample, None),
        *_memory(outcome),
    )
    return Report(_exact_headline(outcome, measure), (), remarks)


def table_report(
    outcome: Outcome, instance: Instance, reading: Reading, conflicts: Conflicts, tally: Tally
) -> Report:
    if isinstance(outcome.ledger, TolerantLedger):
        headline = _tolerant_headline(outcome, outcome.ledger.problem, sum(tally.wrong))
        advice = _tolerant_advice(outcome, outcome.ledger.problem)
    else:
        headline, advice = _exact_headline(outcome, instance.measure), _exact_advice(outcome.decision_list)
    comments = tuple(
        counted(rows, "row") + (f", {wrong:,} wrong" if wrong else "") + chances
        for rows, wrong, chances in zip(*tally, _chances(outcome.decision_list), strict=False)
    )
    remarks = (
        f"Checked: {outcome.statement}.",
        *table_remarks(instance, reading, conflicts),
        *_stuck(outcome, reading.sample, reading.table),
        *_recited(outcome.decision_list, reading),
        *_memory(outcome),
        *advice,
    )
    return Report(headline, comments, remarks)


def table_remarks(instance: Instance, reading: Reading, conflicts: Conflicts) -> Iterator[str]:
    """How the table was read, whatever is sought for it."""
    yield from _scope(instance, reading)
    yield from _slips(reading.sample)
    yield from _conflicts(conflicts, instance, reading)


def _memory(outcome: Outcome) -> Iterator[str]:
    if outcome.out_of_memory and outcome.status is not Status.OPTIMAL:
        yield "The memory ran out, which cut the search short. With more of it the result may be better."


def _exact_advice(found: DecisionList | None) -> Iterator[str]:
    if found is not None and len(found) >= LONG_LIST:
        yield (
            "A list this long may be fitting noise. For a shorter one that makes a few errors, "
            "try --penalty 0.01 or --max-rules 5."
        )


def _tolerant_advice(outcome: Outcome, problem: Minimisation) -> Iterator[str]:
    if outcome.decision_list is None or outcome.decision_list.rules or problem.max_rules == 0:
        return
    if outcome.status is not Status.OPTIMAL:
        yield "No rule that pays for itself was found in the time; raise --time-limit."
    elif outcome.cost == 0:
        yield "No rule is needed: the default is right on every row."
    elif problem.penalty:
        yield (
            f"No rule pays for itself: the default's {problem.loss.name(weighted=False)} is "
            f"{outcome.cost:.4g}, and no rules lower that by more than they cost at a penalty of "
            f"{float(problem.penalty):g}. Try a smaller --penalty or a larger --width."
        )
    else:
        yield "No list within these limits does better than the default. Raise --max-rules or --width."


def _chances(found: DecisionList | None) -> Iterator[str]:
    """For each rule and the default: the second of two classes, or else the likeliest few."""
    if not isinstance(found, Model) or found.probabilities is None:
        yield from repeat("")
        return
    classes, rows = found.probabilities
    for row in rows:
        likeliest = sorted(np.flatnonzero(row), key=lambda c: -row[c])[:SHOWN_CLASSES]
        shown = [1] if len(classes) == 2 else likeliest
        yield "; " + ", ".join(f"P({label_text(classes[c])}) = {probability_text(row[c])}" for c in shown)


def _scope(instance: Instance, reading: Reading) -> Iterator[str]:
    columns = reading.sample.columns
    thresholds = "every threshold" if instance.bins is None else f"the edges of {instance.bins} bins"
    tests = {Kind.BOOLEAN: "yes or no", Kind.TEXT: "= and !=", Kind.NUMBER: f"<= and > at {thresholds}"}
    names = {test: [c.name for c in columns if c.kind is kind] for kind, test in tests.items()}
    names["missing or not"] = [c.name for c in columns if (c.codes == MISSING).any()]
    scope = "; ".join(f"{test} on {listed(on, SHOWN_COLUMNS)}" for test, on in names.items() if on)
    if instance.tolerance and (declared := instance.tolerance.constraints.tests) is not None:
        scope = f"the {len(declared):,} declared"
    yield f"Label: {name_text(reading.sample.label_name)}. Tests: {scope}."
    if reading.row_names:
        yield f"Left out, as it names or numbers the rows: {listed(reading.row_names)}. --keep undoes that."
    yield from reading.table.notes


def _slips(sample: Sample) -> Iterator[str]:
    """What is allowed in a table, but more often a mistake. Single letters often do differ by their case."""
    if len(sample.classes) == 1:
        yield f"{name_text(sample.label_name)} is the same in every row; --label names another column."
    words = {column.name: column.levels.tolist() for column in sample.columns if column.kind is Kind.TEXT}
    words[sample.label_name] = [label for label in sample.classes if isinstance(label, str)]
    for name, texts in words.items():
        first: dict[str, str] = {}
        for text in texts:
            if len(text) > 1 and (other := first.setdefault(folded(text), text)) != text:
                yield f"In {name_text(name)}, {other!a} and {text!a} count as different; is one a slip?"
                break


def _conflicts(conflicts: Conflicts, instance: Instance, reading: Reading) -> Iterator[str]:
    if groups := conflicts.groups:
        shown = [row_places(rows, reading.table.lines, at_most=6) for rows in groups[:SHOWN_CONFLICTS]]
        rest = f"; and {counted(len(groups) - len(shown), 'more group')}" if len(groups) > len(shown) else ""
        errors = counted(conflicts.unavoidable, "error") + (" is" if conflicts.unavoidable == 1 else " are")
        alike = "equal values" if instance.bins is None else "values in equal bins"
        if instance.tolerance and instance.tolerance.constraints.tests is not None:
            alike = "the same result on every test"
        yield f"{errors} unavoidable, as rows with {alike} differ in label: {'; '.join(shown)}{rest}."


def _stuck(outcome: Outcome, sample: Sample, table: Table | None) -> Iterator[str]:
    """The rows of a formula's sample are points, and have no place in a table."""
    if not (rows := outcome.stuck):
        return
    which = row_places(rows, table.lines) if table else f"a set of {counted(len(rows), 'input')}"
    reason = (
        f"every term of {width_text(outcome.stuck_width)} that covers one of {which} "
        "covers two that differ in label"
    )
    if outcome.status is not Status.INFEASIBLE:
        yield f"The width was raised, because {reason}."
        return
    yield f"Stuck: {reason}. So no rule can be the first to decide one of them. Try a larger --width."
    shown = sample.take(np.array(rows[:SHOWN_ROWS]))
    cells = {column.name: column.values() for column in shown.columns}
    varying = [name for name, values in cells.items() if len(set(values)) > 1]
    for i, label in enumerate(shown.labels):
        values = [f"{name_text(name)} = {_cell(cells[name][i])}" for name in varying[:SHOWN_COLUMNS]]
        if len(varying) > SHOWN_COLUMNS:
            values.append("...")
        place = row_places([rows[i]], table.lines) if table else "input"
        yield f"{place}: {', '.join(values)} -> {label_text(sample.classes[label])}"
    if len(rows) > SHOWN_ROWS:
        yield f"The certificate has the other {len(rows) - SHOWN_ROWS:,}."


def _cell(value: bool | str | float | None) -> str:
    return "?" if value is None else value_text(value) if isinstance(value, str) else number_text(value)


def _recited(found: DecisionList | None, reading: Reading) -> Iterator[str]:
    """A table may be too small, or lack the names, for such a column to be left out unasked."""
    tested = set() if found is None else {literal.column for rule in found.rules for literal in rule.term}
    for column in reading.sample.columns:
        if column.name in tested and names_the_rows(column, enough_rows=4):
            yield f"{name_text(column.name)} may only name or number the rows; --ignore leaves it out."
