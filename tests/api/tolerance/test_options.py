from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.metrics import brier_score_loss

import dlsym

LOANS = Path(__file__).parents[3] / "examples" / "loans.csv"


def credit(rows=600, seed=0):
    """The risk rises with debt, except for a dip that a monotone list must not follow."""
    random = np.random.default_rng(seed)
    debt, age = random.integers(40, size=rows), random.integers(18, 70, rows)
    job, owner = random.choice(["cook", "vet", "none"], rows), random.random(rows) < 0.4
    risk = 0.05 + debt / 60 + 0.25 * (job == "none") - 0.4 * (abs(debt - 30) < 3) - 0.1 * owner
    features = pd.DataFrame({"debt": debt, "age": age, "job": job, "owner": owner})
    return features, pd.Series(np.where(random.random(rows) < risk, "late", "fine"), name="loan")


X, Y = credit()


def fit(**options):
    return dlsym.shortest(X, Y, **{"engine": "greedy", "jobs": 1} | options)


def estimator(**options):
    return dlsym.DecisionListClassifier(engine="greedy", **options).fit(X, Y)


def test_the_cost_under_brier_loss_is_that_of_the_probabilities():
    model = estimator(loss="brier", grid=20)
    chances = model.predict_proba(X)
    assert np.allclose(chances * 20, (chances * 20).round())
    score = brier_score_loss(Y == "late", chances[:, 1])
    assert model.cost_ == pytest.approx(score + model.penalty_ * len(model.decision_list_))
    assert (model.classes_[chances.argmax(axis=1)] == model.predict(X)).all()


def test_a_fit_on_three_classes_has_the_brier_score_of_scikit_learn():
    table, labels = X.drop(columns="job"), X["job"].where(X["debt"] < 25, "vet")
    model = dlsym.DecisionListClassifier(loss="brier", engine="greedy").fit(table, labels)
    found, score = model.decision_list_, brier_score_loss(labels, model.predict_proba(table))
    assert len(found) and model.cost_ == pytest.approx(score + model.penalty_ * len(found))
    assert dlsym.score(found, table, labels).brier == pytest.approx(score)
    constant = brier_score_loss(labels, [labels.value_counts(normalize=True).sort_index()] * len(labels))
    assert model.penalty_ == pytest.approx(6 * constant / len(labels), rel=0.05)
    assert f"has Brier score + {model.penalty_} × rules = {model.cost_:.6g}" in dlsym.check(model).claim


@pytest.mark.parametrize("loss", ["error", "brier"])
@pytest.mark.parametrize("options", [{"class_weight": {"late": 6}}, {"costs": [[0, 1], [6, 0]]}], ids=str)
def test_costs_move_the_labels_and_leave_the_probabilities_calibrated(loss, options):
    model = estimator(loss=loss, penalty=0.003, **options)
    rates = (Y == "late").groupby(model.apply(X)).transform("mean")
    assert np.allclose(model.predict_proba(X)[:, 1], rates, atol=0.0051)
    clear = abs(rates - 1 / 7) > 0.01
    assert ((model.predict(X) == "late") == (rates > 1 / 7))[clear].all()
    assert dlsym.check(model, X, Y)


@pytest.mark.parametrize("loss", ["error", "brier"])
def test_labels_and_probabilities_are_monotone(loss):
    def least_step(model):
        grid = pd.concat([X.assign(debt=debt) for debt in range(40)])
        outputs = np.array([model.predict_proba(grid)[:, 1], model.predict(grid) == "late"])
        return np.diff(outputs.reshape(2, 40, -1), axis=1).min()

    assert least_step(estimator(loss=loss, penalty=0.001)) < -0.1
    assert least_step(estimator(loss=loss, penalty=0.001, monotonic_cst=[1, 0, 0, -1])) > -1e-8


def test_only_the_automatic_penalty_under_brier_loss_limits_the_tests():
    assert "uses only the tests" in fit(loss="brier").claim
    for options in {"tests": "all"}, {"penalty": 0.01}, {"max_rules": 2}, {"bins": 4}, {"loss": "error"}:
        assert "uses only the tests" not in fit(**{"loss": "brier"} | options).claim


def test_the_positive_class_turns_the_direction():
    assert fit(monotonic_cst={"DEBT": -1}, positive="fine").claim == fit(monotonic_cst={"debt": 1}).claim


def test_all_constraints_together():
    answer = fit(
        loss="brier",
        min_support=0.05,
        forbid="!=",
        first_rules=["if age < 22 then late", "if owner = yes then fine"],
    )
    assert min(answer.decided) >= 30 and "!=" not in str(answer.decision_list)
    assert answer.decision_list.lines()[:2] == ["if age < 22 then late", "elif owner then fine"]


@pytest.mark.parametrize("ending", ["", "  # or else not", "\nelse late", ' else "late" # as ever'])
def test_first_rules_may_have_comments_and_a_default(ending):
    answer = fit(first_rules=f"# ours\nif age < 22 then late\n\nif owner then fine{ending}", max_rules=2)
    assert answer.decision_list.lines()[:2] == ["if age < 22 then late", "elif owner then fine"]


def test_the_claim_spells_a_banned_literal_as_a_list_does():
    assert "no test of the form `~owner`, `age <=`" in fit(forbid=["~owner", "age ≤"], max_rules=0).claim


def test_one_class_may_have_a_cost():
    assert dlsym.shortest(X, ["fine"] * len(X), costs=[[2]]).cost == 2


def test_picked_tests_have_the_cuts_that_matter():
    random = np.random.default_rng(0)
    x = random.integers(1000, size=(3000, 6))
    answer = dlsym.shortest(x, (x[:, 0] > 970) | (x[:, 1] <= 400) & (x[:, 2] > 100), tests=5, max_rules=2)
    assert (answer.status, answer.errors) == ("optimal", 0)


@pytest.mark.parametrize(
    "costs",
    [
        "0,1;4,0",
        "[[0, 1], [4, 0]]",
        {"late": {"fine": 4}},
        pd.DataFrame([[0, 4], [1, 0]], ["late", "fine"], ["late", "fine"]),
        pd.DataFrame([[0, 1], [4, 0]]),
        b"0,1\n4,0\n",
        b";late;fine\r\nlate;0;4,0\r\nfine;1;0\r\n",
    ],
    ids=repr,
)
def test_every_form_of_costs_means_the_same(costs, tmp_path):
    if isinstance(costs, bytes):
        (tmp_path / "costs.csv").write_bytes(costs)
        costs = str(tmp_path / "costs.csv")
    assert "the costs are 1 for fine as late, 4 for late as fine" in fit(costs=costs, max_rules=0).claim


def test_tests_come_from_a_file_as_people_write_it(tmp_path):
    path = tmp_path / "tests.txt"
    path.write_bytes(
        b"\xef\xbb\xbf# ours\r\nDebt > 10\r\n\r\n30 < age <= 50\r\nowner = 1\r\njob != vet\r\ndebt <= 10"
    )
    assert "`debt > 10`, `age <= 50`, `age > 30`, `owner`, `job = vet` and" in fit(tests=str(path)).claim
    path.write_text("debt > 10\njob = pilot")
    with pytest.raises(dlsym.InputError, match=r"tests\.txt, line 2: job has no category"):
        fit(tests=path)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"costs": [[0, 1, 1], [1, 0, 1]]}, "2 × 2, not 2 × 3.*fine, late"),
        ({"costs": "0,1;5"}, "2 rows of 2"),
        ({"costs": [[0, -1], [1, 0]]}, "negative"),
        ({"costs": [[1, 1], [5, 5]]}, "do not depend"),
        ({"costs": {"lost": {"fine": 2}}}, "one of the classes"),
        ({"costs": "0,1e300;1,0"}, "change the unit"),
        ({"costs": [[0, 10**400], [1, 0]]}, "2 rows of 2"),
        ({"costs": pl.DataFrame({"late": [0, 1], "fine": [4, 0]})}, "does not name its rows"),
        ({"costs": LOANS}, "the costs in .*loans.*201 ×"),
        ({"loss": [[0, 1], [1, 0]]}, "give a matrix as costs"),
        ({"loss": "hinge"}, "error, brier"),
        ({"grid": 10}, "add --loss brier"),
        ({"loss": "brier", "grid": 5000}, "at most 1000"),
        ({"class_weight": "late=many"}, "not a number"),
        ({"class_weight": "heavy"}, "balanced"),
        ({"tests": 0}, "at least 1"),
        ({"tests": 3, "bins": 3}, "not both"),
        ({"tests": "absent.txt"}, "absent.txt"),
        ({"tests": ["age = 30"]}, "age has no categories"),
        ({"tests": ["job > 3"]}, "does not suit job"),
        ({"tests": ["salary > 3"]}, "lacks the column salary"),
        ({"forbid": "age"}, "add a sign"),
        ({"forbid": "age > 30"}, "only a category"),
        ({"forbid": "owner <="}, "are owner and ~owner"),
        ({"forbid": "age !="}, "are age <= and age >"),
        ({"forbid": 5}, "cannot forbid"),
        ({"monotonic_cst": [[1], [1, 0], 0, 0]}, "-1, 0 or 1"),
        ({"min_support": 10**400}, "no list meets"),
        ({"first_rules": "# ours\n\nif age > then late"}, "line 3"),
        ({"monotonic_cst": {"job": 1}}, "job is text"),
        ({"monotonic_cst": [1, 0]}, "4 directions"),
        ({"monotonic_cst": {"age": 2}}, "-1, 0 or 1"),
        ({"min_support": 601}, "no list meets.*601"),
        ({"min_support": 2.5}, "a share between"),
        ({"first_rules": "if age > 20 then lost"}, "first rules: a label must be"),
        (
            {"first_rules": "if age > 68 then late", "min_support": 50},
            "no list meets.*first rule decides too few",
        ),
        ({"first_rules": "if age > 60 then late", "max_rules": 0}, "no list meets"),
        ({"first_rules": "if debt > 30 then fine", "monotonic_cst": {"debt": 1}}, "no list meets.*monotone"),
        (
            {"first_rules": "if debt > 30 then fine", "monotonic_cst": {"debt": 1}, "loss": "brier"},
            "monotone",
        ),
    ],
    ids=lambda each: repr(each)[:60],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(dlsym.InputError, match=message):
        fit(**options)


def test_a_numeric_label_with_hundreds_of_values_is_refused_unless_they_are_classes():
    table = {"x": np.arange(900) % 7, "amount": np.arange(900) % 300}
    with pytest.raises(dlsym.InputError, match="amount is a number with 300 values"):
        dlsym.shortest(table, penalty=0.01)
    assert dlsym.shortest(table, max_rules=0, categorical="amount").errors == 897


def test_the_command_has_the_penalty_and_the_class_weights_of_the_estimator(cli):
    frame = pd.read_csv(LOANS).drop(columns="id")
    model = dlsym.DecisionListClassifier(class_weight="balanced").fit(frame, frame.pop("decision"))
    result = cli("shortest", LOANS, "--penalty", "auto", "--class-weight", "balanced", "--json").json
    assert (result["penalty"], result["cost"]) == (model.penalty_, model.cost_)


def test_resuming_needs_the_same_loss_and_constraints():
    earlier = fit(loss="brier", min_support=20)
    assert fit(loss="brier", min_support=20, resume=earlier).cost <= earlier.cost
    for options, message in [({"grid": 10, "min_support": 20}, "another loss"), ({}, "other constraints")]:
        with pytest.raises(dlsym.InputError, match=message):
            fit(loss="brier", resume=earlier, **options)
