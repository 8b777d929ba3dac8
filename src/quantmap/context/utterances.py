"""Guessing a sentence's quantifier from its wording, where the model does not know the pair.

"Owls can be kept in barns" hedges, and "Owls must eat" does not. This is logistic regression on a
sentence's vector and its common words, trained on model-labelled sentences.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from quantmap.english.embedders import ENCODER
from quantmap.english.norms import FOLDER
from quantmap.language.quantifying import ADVERBS, DETERMINERS
from quantmap.mapping.calibration import Calibration
from quantmap.quantifiers.scale import SOME

FILES = sorted(FOLDER.glob("sentences/*.txt"))
COMMON_WORDS, WORD_WEIGHT = 300, 0.3
_QUANTIFYING = re.compile(
    rf"^\W*(?:not )?(?:{'|'.join(DETERMINERS)}|many|several) |\b(?:{'|'.join(ADVERBS)}) "
)


@dataclass(frozen=True)
class Wording:
    words: list[str]
    calibration: Calibration

    @classmethod
    def fit(cls) -> Self:
        """On sentences with some, most or all: one who says a generic does not mean few or no."""
        lines = [line for path in FILES for line in path.read_text("utf-8").lower().splitlines()]
        kept = [line for line in lines if DETERMINERS.get(line.partition(" ")[0], -1) >= SOME]
        labels = np.array([DETERMINERS[line.partition(" ")[0]] for line in kept])
        counts = Counter(word for line in kept for word in sorted(_words(bare(line))))
        words = [word for word, _ in counts.most_common(COMMON_WORDS)]
        return cls(words, Calibration.fit(_predictors(kept, words), labels))

    def probabilities(self, sentences: Sequence[str]) -> np.ndarray:
        return self.calibration.probabilities(_predictors(sentences, self.words))


def bare(sentence: str) -> str:
    """Without the quantifier that it states, which a prediction must not see."""
    return _QUANTIFYING.sub("", sentence.lower(), count=1).rstrip(".! ") + "."


def _words(text: str) -> set[str]:
    return set(re.findall("[a-z']+", text))


def _predictors(sentences: Sequence[str], words: list[str]) -> np.ndarray:
    texts, columns = list(map(bare, sentences)), {word: i for i, word in enumerate(words)}
    present = np.zeros((len(texts), len(words)), np.float32)
    for row, text in zip(present, texts, strict=True):
        row[[columns[word] for word in _words(text) if word in columns]] = WORD_WEIGHT
    return np.hstack([ENCODER.embed(texts), present])
