"""Held-out accuracy and size of `DecisionListClassifier`, CART and RIPPER, each at its defaults.

    python benchmarks/accuracy.py --data FOLDER

RIPPER comes from the package `wittgenstein`. Sizes are rules, which for CART are leaves, and tests in all.
"""

import argparse
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold
from sklearn.tree import DecisionTreeClassifier
from wittgenstein import RIPPER

import dlsym

# None of these had a part in choosing the defaults.
TABLES = (
    *("noisy/adult", "noisy/breast-cancer", "noisy/cancer", "noisy/compas", "noisy/contraceptive"),
    *(
        "noisy/haberman",
        "noisy/spect",
        "raw/mushroom",
        "raw/nursery",
        "raw/tic-tac-toe",
        "raw/wine",
        "raw/zoo",
    ),
)


def decision_list(train, labels, test):
    fitted = dlsym.DecisionListClassifier().fit(train, labels)
    rules = fitted.decision_list_.rules
    return fitted.predict(test), len(rules), sum(len(rule.term) for rule in rules)


def cart(train, labels, test):
    """Text is one-hot encoded."""
    encoded = pd.get_dummies(train)
    tree = DecisionTreeClassifier(random_state=0).fit(encoded, labels)
    predictions = tree.predict(pd.get_dummies(test).reindex(columns=encoded.columns, fill_value=False))
    return predictions, tree.get_n_leaves(), tree.get_n_leaves() - 1


def ripper(train, labels, test):
    """The package learns one class at a time. As in Cohen's paper, the rarest goes first and the commonest is
    the default, and the rows that one class's rules cover are set aside."""
    *rarer, default = labels.value_counts(ascending=True).index
    predictions, undecided, rules = np.full(len(test), default, object), np.ones(len(test), bool), []
    for label in rarer:
        if (labels == label).any():
            learner = RIPPER(random_state=0)
            learner.fit(train.copy(), (labels == label).to_numpy(), pos_class=True)
            rules += learner.ruleset_.rules
            covered, left = np.array(learner.predict(test.copy())), ~np.array(learner.predict(train.copy()))
            predictions[covered & undecided], undecided = label, undecided & ~covered
            train, labels = train[left].reset_index(drop=True), labels[left].reset_index(drop=True)
    return predictions, len(rules), sum(len(rule.conds) for rule in rules)


LEARNERS = {"dlsym": decision_list, "CART": cart, "RIPPER": ripper}


def cross_validated(learner, features, labels, folds):
    """The means over the folds of the accuracy in percent, the rules, the tests and the CPU seconds."""
    results = []
    for split in StratifiedKFold(folds, shuffle=True, random_state=0).split(features, labels):
        (train, known), (test, truth) = (
            [part.iloc[rows].reset_index(drop=True) for part in (features, labels)] for rows in split
        )
        start = time.process_time()
        predictions, *sizes = learner(train, known, test)
        results.append([100 * np.mean(predictions == truth), *sizes, time.process_time() - start])
    return np.mean(results, axis=0)


def line(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def figures(results):
    return [f"{accuracy:.1f}% ({rules:,.0f} / {tests:,.0f})" for accuracy, rules, tests, _ in results]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds the tables")
    parser.add_argument("--tables", nargs="+", default=TABLES, help="CSV files in it, without their ending")
    parser.add_argument("--folds", type=int, default=3)
    options = parser.parse_args()
    warnings.filterwarnings("ignore", module="wittgenstein|sklearn.model_selection")
    dlsym.DecisionListClassifier().fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])  # Compile first.

    line("Table", "Rows", "Classes", *LEARNERS)
    line("---", *["--:"] * (2 + len(LEARNERS)))
    results = []
    for name in options.tables:
        table = pd.read_csv(options.data / f"{name}.csv")
        features, labels = table.iloc[:, :-1], table.iloc[:, -1]
        results.append([cross_validated(each, features, labels, options.folds) for each in LEARNERS.values()])
        line(Path(name).name, f"{len(table):,}", str(labels.nunique()), *figures(results[-1]))
    means = np.mean(results, axis=0)
    line("mean", "", "", *figures(means))
    line("CPU seconds a fold", "", "", *(f"{seconds:.2f}" for seconds in means[:, -1]))


if __name__ == "__main__":
    main()
