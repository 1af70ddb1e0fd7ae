"""The proximal method of multipliers, on a few of the rules.

With z = x + ρ(load − cost), move each landmark's weight so that its positive z sum to 1, and after each sweep
let x be the positive part of z. The weights move a batch at a time, so that the processor need not wait for
one step before the next. Landmarks of a batch that share rules would overshoot together, and so take shorter
steps.
"""

from typing import NamedTuple

from numpy import float32, int16

from dlsym.search.landmarks.compiled.products import BATCH, add_batch, batch_sums
from dlsym.search.runtime.jit import in_place
from dlsym.search.simd.sets import Array, clear
from dlsym.search.simd.vectors import LANES, SHORTS, floats, load, maximum, minimum, shorts, splat, store

GRAIN = 2048  # The integer weight that stands for the cost of a typical rule.
LARGEST = 2**15 - 1
UNIT = 8192  # x and z are 16-bit integers in this unit, so that a vector holds twice as many.

_NEARLY_ACTIVE = -0.05  # A rule with a higher z slows the steps of its landmarks,
_SLOWING = 0.3  # by this much, and as much again for each landmark of the batch that holds it.
_DAMPING = 7.0


class Multipliers(NamedTuple):
    """Landmark i holds the rules `held[i]`, and had `mass[i]` = Σx at its last step.

    `pace` scales the steps, which are at most `longest`. These arrays reach a vector past the last landmark.
    The last three are scratch space.
    """

    held: Array
    weight: Array
    mass: Array
    pace: Array
    x: Array
    z: Array
    longest: float32
    amounts: Array
    active: Array
    crowding: Array


@in_place
def ascend(state: Multipliers, start: int, stop: int, sweeps: int, rho: float) -> None:
    """Sweep over the batches of the landmarks from `start` to `stop`, which is the last."""
    held, weight, mass, pace, x, z, longest, amounts, _, _ = state
    _set_paces(state, start, stop, rho)
    for _ in range(sweeps):
        for batch in range(start // BATCH, (stop + BATCH - 1) // BATCH):
            first = BATCH * batch
            covered = floats(batch_sums(held, first, z)) * splat(float32(1 / UNIT))
            step = minimum((splat(float32(1)) - covered) * load(pace, (LANES * batch,)), splat(longest))
            before = load(weight, (first,))
            after = minimum(maximum(before + step, splat(float32(0))), splat(float32(LARGEST / GRAIN)))
            store(mass, (first,), covered)
            store(weight, (first,), after)
            store(amounts, (0,), shorts((after - before) * splat(float32(rho * UNIT))))
            add_batch(held, first, amounts, z, z)
        for j in range(0, len(z), SHORTS):
            moved = minimum(maximum(load(z, (j,)), splat(int16(0))), splat(int16(UNIT)))
            store(z, (j,), load(z, (j,)) + (moved - load(x, (j,))))
            store(x, (j,), moved)


@in_place
def _set_paces(state: Multipliers, start: int, stop: int, rho: float) -> None:
    """For damped Newton steps. Each batch has a vector of paces, which are 0 past its landmarks."""
    held, weight, _, pace, _, z, _, amounts, active, crowding = state
    for i in range(stop, stop + BATCH):
        clear(held[i])
    store(weight, (stop,), splat(float32(0)))
    for j in range(len(z)):
        active[j] = int16(1) if z[j] > int16(_NEARLY_ACTIVE * UNIT) else int16(-BATCH)
    store(amounts, (0,), splat(int16(1)))
    for batch in range(start // BATCH, (stop + BATCH - 1) // BATCH):
        add_batch(held, BATCH * batch, amounts, active, crowding)
        slope = floats(batch_sums(held, BATCH * batch, crowding)) * splat(float32(_SLOWING))
        store(pace, (LANES * batch,), splat(float32(1 / rho)) / (slope + splat(float32(_DAMPING))))
        store(pace, (LANES * batch + min(BATCH, stop - BATCH * batch),), splat(float32(0)))
