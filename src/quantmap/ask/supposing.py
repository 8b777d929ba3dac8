"""A model's beliefs, as some premises change them.

A premise settles its own kind. The kinds under it inherit from it, unless the model knows better of
them and the premise is no news: that birds fly does not make penguins fly. News spreads to like kinds.
"""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from quantmap.ask import induction
from quantmap.ask.beliefs import HIGHS, LOWS, Belief, Beliefs, even_chances
from quantmap.core.arrays import objects
from quantmap.language.phrasing import listed_kinds, predicate_phrase
from quantmap.logic.forms import ANYTHING, EVERY, NONE, Atom, Claim, Has, Is, Range, literals
from quantmap.quantifiers.scale import FEW, MOST, NO

# A generic that is news is taken to hold of most or all (Cimpian et al. 2010); of all, nearly
# always, if it names a kind.
OF_A_FEATURE, OF_A_KIND = Range(0.75, 1), Range(0.95, 1)
# The chance of "all" or "no", where a range of shares reaches that; and where it is a generic's.
AT_AN_END, OF_ALL = 0.25, 0.6
EXPECTED_FROM = 0.2  # the model's own chance of a premise, under which it is news
NARROW = 0.5  # the widest range of shares that counts as knowing


class Told(NamedTuple):
    kind: str
    atom: Atom
    shares: Range | None  # None for a generic
    is_true: bool  # or the generic denies it
    sentence: str


@dataclass(frozen=True)
class Supposing(Beliefs):
    premises: list[tuple[str, Claim]] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)  # what it has drawn on

    def about(self, kinds: list[str], atom: Atom, size: int) -> Belief:
        found, told = self._own(kinds, atom, size), [t for t in self._told if t.atom == atom]
        # The general come first, so that the specific overwrite them.
        depths = {t.kind: sum(self.is_under([t.kind], o.kind)[0] for o in told) for t in told}
        told.sort(key=lambda each: depths[each.kind])
        settled, is_open = [(each, *self._settled(each, size)) for each in told], ~found.known
        under = {each.kind: self.is_under(kinds, each.kind) for each in told}
        news = {t.kind: belief for t, belief, is_news in settled if is_news and belief.known[0]}
        if news and isinstance(atom, Has) and not np.any(list(under.values()), axis=0).all():
            found = self._induced(kinds, found, news)
        for each, belief, is_news in settled:
            is_own, is_binding = (
                objects(kinds) == each.kind,
                is_news or each.shares in (EVERY, NONE),
            )
            found.put(under[each.kind] & (is_open | is_binding), _inherited(belief))
            found.put(is_own, belief)
            if under[each.kind].any():
                how = "is taken to mean that" if is_news else "fits the model's belief that"
                said = (
                    f"{belief.share[0]:.0%} of {listed_kinds([each.kind])} {predicate_phrase(atom)}"
                )
                self.steps.append(f"“{each.sentence}” {how} {said}.")
        return self._borrowed(kinds, atom, found)

    def is_under(self, kinds: list[str], other: str) -> np.ndarray:
        """By the premises, or else by the model."""
        chains = list(map(self.above, kinds))
        under = {other}
        if names := list({name: 1 for chain in chains if other not in chain for name in chain}):
            found = self.answers(names, Is(other))
            under |= set(objects(names)[found.known & (found.share >= LOWS[MOST])])
        return np.array([not under.isdisjoint(chain) for chain in chains])

    def above(self, kind: str) -> list[str]:
        """The kind, and those that the premises put it under, the nearest first."""
        found = [kind]
        for lower in found:
            for told in self._told:
                is_all = told.kind == lower and told.is_true and told.shares in (None, EVERY)
                if is_all and isinstance(told.atom, Is) and told.atom.kind not in found:
                    found.append(told.atom.kind)
        return found

    def _own(self, kinds: list[str], atom: Atom, size: int) -> Belief:
        """The model's. Where a premise brings a word that it has never met, it has only a wording's
        likeness to go by, and that must not pass for knowledge."""
        found = super().about(kinds, atom, size)
        if isinstance(atom, Is) or not any(each.atom == atom for each in self._told):
            return found
        met = [*filter(None, (self.answerer.table.labels, self.answerer.own_labels))]
        words = re.split("[_-]", atom.feature)
        is_met = all(any(word.rstrip("s") in labels.mentions for labels in met) for word in words)
        # A lone letter names a made-up property, as in "has protein K", unless that has labels.
        if any(re.fullmatch("[b-z]", word) for word in words):
            is_met = any(atom.feature in labels.features for labels in met)
        return found if is_met else replace(found, known=found.known & False)

    def _settled(self, told: Told, size: int) -> tuple[Belief, bool]:
        """What is believed of the premise's own kind, and whether the premise is news."""
        own = self._own([told.kind], told.atom, size)
        if (shares := told.shares) is None:
            if own.known[0] and (own.stated[0] > 0 if told.is_true else own.stated[0] < LOWS[2]):
                return own, False
            shares = OF_A_KIND if isinstance(told.atom, Is) else OF_A_FEATURE
            return within(shares if told.is_true else OF_A_KIND.of_the_rest(), size), True
        fitting = own.draws[shares.has(own.draws[:, 0])]
        if not own.known[0] or len(fitting) < EXPECTED_FROM * size:
            return within(shares, size), True
        return _of_draws(fitting[np.linspace(0, len(fitting) - 1, size).astype(int)]), False

    def _induced(self, kinds: list[str], found: Belief, news: dict[str, Belief]) -> Belief:
        """Premises that affirm spread their share, and those that deny take away the model's."""
        given, asked = (
            induction.profiles(self.answerer, [self.senses.get(name, name) for name in names])
            for names in (news, kinds)
        )
        is_placed, rows = np.linalg.norm(given, axis=1) > 0, np.flatnonzero(asked.any(axis=1))
        if not (is_placed.any() and len(rows)):
            return found
        names, draws = objects(news)[is_placed], (found.draws * found.known)[:, rows]
        having = np.array([news[name].share[0] >= 0.5 for name in names])
        for side in (~having, having):
            if side.any() and (side is having or draws.any()):
                value = np.mean([news[name].draws for name in names[side]], axis=0)
                reached = induction.spread(given[is_placed], side, asked[rows], len(draws))
                draws = np.where(reached, value, draws)
        found.put(rows, _of_draws(draws))
        self.steps.append(f"Other kinds are judged by their likeness to {listed_kinds(names)}.")
        return replace(found, is_induced=True)

    def _borrowed(self, kinds: list[str], atom: Atom, found: Belief) -> Belief:
        """A word that the model lacks is like what the premises say it is."""
        for row in np.flatnonzero(~found.known):
            for upper in self.above(kinds[row])[1:]:
                if (belief := self._own([upper], atom, len(found.draws))).known[0]:
                    found.put(np.array([row]), _inherited(belief))
                    lower, like = listed_kinds([kinds[row]]), listed_kinds([upper])
                    self.steps.append(f"The {lower} are taken to be like other {like}.")
                    break
        return found

    @cached_property
    def _told(self) -> list[Told]:
        """What the premises say of one kind on one atom. The rest of them speak through logic alone."""
        found = []
        for sentence, claim in self.premises:
            if len(claim.kinds) != 1 or claim.restriction != ANYTHING or claim.rival or claim.name:
                continue
            shares, kind = _as_meant(claim), claim.kinds[0]
            if shares and isinstance(getattr(claim.predicate, "part", claim.predicate), Atom):
                each = literals(claim.predicate)
            else:  # if so many have both, at least so many have each
                each = literals(claim.predicate, shares != NONE)
                shares = (
                    EVERY if shares == NONE else shares and Range(shares.low, 1, shares.is_low_open)
                )
            for atom, is_true in each if shares != Range() else ():
                own = shares and (shares if is_true else shares.of_the_rest())
                found.append(Told(kind, atom, own, is_true or bool(own), sentence))
        return found


def _as_meant(claim: Claim) -> Range | None:
    """To logic "few" is under half, but whoever says it means fewer than that."""
    if claim.shares and claim.holds == (NO, FEW):
        return claim.shares._replace(high=min(claim.shares.high, HIGHS[FEW]))
    return claim.shares


def within(shares: Range, size: int) -> Belief:
    """Of a kind about which only this is known."""
    chances = even_chances(size)
    is_generic = {shares, shares.of_the_rest()} & {OF_A_FEATURE, OF_A_KIND}
    low, high = ((OF_ALL if is_generic else AT_AN_END) * bool(shares.has(end)) for end in (0, 1))
    draws = np.interp(chances, [low, 1 - high], [shares.low, shares.high])
    return replace(_of_draws(draws), known=np.array([shares.high - shares.low <= NARROW]))


def _of_draws(draws: np.ndarray) -> Belief:
    share = draws.mean(axis=0)
    return replace(Belief.certain(0, len(share), 1), draws=draws, share=share, stated=share.copy())


def _inherited(belief: Belief) -> Belief:
    """If most birds have it, a kind of bird probably has it throughout."""
    chances = even_chances(len(belief.draws))
    return replace(belief, draws=(chances > 1 - belief.share) * 1.0)
