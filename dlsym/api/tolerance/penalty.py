"""The penalty that "auto" stands for. It depends on the size of a table and the balance of its classes.

A rule must lower the loss by more than chance would, and by a fixed share of the best constant's. The share
keeps lists short on large tables. Under Brier's loss almost any threshold gains a little by chance, so there
the tests are limited too.
"""

import math

import numpy as np

from dlsym.api.tolerance.costs import Floats
from dlsym.kernel.tolerant.losses import Costs, Loss

NOISE, LEAST_SHARE = 0.25, 0.01
BRIER_NOISE, BRIER_NOISE_ON_FEW_TESTS, BRIER_LEAST_SHARE = 20.0, 6.0, 0.003
FEWEST_TESTS, MOST_TESTS = 20, 60


def automatic_tests(totals: Floats, rows: int) -> int:
    """More rows and more classes can support more tests."""
    size = max(rows, totals.sum()) * (len(totals) - 1)
    return min(max(round(math.sqrt(size) / 4), FEWEST_TESTS), MOST_TESTS)


def automatic_penalty(loss: Loss, totals: Floats, rows: int, few_tests: bool) -> float:
    """`totals` are the weights of the classes. A weight above 1 counts as so many rows."""
    priors, size = totals / totals.sum(), max(rows, totals.sum())
    if loss.probabilistic:
        # By chance, a rule lowers a sum of squares by a few times the variance.
        noise = BRIER_NOISE_ON_FEW_TESTS if few_tests else BRIER_NOISE
        base = (1 - priors @ priors) / 2 * float(loss.dearest * loss.scale)
        penalty = base * max(noise / size, BRIER_LEAST_SHARE)
    else:
        # Chance moves a count of errors by about its square root.
        base, stakes = max(0, 1 - priors.max()), np.ones(len(priors))
        if isinstance(loss, Costs):
            costs = (loss.matrix - loss.matrix.min(axis=1, keepdims=True)) * float(loss.scale)
            base, stakes = (priors @ costs).min(), costs.max(axis=1)
        # As in Kish's effective sample size, unequal stakes make a table say less than its rows would.
        stake = priors @ stakes**2 / (priors @ stakes or 1)
        penalty = max(NOISE * math.sqrt(base * stake / size), LEAST_SHARE * base)
    return float(f"{penalty:.2g}")
