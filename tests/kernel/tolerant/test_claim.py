from dataclasses import replace
from fractions import Fraction
from functools import cache

import numpy as np
import pytest

from dlsym import kernel
from dlsym.core.data.bitsets import pack
from dlsym.core.deadline import Deadline
from dlsym.core.documents.fields import Malformed, packed, unpacked
from dlsym.core.documents.records import list_record
from dlsym.core.errors import LimitError, Undecided
from dlsym.core.formulas.decision_list import DecisionList
from dlsym.kernel import Refusal
from dlsym.kernel.tolerant.terms import weigh
from tests.kernel.tolerant.rejection import rejects
from tests.search.tolerant.oracle import ledger_for, noisy_sample, solve

SAMPLE = noisy_sample(7, 90, 6, noise=0.4)
COLUMNS = {"sets": "<u8", "bounds": "<i8", "rules": "<i4", "counts": "<i4", "terms": "<i4", "targets": "<i4"}


@cache
def certificate(limited=False):
    return solve(SAMPLE, 0, max_rules=3).certificate if limited else solve(SAMPLE, 0.02).certificate


def claiming(given=None, **changes):
    given = given or certificate()
    return replace(given, claim={**given.claim, **changes})


def mutated(limited=False, **changes):
    """Each change is a function of a column of the invariant."""
    proof = dict(certificate(limited).evidence["invariant"])
    for key, change in changes.items():
        proof[key] = packed(change(unpacked(proof, key, COLUMNS[key]).copy()), COLUMNS[key])
    return replace(certificate(limited), evidence={"invariant": proof})


def put(index, value):
    def change(column):
        column[index] = value
        return column

    return change


def written(text):
    return list_record(DecisionList.parse(text))


def test_the_statement_says_what_was_checked():
    assert kernel.check(certificate()).endswith("and no list of width at most 2 has less")
    assert "no list of width at most 2 and at most 3 rules" in kernel.check(certificate(limited=True))
    unproved = replace(claiming(bound=9), evidence={"invariant": None})
    assert "every list of width at most 2 has at least" in kernel.check(unproved)


REFUSALS = {
    "weights do not match the rows": lambda: claiming(weights=[1, 2]),
    "a weight is negative": lambda: claiming(weights=[-1] + [1] * 89),
    "the rows weigh nothing": lambda: claiming(weights=[0] * 90),
    "could overflow": lambda: claiming(weights=[2**62] * 90),
    "is not a test on the sample's columns": lambda: claiming(list=written("if z then 1 else 0")),
    "wider than the claim allows": lambda: claiming(width=1),
    "too many rules": lambda: claiming(max_rules=1),
    "worse than a bare default": lambda: claiming(list=written("if x0 & x1 then 0 else 1")),
    "objective is not the one claimed": lambda: claiming(regret=certificate().claim["regret"] - 1),
    "lower bound is not the one proved": lambda: replace(certificate(), evidence={"invariant": None}),
    "about fewer rules than the claim": lambda: claiming(certificate(limited=True), max_rules=4),
    "about fewer rules": lambda: claiming(certificate(limited=True), max_rules=None),
    "a bare default beats": lambda: mutated(sets=put(0, 0)),
    "too few rules": lambda: mutated(limited=True, rules=put(slice(1, None), 1)),
    "bound is too weak": lambda: mutated(bounds=put(slice(1, None), 0)),
    "neither closed nor linked": lambda: mutated(
        counts=lambda c: c * 0, terms=lambda t: t[:0], targets=lambda t: t[:0]
    ),
}

MALFORMED = {
    "bins is 0": lambda: claiming(bins=0),
    "penalty is not": lambda: claiming(penalty=[-1, 50]),
    "over a positive one": lambda: claiming(penalty=[1, 0]),
    "has no state": lambda: mutated(bounds=lambda b: b[:0]),
    "differ in length": lambda: mutated(sets=lambda s: s[:-1]),
    "positive number of rules": lambda: mutated(limited=True, rules=put(-1, 0)),
    "not as many as it says": lambda: mutated(counts=put(0, 2**31 - 1)),
    "a term or a state": lambda: mutated(terms=put(0, -1)),
    "does not exist": lambda: mutated(targets=put(0, 2**30)),
    "not between 0 and": lambda: mutated(bounds=put(-1, 2**62)),
    "base64": lambda: replace(certificate(), evidence={"invariant": {"sets": "?"}}),
}


test_refusal, test_malformed = rejects(REFUSALS, Refusal), rejects(MALFORMED, Malformed)


@pytest.mark.parametrize("limited", [False, True])
def test_no_mutation_proves_more_than_the_optimum(limited):
    random = np.random.default_rng(0)
    claim = certificate(limited).claim
    ledger = ledger_for(SAMPLE, Fraction(*claim["penalty"]), 2, claim["max_rules"])

    def raised(bounds):
        bounds += random.random(len(bounds)) < random.random()
        return put(0, claim["bound"] + 1)(bounds)

    for _ in range(100):
        with pytest.raises(Refusal):
            ledger.admit_invariant(mutated(limited, bounds=raised).evidence["invariant"], Deadline())


def test_a_proof_does_not_carry_over_to_a_lower_penalty_or_a_greater_width():
    proof = certificate().evidence["invariant"]
    for penalty, width in [(Fraction(1, 450), 2), (Fraction(1, 50), 3)]:
        with pytest.raises(Refusal):
            ledger_for(SAMPLE, penalty, width, None).admit_invariant(proof, Deadline())


def test_checking_stops_at_the_deadline():
    ledger, deadline = ledger_for(SAMPLE, Fraction(1, 50), 2, None), Deadline()
    deadline.interrupt()
    with pytest.raises(Undecided):
        ledger.admit_invariant(certificate().evidence["invariant"], deadline)


def test_too_many_terms_are_refused_quickly():
    ledger = ledger_for(noisy_sample(0, 100, 800), Fraction(0), 2, None)
    with pytest.raises(LimitError, match="too many to enumerate"):
        _ = ledger.terms


def test_weighing_is_exact():
    random = np.random.default_rng(0)
    members, weights = random.random((20, 150)) < 0.5, 6 * random.integers(2**40, size=150)
    assert weigh(pack(members), weights).tolist() == (members @ weights).tolist()


def test_a_sample_with_nothing_at_stake_has_no_positive_bound():
    ledger = ledger_for(SAMPLE.take(np.arange(1)), Fraction(0), 2, None)
    ledger_of_ties = ledger_for(
        replace(SAMPLE.take(np.zeros(2, int)), labels=np.arange(2)),
        Fraction(0),
        2,
        None,
    )
    columns = {"sets": [2**64 - 1], "bounds": [1], "counts": [0], "terms": [], "targets": []}
    proof = {key: packed(np.array(values, COLUMNS[key]), COLUMNS[key]) for key, values in columns.items()}
    for plain in ledger, ledger_of_ties:
        with pytest.raises(Refusal, match="bare default"):
            plain.admit_invariant(proof | {"rules": None}, Deadline())
