"""Proof steps written by hand. The groups of x1 ⊕ x2 are 00, 01, 10 and 11, with labels 0, 1, 1, 0."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dlsym.core.documents.fields import Malformed, packed
from dlsym.core.errors import LimitError
from dlsym.core.formulas.decision_list import DecisionList, Measure
from dlsym.kernel import Refusal
from dlsym.kernel.lists import landmarks
from dlsym.kernel.lists.groups import grouped
from dlsym.kernel.lists.landmarks import BOUND
from dlsym.kernel.lists.rules import enumerate_rules
from dlsym.kernel.lists.tree import LandmarkProof
from tests.search.oracle import least_cost, measures, samples, truth_table, widths


def rules_of(sample, width=None, measure=Measure.RULES, **limit):
    def none(good, _, start):
        return np.full(len(good) - start, -1)

    return enumerate_rules(grouped(sample)[0], width, measure, none, **limit)


XOR = rules_of(truth_table(2, lambda x: x[0] ^ x[1]))


def rule(text, rules=XOR):
    [wanted] = DecisionList.parse(f"if {text} else 0").rules
    spelled = map(rules.spell, range(len(rules.cost)))
    return next(
        i for i, (term, label) in enumerate(spelled) if (set(term), label) == (set(wanted[0]), wanted[1])
    )


def bound(weights, price=1, node=0):
    """`weights` maps each landmark's rows, as a bitset, to its weight."""
    return node, BOUND, price, weights


def branch(taken, node=0):
    return node, taken, 0, {}


def piece(*steps):
    nodes, rules, prices, weights = zip(*steps, strict=True)
    sets = [rows for step in weights for rows in step]
    return {
        "piece": 0,
        "node": 0,
        "nodes": list(nodes),
        "rules": list(rules),
        "prices": list(prices),
        "ends": np.cumsum([len(step) for step in weights]),
        "sets": packed(np.array(sets, np.uint64), "<u8"),
        "landmarks": list(range(len(sets))),
        "weights": [weight for step in weights for weight in step.values()],
    }


def after(budget, *steps, rules=XOR):
    refutation = LandmarkProof(rules, budget)
    refutation.extend(piece(*steps))
    return {number: node for (origin, number), node in refutation.open.items() if origin}


SIDES = dict.fromkeys([0b0011, 0b0101, 0b1010, 0b1100], 1)
"""The four edges of the square. A rule that covers one corner is in two of their landmarks."""


def test_four_landmarks_refute_one_rule_but_not_two():
    assert not after(1, bound(SIDES, price=2))
    assert len(after(2, bound(SIDES, price=2))) == 1


def test_a_tight_bound_drops_exactly_the_rules_outside_its_landmarks():
    [node] = after(1, bound({0b1111: 1})).values()
    assert set(node.live) == {i for i in range(len(XOR.cost)) if len(XOR.spell(i).term) == 2}


def test_a_low_price_is_paid_for_by_the_overloaded_rules():
    assert after(2, bound(SIDES, price=1))


def test_a_proof_that_forgets_a_default():
    """Two rules for 1 are needed under the default 0, but that says nothing of the default 1."""
    with pytest.raises(Refusal, match="allow one label"):
        after(1, bound({0b0010: 1, 0b0100: 1}))


def test_a_branch_forbids_what_its_rule_dominates_and_spends_the_budget():
    taken, weaker = rule("~x1 & x2 then 1"), rule("x2 then 1")
    forbidding, taking = after(2, branch(taken)).values()
    assert not {taken, weaker} & set(forbidding.live)
    assert rule("x1 then 1") in forbidding.live
    assert (list(taking.taken), taking.budget, weaker in taking.live) == ([taken], 1, True)


def test_a_branch_spares_a_dominated_rule_that_is_cheaper():
    rules = rules_of(truth_table(2, lambda x: x[0] ^ x[1]), measure=Measure.SIZE)
    forbidding, _ = after(9, branch(rule("~x1 & x2 then 1", rules)), rules=rules).values()
    assert rule("x2 then 1", rules) in forbidding.live


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        ([bound({0b1001: 1})], "allow one label"),
        ([bound({0: 1})], "allow one label"),
        ([bound({1 << 40: 1})], "allow one label"),
        ([bound({0b0011: -1})], "negative"),
        ([bound({0b0011: 1}, price=-1)], "negative"),
        ([bound({0b0011: 2**62, 0b0101: 2**62})], "overflow"),
        ([bound({0b0011: 2**30, 0b0101: 2**30})], "overflow"),
        ([bound({0b0011: 1}, price=2**62)], "overflow"),
        ([branch(rule("~x1 & x2 then 1")), bound({0b0011: 1}, node=1)], "taken rule"),
        ([branch(0), branch(0)], "not live"),
        ([branch(0), branch(0, node=1)], "not live"),
        ([branch(len(XOR.cost))], "not live"),
        ([bound({}, node=1)], "not open"),
    ],
)
def test_false_steps(steps, reason):
    refutation = LandmarkProof(XOR, 2)
    with pytest.raises(Refusal, match=reason):
        refutation.extend(piece(*steps))
    assert (len(refutation.open), len(refutation.pieces)) == (1, 0)


def test_a_rule_beyond_the_budget_cannot_be_taken():
    with pytest.raises(Refusal, match="not live"):
        after(0, branch(0))


@pytest.mark.parametrize("weight", [2**24 - 1, 2**24 + 1, 2**31 - 1])
def test_loads_are_exact_however_large(weight):
    document = piece(bound({0b0011: weight - 1, 0b0111: 1}), bound({0b0011: 1}))
    checked = landmarks.Piece(XOR, LandmarkProof(XOR, 2).open[0, 0], document)
    heavy, _ = checked.each_load(list(landmarks.piece_steps(document, 3)))
    assert heavy[rule("~x1 & x2 then 1")] == weight


def test_row_sets_cut_short():
    rules = rules_of(truth_table(7, lambda x: x[0]), width=1)
    with pytest.raises(Malformed, match="cut short"):
        after(1, bound({1: 1}), rules=rules)


def test_limits(monkeypatch):
    with pytest.raises(LimitError, match="too many"):
        rules_of(truth_table(6, lambda x: sum(x) % 2), limit=1000)
    monkeypatch.setattr(landmarks, "MAX_CELLS", 100)
    with pytest.raises(LimitError, match="too large"):
        after(2, branch(0))


@given(samples(rows=8), widths, measures, st.integers(0, 2**32))
def test_no_steps_refute_a_budget_that_suffices(sample, width, measure, seed):
    least, random = least_cost(sample, width, measure), np.random.default_rng(seed)
    rules = rules_of(sample, width, measure)
    refutation = LandmarkProof(rules, least or 0)
    for _ in range(200 if least is not None else 0):
        name, node = list(refutation.open.items())[-1]
        if node.live.size and random.random() < 0.3:
            step = branch(int(random.choice(node.live)))
        else:
            sets = random.integers(2 ** len(rules.groups), size=random.integers(1, 4)).tolist()
            step = bound({rows: int(random.integers(1, 4)) for rows in sets}, price=int(random.integers(3)))
        try:
            refutation.extend({**piece(step), "piece": name[0], "node": name[1]})
        except Refusal:
            continue
        assert refutation.open
