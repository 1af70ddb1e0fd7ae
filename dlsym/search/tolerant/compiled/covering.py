"""The two loops that build an invariant: expanding states into links, and finding each link a target.

A link asks for a bound on the groups that its rule leaves. Most links have slack: the best list on those
groups is far worse than they need. So a state that nearly serves a link gives up the groups that stand in the
way, as long as a greedy list still does not come near its bound. One state then serves dozens of links.
"""

from typing import Any, NamedTuple

import numpy as np

from dlsym.search.compiled.jit import entry_point, in_place
from dlsym.search.compiled.sets import NONE, Array, bit, copy
from dlsym.search.compiled.vectors import (
    WORDS,
    at_most,
    load,
    lowest_bit,
    ones,
    plus,
    splat,
    without_lowest,
    word,
)
from dlsym.search.tolerant.compiled.weighing import (
    COVERED,
    FINISH,
    HALF,
    PAID,
    UNLIMITED,
    Pans,
    Scales,
    greedy_regret,
    stakes_beyond,
    weigh_terms,
)

STATES, EXPANDED, LINKS = range(3)
HELD, DEFAULT = -2, -1
FINE = 6
"""Sketches are compared in grains, with this many binary places."""
LEVEL, REACH = 0, 1
HEADER = 2
HINTS = 8
WINDOW = 2**10
"""The blocks of sketches, from the newest back, in which a target is sought. More would leave the cache."""


class States(NamedTuple):
    """`counts` has the number of states, of those expanded, and of links.

    `sketches[block, :, lane]` holds a state's bound, that plus the excess it will absorb, and its sketch.
    Until it is expanded, a state may lose `spare` in stakes before greedy must again stay above its `floor`.
    `beaten` is HELD, or how a state's bound was beaten: by a DEFAULT, or by that term and a default.
    `hints` are the latest targets of its links, which often serve the next one too.
    """

    sets: Array
    bounds: Array
    rules: Array
    floors: Array
    spare: Array
    beaten: Array
    sketches: Array
    hints: Array
    counts: Array


class Links(NamedTuple):
    """A `strict` link has been let down by a state, and is now served only as it stands."""

    sources: Array
    terms: Array
    paid: Array
    sizes: Array
    targets: Array
    strict: Array


class Probe(NamedTuple):
    """The groups that a link leaves, their sketch, and room for a shrunken state."""

    groups: Array
    sketch: Array
    shrunk: Array


@entry_point
def expand(scales: Scales, pans: Pans, states: States, links: Links, quota: int) -> None:
    """Give new states their links, until the quota of work or the room for links is spent."""
    counts, pays, terms = states.counts, pans.pays, len(scales.prices)
    while counts[EXPANDED] < counts[STATES] and pans.work[0] < quota:
        if counts[LINKS] + terms > len(links.terms):
            return
        state = counts[EXPANDED]
        counts[EXPANDED] += 1
        bound, beaten = states.bounds[state], HELD
        default = weigh_terms(scales, pans, states.sets[state])
        if default < bound:
            bound, beaten = default, DEFAULT
        for term in range(terms):
            if pays[PAID, term] + pays[FINISH, term] < bound:
                bound, beaten = pays[PAID, term] + pays[FINISH, term], term
        states.bounds[state], states.beaten[state] = bound, beaten
        _set_reach(scales, states, state, 0.0)
        if states.rules[state] == 1:
            continue
        for term in range(terms):
            if pays[PAID, term] < min(bound - scales.cheapest, pays[COVERED, term]):
                link = counts[LINKS]
                counts[LINKS] += 1
                links.sources[link], links.terms[link], links.paid[link] = state, term, pays[PAID, term]
                links.sizes[link] = pans.totals[len(pans.totals) - 1] * scales.quantum - pays[COVERED, term]
                links.targets[link], links.strict[link] = -1, False


@entry_point
def serve(
    scales: Scales,
    pans: Pans,
    states: States,
    links: Links,
    probe: Probe,
    queue: Array,
    caution: float,
    quota: int,
) -> int:
    """Find targets for the first links of a queue, and return for how many.

    A new state keeps the fraction `caution` of its slack, in case greedy is wrong about it.
    """
    for done in range(len(queue)):
        if pans.work[0] >= quota or states.counts[STATES] == len(states.bounds):
            return done
        link = queue[done]
        source, term, strict = links.sources[link], links.terms[link], links.strict[link]
        need, rules = states.bounds[source] - links.paid[link], states.rules[source]
        rules -= rules != UNLIMITED
        if need <= scales.cheapest:
            continue
        for w in range(len(probe.groups)):
            probe.groups[w] = states.sets[source, w] & ~scales.covers[term, w]
        for w in range(len(probe.sketch)):
            probe.sketch[w] = (
                states.sketches[source // WORDS, HEADER + w, source % WORDS] & ~scales.sketches[term, w]
            )
        target = _nearest(scales, pans, states, probe, source, need, rules)
        if target < 0 or not _made_to_serve(scales, pans, states, probe, target, need, strict):
            target = _new_state(scales, pans, states, probe, need, rules, max(caution, strict * 1.0))
        links.targets[link] = target
        _remember(states.hints[source], target)
    return len(queue)


@in_place
def _excess(scales: Scales, states: States, probe: Probe, state: int, need: int) -> int:
    """By how much a state falls short of serving the link."""
    return int(need - states.bounds[state] + stakes_beyond(scales, states.sets[state], probe.groups))


@in_place
def _nearest(
    scales: Scales, pans: Pans, states: States, probe: Probe, source: int, need: int, rules: int
) -> int:
    """A state that serves the link, or else the one that seems to come nearest within its reach, or -1."""
    count, sketches, sketch = states.counts[STATES], states.sketches, probe.sketch
    pans.work[0] += 200 + 8 * len(scales.planes)
    for hint in states.hints[source]:
        if states.rules[hint] >= rules and _excess(scales, states, probe, hint, need) <= 0:
            return int(hint)
    level = splat(np.uint64(need / scales.grain * 2**FINE))
    nearest, gap, newest = -1, np.uint64(2**40), (count - 1) // WORDS
    for block in range(newest, max(newest - WINDOW, -1), -1):
        beyond = _beyond(sketches, block, sketch, 0)
        if len(sketch) > HALF:
            beyond = plus(beyond, _beyond(sketches, block, sketch, HALF))
        wanted, offered = plus(beyond << splat(np.uint64(FINE)), level), load(sketches, (block, LEVEL, 0))
        lanes = at_most(wanted, load(sketches, (block, REACH, 0)))
        lanes &= at_most(wanted, plus(offered, splat(gap)))
        while lanes:
            lane, lanes = lowest_bit(lanes), without_lowest(lanes)
            state = WORDS * block + lane
            if state >= count or states.rules[state] < rules:
                continue
            short = max(word(wanted, lane), word(offered, lane)) - word(offered, lane)
            if short == 0 and _excess(scales, states, probe, state, need) <= 0:
                pans.work[0] += (newest - block) * (len(sketch) + 2)
                return int(state)
            if short < gap and state >= states.counts[EXPANDED]:
                nearest, gap = state, short
    pans.work[0] += min(newest, WINDOW) * (len(sketch) + 2)
    return nearest


@in_place
def _beyond(sketches: Array, block: int, sketch: Array, start: int) -> Any:
    """For eight states, the bits that they have and the sketch lacks, in one half of it."""
    counts = splat(NONE)
    for w in range(HALF):
        counts = plus(
            counts, ones(load(sketches, (block, HEADER + start + w, 0)) & ~splat(sketch[start + w]))
        )
    return counts


@in_place
def _made_to_serve(
    scales: Scales, pans: Pans, states: States, probe: Probe, state: int, need: int, strict: bool
) -> bool:
    """Let a state give up groups that the link lacks, if it must and its bound looks safe without them."""
    excess = _excess(scales, states, probe, state, need)
    if excess <= 0 or strict or states.floors[state] < 0:
        return excess <= 0
    shrunk, removed = probe.shrunk, 0
    copy(states.sets[state], shrunk)
    for w in range(len(shrunk)):
        beyond = shrunk[w] & ~probe.groups[w]
        while beyond and removed < excess:
            removed += scales.stakes[64 * w + lowest_bit(beyond)]
            shrunk[w] ^= bit(lowest_bit(beyond))
            beyond = without_lowest(beyond)
    spare = states.spare[state] - removed
    if removed < excess:
        return False
    if spare < 0:
        spare = (
            greedy_regret(scales, pans, shrunk, states.bounds[state], states.rules[state])
            - states.floors[state]
        )
    if spare < 0:
        _set_reach(scales, states, state, excess / 2)
        return False
    states.spare[state] = spare
    copy(shrunk, states.sets[state])
    for position, group in enumerate(scales.sketched):
        if not shrunk[group >> 6] & bit(group):
            states.sketches[state // WORDS, HEADER + (position >> 6), state % WORDS] &= ~bit(position)
    return True


@in_place
def _new_state(
    scales: Scales, pans: Pans, states: States, probe: Probe, need: int, rules: int, caution: float
) -> int:
    """With a caution of 1, it never shrinks."""
    state = states.counts[STATES]
    states.counts[STATES] += 1
    copy(probe.groups, states.sets[state])
    for w in range(len(probe.sketch)):
        states.sketches[state // WORDS, HEADER + w, state % WORDS] = probe.sketch[w]
    slack = greedy_regret(scales, pans, probe.groups, need, rules) - need if caution < 1 else 0
    exact = rules == 1 or need <= 2 * scales.cheapest  # Greedy has tried every list that matters.
    kept = 0 if exact else int(caution * slack)
    states.bounds[state], states.rules[state] = need, rules
    states.floors[state], states.spare[state] = need + kept if slack > 0 else -1, slack - kept
    _set_reach(scales, states, state, max(float(slack), 0.0))
    return int(state)


@in_place
def _set_reach(scales: Scales, states: States, state: int, reach: float) -> None:
    level, block, lane = states.bounds[state] / scales.grain * 2**FINE, state // WORDS, state % WORDS
    states.sketches[block, LEVEL, lane] = np.uint64(level)
    states.sketches[block, REACH, lane] = np.uint64(level + reach / scales.grain * 2**FINE)


@in_place
def _remember(hints: Array, target: int) -> None:
    """Move it to the front."""
    moved = target
    for i in range(len(hints)):
        hints[i], moved = moved, hints[i]
        if moved == target:
            return
