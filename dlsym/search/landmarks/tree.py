"""Refuting one budget by branch and cut.

Workers explore the tree in pieces, each from one open node. They also have the kernel check the pieces, so
that the main thread only links them to the proof. A piece is checked while the nodes that it leaves are
explored, which keeps two cores busy even on a tree that is one long path.
"""

import logging
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from dlsym.core.data.bitsets import first_of_each
from dlsym.core.documents.certificate import Document
from dlsym.core.errors import InputError, LimitError
from dlsym.core.formulas.decision_list import DecisionList
from dlsym.core.processes import Delegated, processes
from dlsym.kernel.lists.landmarks import piece_sets
from dlsym.kernel.lists.tree import Checked, LandmarkProof, check_piece
from dlsym.kernel.refusal import Refusal
from dlsym.search.landmarks.compiled.branching import SearchNode
from dlsym.search.landmarks.orbits import Orbits
from dlsym.search.landmarks.pieces import Explored, explore
from dlsym.search.landmarks.rule_pool import RulePool
from dlsym.search.runtime.budget import SECOND
from dlsym.search.runtime.schedule import Steps, Task, Workers, report
from dlsym.search.state import ExactSearch

_WORTH_SENDING, _REMOTE_QUOTA = SECOND // 10, SECOND // 4
_SYMMETRIC_QUOTA = SECOND // 60  # Orbits are dropped only between pieces.
_THREADS_SUFFICE = 2  # For more cores, checking in threads would make them wait for the interpreter's lock.
_WORTH_A_PROCESS = 2 * SECOND
_CHECKING_IS_FASTER = 4
_WORK_A_RULE, _LONGEST_QUOTA = 3000, 2 * SECOND // 5  # Starting a piece takes time for each rule.
_WORTH_A_PIECE = 10_000  # Each step is checked on all the rules of its piece, so far fewer get their own.
_MOST_KNOWN, _WORK_A_KNOWN_WORD = 3000, 4000

_LOG = logging.getLogger("dlsym")

_Check = Callable[[Document], Checked]


class _Branch(NamedTuple):
    """An open node, under the name that the kernel has for it. The rest is as in `Narrowed`."""

    name: tuple[int, int]
    node: SearchNode
    record: Document
    symmetric: bool


class _Done(NamedTuple):
    explored: Explored
    checked: Checked | None


def _with_check(exploration: Callable[[], Explored], heading: Document, check: _Check) -> _Done:
    explored = exploration()
    piece = {**explored.piece, **heading}
    checked = None
    with suppress(LimitError):  # Linking will meet it again, and give the tree up.
        checked = None if explored.complete else check(piece)
    return _Done(explored._replace(piece=piece), checked)


class SearchTree:
    """`found` is a list within the budget for the pool's groups, once one is met.

    The tree is `overgrown` if the disk, the memory or the kernel has no room for more of its proof.
    """

    def __init__(
        self, search: ExactSearch, pool: RulePool, proof: LandmarkProof, root: SearchNode, orbits: Orbits
    ) -> None:
        """The relaxation of each open node starts from that of `root`, in which all rules are live."""
        self.proof, self.work = proof, 0
        self.found: DecisionList | None = None
        self._search, self._pool, self._orbits = search, pool, orbits
        self.overgrown = False
        self._check_here: _Check = partial(check_piece, proof.symmetries)
        self._checkers: Delegated[Document, Checked] | None = None
        self._known = root.cuts[:0]  # The landmarks that the latest pieces have used.
        self._waiting: list[_Branch] = []
        self._unchecked: deque[tuple[_Branch, Explored]] = deque()
        self._exploring = self._unlinked = 0  # Pieces that this machine is exploring, or has yet to link.
        for name, (budget, taken, live) in proof.open.items():
            rules = np.concatenate([taken, live])
            node = root._replace(budget=budget, taken=len(taken), rules=rules, x=root.x[rules])
            self._waiting.append(self._branch(name, node))

    @property
    def _wanted(self) -> bool:
        return self.found is None and not self.overgrown and self.proof.budget < self._search.cost

    def grow(self) -> Steps[None]:
        """Until the tree is closed, or a list within its budget turns up here or elsewhere."""
        vital = self._vital()
        try:
            while self.proof.open and self._wanted:
                cluster = self._search.cluster if self.work > _WORTH_SENDING else None
                if self._unchecked:
                    yield Task(vital(self._locally_checked(*self._unchecked.popleft())), vital(self._checked))
                elif cluster is None and self._waiting:
                    branch, self._exploring = self._waiting.pop(), self._exploring + 1
                    run = self._exploration(branch, self._quota(branch))
                    yield Task(vital(run), vital(partial(self._explored, branch)))
                elif cluster is not None and not (self._exploring or self._unlinked):
                    yield from self._grow_on(cluster)
                else:
                    yield None
        finally:
            if self._checkers is not None:
                self._checkers.close()

    def _grow_on(self, cluster: Workers) -> Steps[None]:
        """Dask reruns the pieces of a lost worker. If the cluster fails altogether, they come back here."""
        sent: dict[Future[Any], _Branch] = {}
        while (self._waiting or sent) and self._wanted and self._search.cluster is not None:
            try:
                while self._waiting and len(sent) < cluster.window:
                    branch = self._waiting[-1]
                    future = cluster.executor.submit(self._remote_task(branch))
                    sent[future] = self._waiting.pop()
                ready = {future: future.result() for future in wait(sent, 0.02, FIRST_COMPLETED).done}
            except Exception as error:
                self._leave_cluster(error)
                break
            for future, result in ready.items():
                if self._search.settings.trust_workers:
                    del sent[future]
                    self._finish(result)
                else:
                    yield self._checking(sent.pop(future), result)
            yield report(SECOND // 100)
        self._waiting += sent.values()
        yield None

    def _remote_task(self, branch: _Branch) -> Callable[[], Explored | _Done]:
        exploration = self._exploration(branch, _REMOTE_QUOTA)
        if self._search.settings.trust_workers:
            return partial(_with_check, exploration, self._heading(branch), self._check_here)
        return exploration

    def _checking(self, branch: _Branch, explored: Explored) -> Task:
        """Check on this machine what a worker of the cluster has explored."""
        check = self._locally_checked(branch, explored)

        def run() -> _Done | Exception:
            try:
                return check()
            except (Refusal, InputError) as error:
                return error

        def finish(outcome: _Done | Exception) -> int:
            if isinstance(outcome, _Done):
                self._finish(outcome)
                return explored.work // _CHECKING_IS_FASTER
            self._leave_cluster(outcome)
            self._waiting.append(branch)
            return 0

        vital = self._vital()
        return Task(vital(run), vital(finish))

    def _leave_cluster(self, error: Exception) -> None:
        if self._search.cluster is not None:
            _LOG.warning("the cluster failed, so the search goes on here: %r", error)
        self._search.cluster = None

    def _locally_checked(self, branch: _Branch, explored: Explored) -> Callable[[], _Done]:
        jobs = self._search.settings.jobs
        worth_processes = jobs > _THREADS_SUFFICE and self.work > jobs * _WORTH_A_PROCESS
        if self._checkers is None and worth_processes and (pools := processes(jobs)):
            self._checkers = Delegated(self._check_here, pools)
        return partial(
            _with_check, lambda: explored, self._heading(branch), self._checkers or self._check_here
        )

    def _heading(self, branch: _Branch) -> Document:
        return {**self.proof.heading(branch.name), **branch.record}

    def _branch(self, name: tuple[int, int], node: SearchNode) -> _Branch:
        return _Branch(name, *self._orbits.narrowed(node, self.proof.symmetries))

    def _quota(self, branch: _Branch) -> int:
        """Long pieces waste less, but hold up the heuristics, which matter until the last tree."""
        last = self.proof.budget == self._search.cost - 1
        wanted = max(_WORK_A_RULE * len(branch.node.rules), self.work // 8 if last else 0)
        return max(self._search.long_quota, min(wanted, _LONGEST_QUOTA))

    def _exploration(self, branch: _Branch, quota: int) -> Callable[[], Explored]:
        quota = min(quota, _SYMMETRIC_QUOTA) if branch.symmetric else quota
        narrow = min(len(branch.node.rules) // 3, len(branch.node.rules) - _WORTH_A_PIECE)
        known = self._known[: quota // (_WORK_A_KNOWN_WORD * self._known.shape[1])]
        return partial(explore, self._pool.problem, branch.node, quota, self._search.seed(), known, narrow)

    @contextmanager
    def _vital(self) -> Iterator[None]:
        """Later pieces build on each one, so the tree cannot go on if one is lost."""
        try:
            yield
        except Exception:
            self.overgrown = True
            raise

    def _explored(self, branch: _Branch, explored: Explored) -> int:
        """Results come in order, so this piece is linked before the check of any that follows from it."""
        self._exploring, self._unlinked = self._exploring - 1, self._unlinked + 1
        self._unchecked.append((branch, explored))
        self._go_on_from(explored, len(self.proof.pieces) + self._unlinked)
        return explored.work - explored.work // _CHECKING_IS_FASTER

    def _checked(self, done: _Done) -> int:
        self._unlinked -= 1
        self._link(done)
        return done.explored.work // _CHECKING_IS_FASTER

    def _finish(self, done: _Done) -> None:
        """A piece from the cluster may be faulty, so nothing follows from it before it is checked."""
        self._link(done)
        self._go_on_from(done.explored, len(self.proof.pieces))

    def _go_on_from(self, explored: Explored, origin: int) -> None:
        """`origin` is the piece's number in the proof."""
        piece, left, complete, work = explored
        self.work += work
        if complete and self.found is None and self.proof.budget < self._search.cost:
            self.found = self._pool.ordered(left[-1].rules[: left[-1].taken])
        elif self._wanted:
            known = np.concatenate([piece_sets(piece, self._pool.problem.everything), self._known])
            self._known = known[first_of_each(known)[:_MOST_KNOWN]]
            self._waiting += [self._branch((origin, node.number), node) for node in left]

    def _link(self, done: _Done) -> None:
        if done.explored.complete or not self._wanted:
            return
        try:
            self.proof.extend(done.explored.piece, done.checked)
        except (OSError, LimitError) as error:
            _LOG.warning("the proof of a higher bound is given up, as it cannot be kept: %s", error)
            self.overgrown = True
        if not self.proof.open:
            self._search.ledger.admit_landmarks(self.proof)
