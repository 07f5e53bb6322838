"""Takes the steps of training. Each core works out a step by itself, and none waits."""

import random
import threading
from collections.abc import Iterator
from itertools import islice

import torch
from torch import Tensor

from training.network import Network, Weights
from training.sampling import Row
from training.scoring import loss_of

BATCH = 12
WARM_UP_STEPS = 20
SMOOTHING = 0.02  # The labels are a model's, and some are wrong.
# An example with less loss teaches little. Its gradient is worked out only now and then, and
# counts for that much more.
EASY, LEAST_CHANCE = 0.3, 0.15


class Learner:
    """Safe to share between threads."""

    def __init__(
        self, network: Network, learned: Weights, rows: Iterator[Row], rate: float, steps: int
    ) -> None:
        self._network, self._learned, self._rows = network, learned, rows
        self._optimiser = torch.optim.AdamW(learned.values(), rate, (0.9, 0.98), fused=True)
        self._schedule = torch.optim.lr_scheduler.LambdaLR(
            self._optimiser, lambda at: min((at + 1) / WARM_UP_STEPS, 1, 1.6 * (1 - at / steps))
        )
        self._drawing, self._updating = threading.Lock(), threading.Lock()

    def weights(self) -> dict[str, Tensor]:
        """A copy, which no other step changes."""
        with self._updating:
            return {name: weight.clone() for name, weight in self._learned.items()}

    def step(self, number: int) -> float:
        """Learns from one batch, and gives its mean loss."""
        with self._drawing:
            batch = list(islice(self._rows, BATCH))
        own = {name: weight.requires_grad_() for name, weight in self.weights().items()}
        chance, total = random.Random(number), 0.0
        for ids, labels in batch:
            scores = self._network.scores(ids, own)
            loss = loss_of(scores.detach(), labels).item()
            share = min(max(loss / EASY, LEAST_CHANCE), 1)
            if chance.random() < share:
                (loss_of(scores, labels, SMOOTHING) / share / BATCH).backward()
            total += loss
        with self._updating:
            for name, weight in self._learned.items():
                weight.grad = own[name].grad
            torch.nn.utils.clip_grad_norm_(self._learned.values(), 1.0)
            self._optimiser.step()
            self._schedule.step()
        return total / BATCH
