"""How far the network's scores are from the labels: for one example, and for those held out."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from training.example import OTHER, OTHER_FIGURE, SHOWN, UNLABELLED
from training.network import Network, Weights
from training.sampling import GROUPS, Row

FIGURE_WEIGHT = 12  # Of a value or another figure. They are few, and the other words are easy.


def loss_of(scores: Tensor, labels: Tensor, smoothing: float = 0) -> Tensor:
    """Each example counts alike, however many words it has."""

    def mean(scores: Tensor, labels: Tensor, weights: Tensor | float = 1) -> Tensor:
        each = functional.cross_entropy(scores, labels, reduction="none", label_smoothing=smoothing)
        counted = weights * (labels != UNLABELLED)
        return (each * counted).sum() / counted.sum().clamp(min=1)

    of_question, of_passage, tags = (scores[:, group] for group in GROUPS)
    weights = torch.where(labels[2] > OTHER, FIGURE_WEIGHT, 1)
    return (
        0.3 * mean(of_question[:1], labels[0, :1])
        + mean(of_question[1:], labels[0, 1:])
        + 0.8 * mean(of_passage, labels[1])
        + 3 * mean(tags, _tags_of(labels), weights)
    )


def _tags_of(labels: Tensor) -> Tensor:
    return labels[2].masked_fill(labels[2] == OTHER_FIGURE, OTHER)


@torch.no_grad()
def measure(network: Network, learned: Weights, held_out: Sequence[Row]) -> tuple[str, float]:
    """Figures on the held-out subjects, and the temperature that best calibrates the verdicts."""
    scored = [(network.scores(row.ids, learned), row.labels) for row in held_out]
    verdicts = torch.stack([scores[0, GROUPS[0]] for scores, _ in scored])
    truth = torch.stack([labels[0, 0] for _, labels in scored])
    verdicts, truth = verdicts[truth != UNLABELLED], truth[truth != UNLABELLED]
    temperature = min(
        (step / 10 for step in range(5, 30)),
        key=lambda degrees: float(functional.cross_entropy(verdicts / degrees, truth)),
    )
    shown = (verdicts / temperature).softmax(-1)[:, SHOWN]
    sound, defective = shown[truth == SHOWN], shown[truth != SHOWN]
    bar = defective.quantile(0.95)
    tags = torch.cat([s[:, GROUPS[2]].argmax(-1)[of[2] != UNLABELLED] for s, of in scored])
    right = torch.cat([_tags_of(labels)[labels[2] != UNLABELLED] for _, labels in scored])
    found, wanted = tags != OTHER, right != OTHER
    return (
        f"AUC {(sound[:, None] > defective).float().mean():.3f}; at {bar:.2f}, 95% of defects are "
        f"caught and {(sound > bar).float().mean():.0%} of sound answers pass; values' F1 "
        f"{2 * (found & wanted).sum() / (found.sum() + wanted.sum()):.3f}"
    ), temperature
