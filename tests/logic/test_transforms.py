from math import comb, prod

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from dlsym import (
    CNF,
    DNF,
    DecisionList,
    DecisionTree,
    InputError,
    LimitError,
    Literal,
    Rule,
    Zhegalkin,
    convert,
)
from dlsym.core.deadline import Deadline
from dlsym.logic import covers, features, polynomials, trees
from dlsym.logic.prune import prune
from dlsym.logic.transforms import complement, de_morgan, distribute, embed
from tests.logic import formulas as some
from tests.logic.formulas import NAMES, at, inputs, negated, table

X = [f"x{i}" for i in range(1, 6)]


def test_the_worked_list():
    example = DecisionList.parse("if x1 & ~x3 then 0 elif ~x1 & x2 & x5 then 1 elif ~x3 & ~x4 then 1 else 0")
    assert example.value(dict(zip(X, [0, 1, 0, 0, 1], strict=True))) == 1
    assert example.value(dict(zip(X, [0, 0, 1, 1, 1], strict=True))) == 0
    assert sum(table(example.to_sympy(), X)) == 7


def test_the_worked_negation():
    assert str(~CNF.parse("(x1 | ~x2) & (x3 | ~x4) & x5")) == "~x1 & x2 | ~x3 & x4 | ~x5"


def test_the_worked_distribution():
    clauses = "(x1 | x3 | ~x5) & (x1 | ~x4 | ~x5) & (x2 | x3 | ~x5) & (x2 | ~x4 | ~x5)"
    assert str(distribute(DNF.parse("x1 & x2 | x3 & ~x4 | ~x5"))) == clauses


@given(some.lists)
def test_the_complement_keeps_the_terms(decision_list):
    result = complement(decision_list)
    assert table(result) == negated(decision_list)
    assert [rule.term for rule in result.rules] == [rule.term for rule in decision_list.rules]


@given(some.dnfs | some.cnfs)
def test_duality_distribution_and_embedding(form):
    dual, distributed, embedded = de_morgan(form), distribute(form), embed(form)
    assert (table(dual), len(dual), dual.width) == (negated(form), len(form), form.width)
    assert type(dual) is type(distributed) is not type(form)
    assert table(distributed) == table(embedded) == table(form)
    assert distributed.width <= len(form)
    assert len(distributed) == prod(len(rule.term) for rule in embedded.rules)
    assert (len(embedded), embedded.width) == (len(form), form.width)


@given(some.values)
def test_every_value_negates_prints_and_evaluates(value):
    assert table(~value) == negated(value)
    assert table(convert(str(value), "dnf").value) == table(value)
    assert [value.value(x) for x in inputs()] == table(value)


@given(some.dnfs | some.cnfs | some.trees | some.polynomials)
def test_text_reads_back_as_the_same_kind(value):
    read = type(value).parse(str(value))
    assert type(read) is type(value)
    assert read == value


@given(some.formulas, st.booleans())
@pytest.mark.parametrize("to", ["list", "dnf", "cnf", "zhegalkin", "polynomial"])
def test_every_conversion_keeps_the_function(to, formula, negate):
    result = convert(formula, to, complement=negate)
    expected = negated(formula) if negate else table(formula)
    assert table(result.value) == table(convert(result.text, "cnf").value) == expected


@given(some.formulas)
def test_the_routes_for_many_variables_agree(formula):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(covers, "_FEW_ATOMS", -1)
        patch.setattr(polynomials, "MAX_TABLE_ATOMS", -1)
        for to in "dnf", "cnf", "zhegalkin":
            assert table(convert(formula, to).value) == table(formula)


@given(some.dnfs | some.cnfs)
def test_conversion_keeps_the_promised_widths(form):
    same, other = ("dnf", "cnf") if isinstance(form, DNF) else ("cnf", "dnf")
    assert convert(form, other).width == convert(form, via=other).width <= len(form)
    assert convert(form, via=same).width == form.width
    assert convert(form).width == min(form.width, convert(form, other).width)


def test_many_terms_on_few_variables_are_not_multiplied_out():
    parity = some.minterms([sum(x.values()) % 2 for x in inputs(X)], X)
    assert (len(cnf := covers.cnf_of(parity)), table(cnf, X)) == (16, table(parity, X))


@given(some.trees)
def test_trees_by_depth_and_by_rank(tree):
    by_depth, by_rank = trees.list_by_depth(tree), trees.list_by_rank(tree)
    assert table(by_depth) == table(by_rank) == table(tree)
    assert max(by_depth.width, covers.dnf_of(tree).width, covers.cnf_of(tree).width) <= tree.depth
    assert (by_rank.width, len(by_rank)) == (tree.rank, len(tree) - 1)


@given(some.values)
def test_any_formula_is_a_tree(value):
    assert table(trees.tree_of(value)) == table(value)


def test_a_deep_tree_needs_no_recursion():
    tree = DecisionTree.parse("".join(f"ITE(x{i}, {i % 2}, " for i in range(2000)) + "0" + ")" * 2000)
    assert (tree.depth, tree.rank, convert(tree).route) == (2000, 1, "rank-1 tree → 1-list")
    assert ~~tree == tree


@given(some.lists, st.data())
def test_width_one_over_features_and_back(decision_list, data):
    lifted, terms = features.lift(decision_list)
    assert lifted.width <= 1
    assert features.lower(lifted, terms) == decision_list
    signs = (Rule((Literal(t[0].atom, data.draw(st.booleans())),), label) for t, label in lifted.rules)
    signed = DecisionList(tuple(signs), lifted.default)
    lowered = features.lower(signed, terms)
    assert lowered.width <= decision_list.width
    assert table(lowered) == [at(signed, {f: at(DNF((t,)), x) for f, t in terms.items()}) for x in inputs()]


def test_features_are_counted_and_required():
    assert len(features.all_features(X, 3)) == sum(2**i * comb(5, i) for i in range(4))
    with pytest.raises(InputError, match="not a single feature"):
        features.lower(DecisionList.parse("if a & b then 1 else 0"), {})


@given(some.lists)
def test_the_threshold_polynomial_is_as_small_as_promised(decision_list):
    threshold, top = polynomials.threshold_of_list(decision_list), 2 ** len(decision_list)
    assert threshold.degree <= decision_list.width
    assert all(-top < coefficient <= top for coefficient, _ in threshold.summands)
    polynomial = threshold.polynomial()
    found = [polynomial.subs(zip(some.SYMBOLS, x.values(), strict=True)) for x in inputs()]
    assert all(-top < value <= top for value in found)
    assert [int(bool(value > 0)) for value in found] == table(decision_list)


@given(some.values)
def test_the_zhegalkin_polynomial_is_sympys(value):
    theirs = sympy.logic.boolalg.ANFform(list(some.SYMBOLS), table(value))
    assert polynomials.zhegalkin_of(value) == Zhegalkin.from_sympy(theirs)


def test_width_does_not_bound_degree():
    polynomial = Zhegalkin.parse(" | ".join(NAMES))
    assert (polynomial.degree, len(polynomial)) == (4, 15)
    assert str(Zhegalkin.of([["x10", "x2"], [], ["a"], ["a", "a"]])) == "1 ^ x2 & x10"


@given(st.lists(st.builds(Rule, some.terms, st.sampled_from("abc")), max_size=8))
def test_after_pruning_every_rule_matters(rules):
    original = DecisionList(tuple(rules), "a")
    kept = prune(original, Deadline()).decision_list.rules
    assert table(DecisionList(kept, "a")) == table(original)
    assert set(kept) <= set(rules)
    for i in range(len(kept)):
        assert table(DecisionList(kept[:i] + kept[i + 1 :], "a")) != table(original)


def test_pruning_knows_what_columns_imply():
    result = convert("if age <= 9 then young elif age <= 5 then baby else old", prune=True)
    assert result.text == "if age <= 9 then young else old"


def test_pruning_keeps_what_only_a_missing_value_reaches():
    text = "if x then 1 elif ~x then 1 elif y then 0 elif x is missing then 1 else 1"
    assert convert(text, prune=True).text == "if x then 1 elif ~x then 1 elif y then 0 else 1"


PAIRS = " | ".join(f"a{i} & b{i}" for i in range(40))


@pytest.mark.parametrize(
    ("text", "to", "size"),
    [
        (PAIRS, "cnf", "1,099,511,627,776 clauses"),
        (PAIRS, "zhegalkin", "1,099,511,627,777 monomials"),
        ("if " + " & ".join(f"~x{i}" for i in range(30)) + " then 1 else 0", "polynomial", "1,073,741,825"),
        (" ^ ".join(f"x{i}" for i in range(30)), "list", "536,870,912 terms"),
    ],
)
def test_an_explosion_is_refused_with_its_size(text, to, size):
    with pytest.raises(LimitError, match=size):
        convert(text, to)


def test_pruning_out_of_time_keeps_the_function_and_says_so():
    result = convert("if a then 1 elif a then 0 else 0", prune=True, time_limit=1e-9)
    assert (result.finished, result.length, result.route) == (False, 2, "1-list → partly pruned 1-list")
