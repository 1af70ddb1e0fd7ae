"""Branch and cut, depth first: bound a node, drop the rules it cannot afford, then take or forbid one."""

from typing import NamedTuple

import numpy as np
from numpy import float32

from dlsym.search.landmarks.compiled.archive import Archive, enter, find_held, has_lines, has_space
from dlsym.search.landmarks.compiled.dominance import dominates
from dlsym.search.landmarks.compiled.products import whole_strips
from dlsym.search.landmarks.compiled.proof_log import WORK, ProofLog, has_room, note_bound, note_branch
from dlsym.search.landmarks.compiled.relaxation import (
    Relaxation,
    compute_loads,
    improve,
    most_new_cuts,
    price_and_slack,
    without_met_cuts,
)
from dlsym.search.landmarks.compiled.separation import Problem, Subproblem, new_subproblem, propagate
from dlsym.search.runtime.jit import allocating, entry_point, in_place
from dlsym.search.simd.sets import Array, bit, clear, copy, overlap
from dlsym.search.simd.vectors import BLOCK, LANES

MOST_LANDMARKS = 8192

_NO_RULE = -1
_ROUNDS = 6
_LOOKAHEAD = 4.0  # Stop bounding when this many rounds like the last would not close the node.
_WORTH_DROPPING = 0.55  # A bound that keeps more of the rules is not worth checking,
_WORTH_REVISITING = 0.3  # and one that keeps fewer makes it cheap to bound again.


class SearchNode(NamedTuple):
    """`rules` are the `taken` ones and then the live ones.

    The relaxation starts from `x`, and from `cuts` with a `weight` each. These are landmarks, given by their
    rows, or in compiled code by their names in the archive.
    """

    number: int
    budget: int
    taken: int
    rules: Array
    x: Array
    cuts: Array
    weight: Array


class _Bound(NamedTuple):
    """What a relaxation with `size` cuts shows."""

    size: int
    price: int
    slack: int
    work: int


@entry_point
def visit(
    problem: Problem,
    archive: Archive,
    known: Array,
    start: SearchNode,
    log: ProofLog,
    quota: int,
    seed: int,
    narrow: int,
    at_root: bool,
) -> tuple[list[SearchNode], bool, float]:
    """Do about `quota` work. Return the nodes left open, or one that completes a list, and whether it does.

    The `known` landmarks get the first names. Nodes with fewer than `narrow` rules are left open. If
    `at_root`, only improve the relaxation, and also return an estimate of its bound. That has no entry point
    of its own, since each is compiled in full.
    """
    np.random.seed(seed)
    for i in range(len(known)):
        enter(archive, known[i])
    stack, aside = [start], [start][:0]  # numba needs the type of an empty list.
    # A piece goes on longer while its open nodes are deep, since those would make very short pieces.
    while stack and log.counts[WORK] * 8 < quota * min(len(stack) + 1, 8):
        if not (at_root or (has_room(log, MOST_LANDMARKS + 1) and has_space(archive) and has_lines(archive))):
            break
        node = stack.pop()
        sub = new_subproblem(problem, node.rules, node.taken)
        rest = np.empty(len(problem.everything), np.uint64)
        copy(problem.everything, rest)
        if not propagate(sub, rest, (node.taken + BLOCK - 1) // BLOCK):
            return [node], True, 0.0
        if len(node.rules) < narrow:
            aside.append(node)
            continue
        relaxation, bound = _relaxed(problem, archive, node, sub, rest, at_root)
        log.counts[WORK] += bound.work
        x, names, weight = relaxation.x[: len(node.rules)], relaxation.names, relaxation.weight
        node = SearchNode(
            node.number, node.budget, node.taken, node.rules, x, names[: bound.size], weight[: bound.size]
        )
        if at_root:
            return [node], False, node.budget - bound.slack / max(bound.price, 1)
        if bound.slack < 0:
            note_bound(log, node.number, names, weight, bound.size, bound.price)
        else:
            _divide(problem, archive, node, relaxation, bound, log, stack)
    return stack + aside, False, 0.0


@allocating
def _relaxed(
    problem: Problem, archive: Archive, node: SearchNode, sub: Subproblem, rest: Array, at_root: bool
) -> tuple[Relaxation, _Bound]:
    size = len(node.cuts)
    room = min(size + _ROUNDS * most_new_cuts(size, at_root), MOST_LANDMARKS)
    names, weight = np.empty(room, np.int64), np.empty(room + LANES, float32)
    held = np.empty((room, len(sub.ready)), np.uint64)
    copy(node.cuts, names)
    copy(node.weight, weight)
    find_held(archive, sub.incidence, names, 0, size, held)
    size = without_met_cuts(sub, names, weight, held, 0, size)
    lanes = whole_strips(len(node.rules))
    x, cost = np.empty(lanes, float32), np.empty(lanes, float32)
    loads = np.empty(lanes + LANES, np.int16)[:lanes]  # A whole vector is loaded for its first half.
    for j in range(len(x)):
        x[j], cost[j] = (node.x[j], problem.cost[node.rules[j]]) if j < len(node.rules) else (float32(0), 1)
    relaxation = Relaxation(sub, rest, names, weight, held, x, cost, loads)
    price, slack, gap = 0, 0, np.inf
    work = 20_000 + len(x) * (30 * len(rest) + size // 8)
    for turn in range(_ROUNDS + 1):
        if turn:
            size, done = improve(problem, archive, relaxation, size, at_root)
            work += done
        price, slack = price_and_slack(compute_loads(held, weight, size, loads), loads, cost, node.budget)
        previous, gap = gap, slack / max(price, 1)
        if not at_root and (slack < 0 or (turn > 1 and _LOOKAHEAD * (previous - gap) < gap)):
            break
    return relaxation, _Bound(size, price, slack, work)


@allocating
def _divide(
    problem: Problem,
    archive: Archive,
    node: SearchNode,
    relaxation: Relaxation,
    bound: _Bound,
    log: ProofLog,
    stack: list[SearchNode],
) -> None:
    """Drop rules by their reduced costs. If many go, bound the node again, and otherwise branch."""
    sub, rest, names, weight, held, _, cost, loads = relaxation
    keep = np.empty(len(node.rules), np.bool_)
    live, affordable = len(keep) - sub.taken, 0
    for j in range(sub.taken, len(keep)):
        keep[j] = bound.price * int(cost[j]) - int(loads[j]) <= bound.slack
        affordable += keep[j]
    dropping = affordable < _WORTH_DROPPING * live
    if dropping:
        note_bound(log, node.number, names, weight, bound.size, bound.price)
    useful, alive = 0, sub.admitted
    clear(alive)
    for j in range(sub.taken, len(keep)):
        keep[j] = (keep[j] or not dropping) and overlap(problem.good[sub.rules[j]], rest) > 0
        useful += keep[j]
        alive[j >> 6] |= bit(j) * keep[j]
    if useful < _WORTH_REVISITING * live:
        stack.append(_successor(node, keep, node.number, _NO_RULE, node.budget))
        return
    # A rule's scarcity is the sum of its shares in the weights of the landmarks that hold it.
    share, scarcity, empty = np.empty(bound.size, float32), np.empty(len(loads), np.int16), -1
    for i in range(bound.size):
        members = overlap(alive, held[i])
        share[i] = 4 * (weight[i] + 0.15) / max(members, 1)
        empty = empty if members else names[i]
    if useful == 0 or empty >= 0:  # A landmark without a live rule closes the node by itself.
        names[0], weight[0] = empty if useful else enter(archive, rest), 1
        note_bound(log, node.number, names, weight, 1, 0)
        return
    compute_loads(held, share, bound.size, scarcity)
    rule = _chosen(problem, relaxation, keep, scarcity)
    budget, within = node.budget - problem.cost[rule], np.empty(len(keep), np.bool_)
    for j in range(node.taken, len(keep)):
        within[j] = keep[j] and cost[j] <= budget and node.rules[j] != rule
        keep[j] = keep[j] and not _replaces(problem, rule, node.rules[j], rest)
    stack.append(_successor(node, keep, node.number, _NO_RULE, node.budget))
    stack.append(_successor(node, within, note_branch(log, node.number, rule), rule, budget))


@in_place
def _chosen(problem: Problem, relaxation: Relaxation, keep: Array, scarcity: Array) -> int:
    """The rule to branch on: a dear one that x uses much and that lies in small, heavy landmarks."""
    sub, rest, _, _, _, x, cost, _ = relaxation
    best, most = 0, -1.0
    for j in range(sub.taken, len(keep)):
        merit = (x[j] + 0.001) * scarcity[j] * np.sqrt(cost[j])
        if keep[j] and merit > most:
            best, most = sub.rules[j], merit
    for j in range(sub.taken, len(keep)):
        if keep[j] and _replaces(problem, sub.rules[j], best, rest):
            best = sub.rules[j]
    return best


@in_place
def _replaces(problem: Problem, r: int, s: int, rest: Array) -> bool:
    return bool(problem.cost[r] <= problem.cost[s]) and dominates(problem.good, problem.bad, r, s, rest)


@allocating
def _successor(node: SearchNode, keep: Array, number: int, rule: int, budget: int) -> SearchNode:
    """The node with only the kept rules live, and with `rule` taken, if that is one."""
    rules, x, count = np.empty(len(keep) + 1, np.int32), np.empty(len(keep) + 1, float32), int(rule >= 0)
    rules[0], x[0] = rule, 0
    for j in range(len(keep)):
        rules[count], x[count] = node.rules[j], node.x[j]
        count += j < node.taken or keep[j]
    return SearchNode(
        number, budget, node.taken + (rule >= 0), rules[:count], x[:count], node.cuts, node.weight
    )
