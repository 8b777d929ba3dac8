"""What the model's questions return."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Statement:
    concept: str
    feature: str
    text: str
    quantifier: str
    share: float
    probabilities: dict[str, float]
    confidence: float  # that the statement is true: "some" is true where "most" is
    source: str  # annotated or predicted
    notes: list[str]
    # False where the model is torn, or the word or feature is unlike any that it knows.
    known: bool = field(default=True, kw_only=True)


@dataclass(frozen=True)
class Generic(Statement):
    """The statement is about the feature itself: "Cats do not fly" gives "No cat flies"."""

    sentence: str
    negated: bool


@dataclass(frozen=True)
class Verdict(Generic):
    """`probability` is that the sentence holds. The statement is the model's own."""

    probability: float


@dataclass(frozen=True)
class Neighbour:
    concept: str
    similarity: float
    shared: list[str]
    only_word: list[str]  # features of the word that was asked about
    only_neighbour: list[str]
    source: str
    notes: list[str]
