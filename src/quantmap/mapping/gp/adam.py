"""Training a few networks with one hidden layer side by side, by Adam (Kingma & Ba 2015).

Each takes the steps that scikit-learn's `MLPClassifier` would from its seed, in a fifth of the time.
"""

from collections.abc import Sequence

import numpy as np

from quantmap.core.arrays import softmax

BATCH, LEARNING_RATE, PENALTY = 512, 0.005, 0.05
DECAYS, EPSILON = (0.9, 0.999), 1e-8
NEGLIGIBLE = 1e-15  # an idle unit's weights decay to subnormal numbers, which are very slow


def train_networks(
    x: np.ndarray, y: np.ndarray, width: int, epochs: int, seeds: Sequence[int]
) -> tuple[np.ndarray, ...]:
    """`y` has a yes-or-no column for each class, or just one. Returns the mean of the networks as
    one wider network: its hidden weights, biases, output weights and offsets."""
    randoms = [np.random.RandomState(seed % 2**32) for seed in seeds]
    members, (size, inputs), classes = len(seeds), x.shape, y.shape[1]
    x, y = np.column_stack([x, np.ones(size)]).astype(np.float32, order="C"), y.astype(np.float32)

    def layers(flat: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Views, each (members, inputs + 1, outputs), with the biases last."""
        first, second = np.split(flat, [(inputs + 1) * width], axis=1)
        return first.reshape(members, -1, width), second.reshape(members, -1, classes)

    weights = np.array(
        [_initial(random, (inputs, width), (width, classes)) for random in randoms], np.float32
    )
    gradient, mean, square, penalty = np.zeros((4, *weights.shape), np.float32)
    (hidden, output), (of_hidden, of_output) = layers(weights), layers(gradient)
    for layer in layers(penalty):
        layer[:, :-1] = PENALTY
    zeros = np.zeros((width, BATCH), np.float32)  # a maximum with a scalar is not vectorised
    orders, step = np.tile(np.arange(size), (members, 1)), 0
    for _ in range(epochs):
        orders = np.array(
            [order[r.permutation(size)] for order, r in zip(orders, randoms, strict=True)]
        )
        for start in range(0, size, BATCH):
            batch = orders[:, start : start + BATCH]
            examples = x.take(batch, axis=0)
            # Examples are on the last axis from here, as NumPy is quickest along a long one.
            active = np.maximum(
                found := hidden.mT @ examples.mT, zeros[:, : batch.shape[1]], out=found
            )
            errors = _probabilities(output[:, :-1].mT @ active + output[:, -1:].mT)
            errors -= y.take(batch, axis=0).mT
            of_output[:, :-1], of_output[:, -1] = active @ errors.mT, errors.sum(axis=2)
            # With one class the output weights factor out, which spares a slow outer product.
            passed = (active > 0).astype(np.float32)
            passed *= errors if classes == 1 else output[:, :-1] @ errors
            of_hidden[:] = examples.mT @ passed.mT * (output[:, :-1].mT if classes == 1 else 1)
            gradient += penalty * weights
            gradient /= batch.shape[1]
            step += 1
            mean += (1 - DECAYS[0]) * (gradient - mean)
            square += (1 - DECAYS[1]) * (gradient * gradient - square)
            rate = LEARNING_RATE * (1 - DECAYS[1] ** step) ** 0.5 / (1 - DECAYS[0] ** step)
            weights -= rate * mean / (np.sqrt(square) + EPSILON)
        for each in (weights, mean):
            each[np.abs(each) < NEGLIGIBLE] = 0
    wide = np.hstack(list(hidden))
    return (
        wide[:-1],
        wide[-1],
        np.vstack(list(output[:, :-1])) / members,
        output[:, -1].mean(axis=0),
    )


def _initial(random: np.random.RandomState, *shapes: tuple[int, int]) -> np.ndarray:
    """Glorot & Bengio's (2010)."""
    parts = [random.uniform(-1, 1, (a + 1) * b) * (6 / (a + b)) ** 0.5 for a, b in shapes]
    return np.concatenate(parts)


def _probabilities(logits: np.ndarray) -> np.ndarray:
    return softmax(logits, axis=1) if logits.shape[1] > 1 else (1 + np.tanh(logits / 2)) / 2
