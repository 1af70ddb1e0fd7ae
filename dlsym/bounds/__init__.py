"""M-polynomials, Zhegalkin polynomials and lists: their codes, and checked bounds on their capacity.

`symbols` holds n, k, r and M, `codes` the codes, `theorems` what is proved about them, and `lemmas` the
arithmetic on which that rests. `prove` takes an inequality of your own to the kernel.
"""

from dlsym.bounds import codes, lemmas, symbols, theorems
from dlsym.bounds.catalogue import capacity
from dlsym.bounds.code import Code, Word
from dlsym.bounds.derivation import Derivation
from dlsym.bounds.dimension import Dimension, shatter, vc_dimension
from dlsym.bounds.evaluation import evaluate, substitute
from dlsym.bounds.exact import Real
from dlsym.bounds.families import DecisionLists, Family, Polynomials, ZhegalkinPolynomials
from dlsym.bounds.inequalities import Judgement, Verdict, prove
from dlsym.bounds.layout import Field, Layout, Record, Repeat
from dlsym.bounds.paper import PaperTable, paper_tables
from dlsym.bounds.polynomial import MModel, MPolynomial
from dlsym.bounds.proving.lemma import Lemma
from dlsym.bounds.quantities import Bounds, Quantity
from dlsym.bounds.sweeps import Sweep, sweep
from dlsym.core.readout import Readout
from dlsym.core.zhegalkin import Zhegalkin

__all__ = [
    "Bounds",
    "Code",
    "DecisionLists",
    "Derivation",
    "Dimension",
    "Family",
    "Field",
    "Judgement",
    "Layout",
    "Lemma",
    "MModel",
    "MPolynomial",
    "PaperTable",
    "Polynomials",
    "Quantity",
    "Readout",
    "Real",
    "Record",
    "Repeat",
    "Sweep",
    "Verdict",
    "Word",
    "Zhegalkin",
    "ZhegalkinPolynomials",
    "capacity",
    "codes",
    "evaluate",
    "lemmas",
    "paper_tables",
    "prove",
    "shatter",
    "substitute",
    "sweep",
    "symbols",
    "theorems",
    "vc_dimension",
]
