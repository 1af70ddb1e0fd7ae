"""The source of a Python function, and the names that it sees.

The translation gives each name one value at each point of the text. What would make Python see another is
refused here.
"""

import ast
import builtins
import inspect
import textwrap
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, reduce
from types import FunctionType
from typing import Any, NamedTuple

from dlsym.core.errors import InputError
from dlsym.theory.programs.definitions import fields, is_named_tuple
from dlsym.theory.programs.kinds import Plain, Record, Value, as_value


@dataclass(frozen=True)
class Scope:
    """A local name stands for a `Value`, or else for a Python object such as a function or a constant."""

    function: FunctionType
    local: Mapping[str, Any]

    def named(self, name: str) -> Any:
        code = self.function.__code__
        if name in self.local:
            return self.local[name]
        if name in code.co_freevars:
            return (self.function.__closure__ or ())[code.co_freevars.index(name)].cell_contents
        if name in _assigned(source(self.function)):
            raise InputError(f"{name} is used before it is assigned, or outside its loop")
        for names in self.function.__globals__, vars(builtins):
            if name in names:
                return names[name]
        raise InputError(f"the name {name} is not defined")

    def extended(self, names: Mapping[str, Any]) -> "Scope":
        return Scope(self.function, {**self.local, **names})

    def bound(self, target: ast.expr, value: Any) -> "Scope":
        if isinstance(target, ast.Name):
            return self.extended({target.id: value})
        if not isinstance(target, ast.Tuple):
            raise InputError("only names can be assigned to")
        if not isinstance(parts := value, list):
            whole = as_value(value)
            if whole.kind is Plain.ANY:  # An item of an empty tuple.
                whole = Value(whole.term, Record(tuple, (Plain.ANY,) * len(target.elts)))
            if not is_named_tuple(whole):
                raise InputError("only a named tuple can be unpacked")
            parts = fields(whole)
        if len(parts) != len(target.elts):
            raise InputError(f"there are {len(parts)} values to unpack")
        return reduce(lambda scope, pair: scope.bound(*pair), zip(target.elts, parts, strict=True), self)

    def assigned(self, target: ast.expr, value: Any) -> "Scope":
        lambdas = (node for node in ast.walk(source(self.function)) if isinstance(node, ast.Lambda))
        if changed := _names(target) & self.local.keys() & set().union(*map(_names, lambdas)):
            raise InputError(f"{min(changed)} is used by a lambda, so it may be assigned only once")
        return self.bound(target, value)

    def survives(self, loop: ast.For) -> bool:
        """Whether a loop binds only new names. Otherwise one round would affect the next, or what follows."""
        return not _assigned(loop) & self.local.keys()


class Closure(NamedTuple):
    tree: ast.Lambda
    scope: Scope

    def entered(self, arguments: tuple[Any, ...]) -> Scope:
        names = [node.arg for node in ast.walk(self.tree.args) if isinstance(node, ast.arg)]
        if not len(names) == len(self.tree.args.args) == len(arguments):
            raise InputError("a lambda takes one plain parameter for each of its arguments")
        return self.scope.extended(dict(zip(names, arguments, strict=True)))


class Untranslatable(InputError):
    """The message ends with the place."""


class Place(NamedTuple):
    """Gives an error the line of the innermost code that it is about."""

    tree: ast.stmt | ast.expr
    scope: Scope

    def __enter__(self) -> None:
        pass

    def __exit__(self, _type: object, error: BaseException | None, _trace: object) -> None:
        if isinstance(error, InputError) and not isinstance(error, Untranslatable):
            place = f"{self.scope.function.__code__.co_filename}, line {self.tree.lineno}"
            raise Untranslatable(f"{error} ({place})") from None


@lru_cache(maxsize=256)
def source(function: FunctionType) -> ast.FunctionDef:
    code, tree = function.__code__, None
    with suppress(OSError, SyntaxError):
        tree = ast.parse(textwrap.dedent(inspect.getsource(code))).body[0]
    if not isinstance(tree, ast.FunctionDef) or tree.name != code.co_name:
        raise InputError(f"the source of {function.__name__} is not to be had as a `def`")
    if inspect.isgeneratorfunction(function):
        raise InputError(f"{function.__name__} must return its result, and not yield")
    return ast.increment_lineno(tree, code.co_firstlineno - 1)


def _names(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


@lru_cache(maxsize=256)
def _assigned(tree: ast.AST) -> set[str]:
    nested = [node for node in ast.walk(tree) if isinstance(node, ast.For | ast.Assign | ast.AnnAssign)]
    targets = (
        t for node in nested for t in (node.targets if isinstance(node, ast.Assign) else [node.target])
    )
    return set().union(*map(_names, targets))
