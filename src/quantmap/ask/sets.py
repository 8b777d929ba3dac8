"""The one evaluator of claims: how much of a subject has a predicate, from beliefs about atoms.

Within a kind, atoms are taken to be independent. A general kind is the sum of its kinds, each of
the same weight. Doubt is carried by draws: in each, every kind has one share on every atom.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil, floor

import numpy as np

from quantmap.ask.beliefs import Belief, Beliefs
from quantmap.core.arrays import objects
from quantmap.language.quantifying import step_of
from quantmap.logic.forms import (
    ANYTHING,
    NONE,
    NOT_ALL,
    SOME,
    And,
    Atom,
    Claim,
    Formula,
    Is,
    Not,
    assuming,
    atoms_of,
    independent_share,
    truth,
)
from quantmap.model.labels import Labels
from quantmap.quantifiers.scale import QUANTIFIERS

DRAWS, MOST_CELLS = 2000, 1_000_000  # fewer draws for many kinds
EXAMPLES = 5
UNSTATED = 0.05  # the share from which doubts about many kinds count, though none is a witness
POSSIBLE = 1e-3  # the least chance of what is said of an individual, whatever the model believes


@dataclass(frozen=True)
class Evaluation:
    claim: Claim
    source: Beliefs
    kinds: list[str]
    beliefs: dict[Atom, Belief]
    size: int
    is_general: bool
    left_out: int = 0  # kinds that the subject is not taken to mean

    @classmethod
    def of(cls, claim: Claim, source: Beliefs, kinds: list[str] | None = None) -> "Evaluation":
        """A general kind keeps its own answer on a lone feature, so that this is the same everywhere."""
        heads = [Is(kind) for kind in claim.kinds] * (len(claim.kinds) == 1)
        restriction, predicate = (assuming(f, heads) for f in (claim.restriction, claim.predicate))
        rival = claim.rival and assuming(claim.rival, heads)
        claim = replace(claim, restriction=restriction, predicate=predicate, rival=rival)
        atoms = atoms_of(predicate, rival or ANYTHING, restriction)
        for kind in claim.kinds if atoms else ():
            source.choose_sense(kind, atoms[0])

        def over(named: list[str], is_general: bool) -> "Evaluation":
            meant = named
            if is_general and not kinds:
                meant = source.answerer.kinds.meant(named, (atom.feature for atom in atoms))
            size = min(DRAWS, max(100, MOST_CELLS // len(meant)))
            found = {atom: source.about(meant, atom, size) for atom in atoms}
            return cls(claim, source, meant, found, size, is_general, len(named) - len(meant))

        if kinds or not claim.kinds:
            return over(kinds or source.answerer.table.concepts, True)
        own = over(list(claim.kinds), False)
        if own.is_settled or not (
            own.has_overlap or own.is_induced or any(b.is_blank.any() for b in own.beliefs.values())
        ):
            return own
        under = [each for kind in claim.kinds for each in source.kinds_under(kind) or [kind]]
        return over(list(dict.fromkeys(under)), True) if len(under) > len(claim.kinds) else own

    @cached_property
    def is_settled(self) -> bool:
        """Whether its words alone make it true of all or of none."""
        return not self.claim.rival and not all(self._regions(f).any() for f in self._sides)

    @property
    def has_overlap(self) -> bool:
        parts = self.claim.predicate, self.claim.rival or ANYTHING
        return any(len(atoms_of(self.claim.restriction, part)) > 1 for part in parts)

    @property
    def is_induced(self) -> bool:
        return any(belief.is_induced for belief in self.beliefs.values())

    @property
    def is_void(self) -> bool:
        return not self._regions(ANYTHING).any()

    @cached_property
    def shares(self) -> np.ndarray:
        """In each draw, or NaN where the subject is empty."""
        return (
            np.full(self.size, self.share) if self.is_settled else self.drawn(self.claim.predicate)
        )

    @property
    def share(self) -> float:
        if self.is_settled:
            return float(self._regions(self.claim.predicate).any())
        return self.share_of(self.claim.predicate)

    def share_of(self, predicate: Formula) -> float:
        within, whole = (self.sizes(each).sum() for each in (predicate, ANYTHING))
        return float(within / whole) if whole else 0.0

    @property
    def probabilities(self) -> np.ndarray:
        """Of each quantifier, given that there is such a thing, unless the model knows of none."""
        is_empty = np.isnan(self.shares) & self.sizes(ANYTHING).any()
        found = np.nan_to_num(self.shares[~is_empty])
        counts = np.bincount(
            step_of(100 * found) if len(found) else [0], minlength=len(QUANTIFIERS)
        )
        return np.asarray(counts / counts.sum())

    @property
    def probability(self) -> float:
        """That the claim is true."""
        claim, shares, is_empty = self.claim, self.shares, np.isnan(self.shares)
        if claim.name:
            return self.share
        if claim.rival:
            return float(np.mean(shares > self.drawn(claim.rival) + 1e-12))
        assert claim.shares
        is_true = (
            np.isin(step_of(100 * shares), claim.holds) if claim.holds else claim.shares.has(shares)
        )
        if claim.shares in (NONE, SOME, NOT_ALL):
            return float(np.where(is_empty, claim.shares == NONE, is_true).mean())
        return float(is_true[~is_empty].mean()) if not is_empty.all() else 0.0

    @property
    def is_known(self) -> bool:
        """Most of the subject has known answers; or one known kind is enough to prove the claim."""
        if self.is_settled:
            return True
        if not (whole := self.sizes(ANYTHING)).sum():
            return self.claim.shares in (NONE, SOME) and self.known_kinds.mean() >= 0.5
        has, lacks = self.examples
        deciding = (
            has if self.claim.shares in (NONE, SOME) else lacks * (self.claim.shares == NOT_ALL)
        )
        return bool(deciding) or bool(whole @ self.known_kinds >= whole.sum() / 2)

    @cached_property
    def known_kinds(self) -> np.ndarray:
        """What is given of an individual need not be known."""
        atoms = atoms_of(self.claim.predicate) if self.claim.name else self.beliefs
        return np.asarray(
            np.all([np.ones(len(self.kinds)), *(self.beliefs[a].known for a in atoms)], axis=0)
        )

    @cached_property
    def examples(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Kinds that are known to have members with the predicate, and without. Familiar ones first."""
        if not self.is_general or self.is_settled:
            return (), ()
        has, lacks = (self._sure_sizes(side) for side in self._sides)
        labels = self.source.answerer.table.labels
        return clearest(labels, self.kinds, has), clearest(labels, self.kinds, lacks)

    @property
    def bounds(self) -> tuple[float, float] | None:
        """Of the share, under any overlap of the atoms within each kind."""
        if self.is_settled or not self.has_overlap:
            return None
        (least, most), (fewest, others) = (
            (part.sum() for part in self._overlaps(side)) for side in self._sides
        )
        low, high = least / max(least + others, 1e-9), most / max(most + fewest, 1e-9)
        low, high = min(low, self.share), max(high, self.share)
        return floor(round(100 * low, 6)) / 100, ceil(round(100 * high, 6)) / 100

    def sizes(self, predicate: Formula) -> np.ndarray:
        """For each kind, the share of it that is in the subject and has the predicate."""
        shares = [self._point(atom) for atom in self.beliefs]
        return np.zeros(len(self.kinds)) + independent_share(self._regions(predicate), shares)

    def drawn(self, predicate: Formula) -> np.ndarray:
        has, lacks = (self.drawn_sizes(side) for side in (predicate, Not(predicate)))
        with np.errstate(invalid="ignore"):
            shares = has.sum(axis=1) / (has + lacks).sum(axis=1)
        if len(self.kinds) == 1:
            return np.asarray(shares)
        # A kind that the model says has none is no witness, though it may be a little unsure.
        is_none, is_all = (
            ~sizes[:, self._sure_sizes(side) > 0].any(axis=1) & (part < UNSTATED)
            for sizes, side, part in ((has, predicate, shares), (lacks, Not(predicate), 1 - shares))
        )
        return np.select([is_none, is_all], [0, 1], shares)

    def drawn_sizes(self, predicate: Formula) -> np.ndarray:
        found = independent_share(self._regions(predicate), self._draws)
        return np.asarray(np.zeros((self.size, len(self.kinds))) + found).clip(0, 1)

    @cached_property
    def _draws(self) -> list[np.ndarray]:
        """Each atom's in an order of its own, so that the doubts are independent."""
        random = np.random.default_rng(0)
        return [belief.draws[random.permutation(self.size)] for belief in self.beliefs.values()]

    @property
    def _sides(self) -> tuple[Formula, Formula]:
        return self.claim.predicate, Not(self.claim.predicate)

    def _sure_sizes(self, predicate: Formula) -> np.ndarray:
        """Some pets fly and some have fur, which does not make pets a witness of both at once."""
        least = self._overlaps(predicate)[0] if self.has_overlap else self.sizes(predicate)
        return np.asarray(least.round(6) * self.known_kinds)

    def _overlaps(self, predicate: Formula) -> tuple[np.ndarray, np.ndarray]:
        from quantmap.logic.venn import overlap_bounds  # SciPy is slow to import

        if predicate not in self._solved:
            shares = np.column_stack([self._point(atom) for atom in self.beliefs])
            self._solved[predicate] = overlap_bounds(shares, self._regions(predicate))
        return self._solved[predicate]

    @cached_property
    def _solved(self) -> dict[Formula, tuple[np.ndarray, np.ndarray]]:
        return {}

    def _regions(self, predicate: Formula) -> np.ndarray:
        return truth(And((self.claim.restriction, predicate)), list(self.beliefs))

    def _point(self, atom: Atom) -> np.ndarray:
        belief, is_given = self.beliefs[atom], atom in atoms_of(self.claim.restriction)
        shares = belief.stated if self.is_general or is_given else belief.share
        return shares.clip(POSSIBLE, 1 - POSSIBLE) if is_given and self.claim.name else shares


def clearest(labels: Labels, kinds: list[str], shares: np.ndarray) -> tuple[str, ...]:
    """Those with the most, and among them the familiar ones."""
    order = np.lexsort((-labels.familiarity(kinds), -np.digitize(shares, [0.2, 0.65])))
    return tuple(objects(kinds)[order[shares[order] > 0][:EXAMPLES]])
