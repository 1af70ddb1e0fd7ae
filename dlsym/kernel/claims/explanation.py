"""The claim that some columns of a row force a list's label, that a change flips it, and that less will not.

The claim holds `list`, `row`, `gaps` and `closed` (see `Neighbourhood`), the columns of the `reason`, the
`change`, and lower bounds on the size of any other: `reason_bound` and `change_bound`. The evidence is three
refutations, and the `rivals`: changes that flip the label, and that every reason must therefore meet.
"""

from dlsym.core.certificate import Document
from dlsym.core.circuit import excerpt
from dlsym.core.deadline import Deadline
from dlsym.core.documents import Malformed, entry, natural, typed
from dlsym.core.records import read_list
from dlsym.core.text import counted, label_text, name_text
from dlsym.kernel.changes import Neighbourhood, meeting_in_fewer
from dlsym.kernel.lrat import check_refutation
from dlsym.kernel.refusal import require
from dlsym.kernel.rows import row_text


def check(claim: Document, evidence: Document, deadline: Deadline | None = None) -> str:
    decision_list = read_list(entry(claim, "list"))
    around = Neighbourhood(decision_list, entry(claim, "row"), _names(claim, "gaps"), _names(claim, "closed"))
    reason, bound = _names(claim, "reason"), natural(claim, "reason_bound")
    require(set(reason) <= around.tests.keys(), "the reason has a column that no rule tests")
    check_refutation(around.flipping_without(reason), entry(evidence, "forces"), deadline)
    words = f"on the given row, `{excerpt(decision_list)}` gives {label_text(around.label)}"
    if not reason:
        require(entry(claim, "change") is None, "the claim has a change, though nothing flips the label")
        require(bound == natural(claim, "change_bound") == 0, "the claim has a bound, though nothing counts")
        return f"{words}, as it does on every row{_scope(around)}"

    rivals = typed(evidence, "rivals", list)
    if not all(isinstance(rival, dict) for rival in rivals):
        raise Malformed("a rival is not a change")
    require(all(map(around.flips, rivals)), "a rival does not flip the label")
    require(bound <= len(reason), "the reason is smaller than its lower bound")
    check_refutation(meeting_in_fewer(rivals, bound), entry(evidence, "reason_bound"), deadline)
    kept = {name: around.row[name] for name in reason}
    words += f"; that is forced by {excerpt(row_text(kept))}, and by no fewer than {counted(bound, 'value')}"

    change, bound = typed(claim, "change", dict), natural(claim, "change_bound")
    require(around.flips(change), "the change does not flip the label")
    require(bound <= len(change), "the change is smaller than its lower bound")
    check_refutation(around.flipping_in_fewer(bound), entry(evidence, "change_bound"), deadline)
    flipped = label_text(decision_list.outputs[around.fired_after(change)])
    words += f"; with {excerpt(row_text(change))} it gives {flipped}"
    return (
        f"{words}, and any other label takes a change to at least {counted(bound, 'value')}{_scope(around)}"
    )


def _names(claim: Document, key: str) -> list[str]:
    names = typed(claim, key, list)
    if not all(isinstance(name, str) for name in names) or len(set(names)) < len(names):
        raise Malformed(f"the field '{key}' is not a list of distinct names")
    return names


def _scope(around: Neighbourhood) -> str:
    gaps, closed = (excerpt(", ".join(map(name_text, sorted(s)))) for s in (around.gaps, around.closed))
    limits = [f"no gaps outside {gaps}" if gaps else "no gaps"] * (around.gaps != around.tests.keys())
    limits += [f"only the list's own categories in {closed}"] * bool(closed)
    return f"; this is among rows with {' and '.join(limits)}" if limits else ""
