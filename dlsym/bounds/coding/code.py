"""A code names each member of a family by a word of one layout.

Shattering h points takes 2^h members, so h is at most the length of a code that has a word for each. That is
Donskoy's pVCD principle. A code gets its bound only when it has room: at all sizes, its words are proved to
be no fewer than the members. So the bound does not rest on the encoder or the decoder.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from io import StringIO
from itertools import islice, product
from typing import Any

from dlsym.bounds.coding.layout import Layout
from dlsym.bounds.families import DecisionLists, Family, Polynomials, Sums
from dlsym.bounds.numbers.evaluation import substitute
from dlsym.bounds.principles import Count, theorem
from dlsym.bounds.proving.derivation import Derivation
from dlsym.bounds.proving.inequalities import prove
from dlsym.bounds.proving.lemma import Lemma
from dlsym.bounds.proving.notation import written
from dlsym.bounds.symbols import Expression, s
from dlsym.core.deadline import Deadline
from dlsym.core.errors import InputError, LimitError, Undecided
from dlsym.formats.render.mathematics import plain
from dlsym.kernel.capacity.naming import Entry, Naming

MAX_WORD_BITS = 1 << 22
MAX_NAMED = 100_000

_SMALL = {"n": (1, 2, 3), "M": (1, 2)}
_MEMBERS_TRIED = 300


@dataclass(frozen=True)
class Word:
    """It prints with a dot between fields."""

    fields: tuple[str, ...]

    @property
    def bits(self) -> str:
        return "".join(self.fields)

    def __len__(self) -> int:
        return len(self.bits)

    def __str__(self) -> str:
        return ".".join(self.fields)


@dataclass(frozen=True, eq=False, repr=False)
class Code:
    """`pack(member, family)` gives the values of the layout, and `unpack(values, family)` the member."""

    name: str
    family: type[Family]
    layout: Layout
    pack: Callable[[Any, Any], Any]
    unpack: Callable[[Any, Any], Any]

    def length(self, family: Family | None = None, *, whole: bool = False) -> Expression:
        """In real logarithms or in whole bits, with the parameters that the family fixes put in."""
        formula = self.layout.whole_length if whole else self.layout.length
        return formula if family is None else substitute(formula, self._own(family).point)

    def bits(self, family: Family) -> int:
        """The length of each word."""
        return self._own(family).number(self.layout.whole_length)

    def encode(self, member: Any, family: Family) -> Word:
        """The word of a member. All of the family's parameters are numbers."""
        self._word_length(family)
        return Word(tuple(self.layout.write(self.pack(member, family), family.number)))

    def decode(self, word: Word | str, family: Family) -> Any:
        """The member that a word names. Dots between its fields are ignored."""
        bits = str(word).replace(".", "")
        if len(bits) != (length := self._word_length(family)) or bits.strip("01"):
            raise InputError(f"a word of {self.name} for {family} is {length:,} bits, each 0 or 1")
        stream = StringIO(bits)
        return self.unpack(
            self.layout.read(lambda width: int(stream.read(width) or "0", 2), family.number), family
        )

    def round_trip(self, family: Family, at_most: int | None = None) -> int:
        """Encode and decode the members, and return how many there were. One that changes is an error."""
        count = 0
        for count, member in enumerate(islice(family.members(), at_most), 1):  # noqa: B007
            if (decoded := self.decode(self.encode(member, family), family)) != member:
                raise InputError(f"the code {self.name} turns {member} into {decoded} in {family}")
        return count

    def naming(self, family: Sums | DecisionLists, deadline: Deadline) -> tuple[Naming, list[Any]]:
        """The table of the members that come back from their words unchanged, and a list of the others."""
        if isinstance(family, DecisionLists):
            family = replace(family, s=family.number(s))
        elif isinstance(family, Polynomials):
            family = replace(family, readout=None)  # A word holds a coefficient's bits, whatever its sign.
        if len(members := list(islice(family.members(), MAX_NAMED + 1))) > MAX_NAMED:
            raise LimitError(f"{family} has more than {MAX_NAMED:,} members")
        length, entries, lost = self._word_length(family), [], []
        for member in members:
            deadline.poll()
            if (word := self._faithful_word(member, family)) is None:
                lost.append(member)
            else:
                entries.append(Entry(word.bits, family.kernel_member(member)))
        return Naming(family.kernel_class(), length, tuple(entries), complete=not lost), lost

    @cached_property
    def room(self) -> Lemma:
        """The statement that it has as many words as the family has members, at all sizes."""
        count = self.family.count()
        then = f"log({count.size}) <= {written(self.length())}"
        return theorem(
            f"the code {self.name} has room for every member", {}, [then], count.using, count.given
        )

    def capacity(self, *, using: Iterable[Any] = (), time_limit: float = 10.0) -> Derivation:
        """The bound on the VC dimension, for all parameters.

        It is an `InputError` if the decoder fails on a small family, or if some family has more members than
        there are words. If neither that nor the contrary is proved, this raises `Undecided`, and `using` may
        offer lemmas as it does for `prove`.
        """
        for family in _small(self.family):
            self.round_trip(family, _MEMBERS_TRIED)
        given, then = self.room.statement.given, self.room.statement.then
        found = prove(
            then, given, using=[*self.room.using, *using], name=self.room.name, time_limit=time_limit
        )
        if found.counterexample is not None:
            place = ", ".join(f"{name} = {value}" for name, value in found.counterexample.items())
            raise InputError(f"the code {self.name} has fewer words than the family has members, at {place}")
        if found.derivation is None:
            raise Undecided(
                f"the code {self.name} is not shown to have room for every member at all sizes,"
                f" which needs {plain(then[0])}"
            )
        count = self.family.count().by(found.derivation.lemma.at(), *self.layout.rounding())
        lengths = [written(self.length(whole=whole)) for whole in (False, True)]
        return Derivation(count.capacity(f"The capacity bound of the code {self.name}", lengths))

    def __repr__(self) -> str:
        return f"<code {self.name} for {self.family.__name__}: {self.length(whole=True)} bits>"

    def _own(self, family: Family) -> Family:
        if not isinstance(family, self.family):
            raise InputError(f"{self.name} is a code for {self.family.__name__}, not for {family}")
        return family

    def _faithful_word(self, member: Any, family: Family) -> Word | None:
        try:
            word = self.encode(member, family)
            return word if self.decode(word, family) == member else None
        except InputError:  # A value does not fit its field, or what is decoded is no member.
            return None

    def _word_length(self, family: Family) -> int:
        if (length := self.bits(family)) > MAX_WORD_BITS:
            raise LimitError(f"a word of {self.name} is longer than the limit of {MAX_WORD_BITS:,} bits")
        return length


@cache
def count_by(*codes: Code) -> Count:
    """The count of a family, bounded by the lengths of some of its codes."""
    using = [reason for code in codes for reason in (code.room.at(), *code.layout.rounding())]
    return codes[0].family.count().by(*using)


def _small(family: Any) -> Iterator[Family]:
    for values in product(*(_SMALL.get(letter, (0, 1, 2)) for letter in family.letters)):
        try:
            yield family(**dict(zip(family.letters, values, strict=True)))
        except InputError:  # The values are outside the family's conditions.
            continue
