"""Trains the judge on the examples, calibrates it on the held-out subjects, and writes it."""

import argparse
import time
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

from reviews.pipeline.models import judge_format
from reviews.pipeline.models.hub import model_file
from reviews.pipeline.models.judge_format import PairEncoder
from reviews.pipeline.models.loading import ENTAILMENT_MODEL
from training.batches import BATCH, GROUPS, Batch, batches
from training.example import OTHER, OTHER_FIGURE, SHOWN, UNLABELLED
from training.network import Network

WEIGHTS = Path(judge_format.__file__).with_name("judge.safetensors")
WARM_UP_STEPS = 20
STEPS_BETWEEN_SAVES = 100
HELD_OUT_EXAMPLES = 480
FIGURE_WEIGHT = 12  # Of a value or another figure. They are few, and the other words are easy.
SMOOTHING = 0.02  # The labels are a model's, and some are wrong.


def loss_of(scores: Tensor, labels: Tensor) -> Tensor:
    """Each example counts alike, however many words it has."""

    def mean(scores: Tensor, labels: Tensor, weights: Tensor | float = 1) -> Tensor:
        each = functional.cross_entropy(
            scores.mT, labels, reduction="none", label_smoothing=SMOOTHING
        )
        counted = weights * (labels != UNLABELLED)
        return ((each * counted).sum(1) / counted.sum(1).clamp(min=1)).mean()

    of_question, of_passage, tags = (scores[..., group] for group in GROUPS)
    weights = torch.where(labels[:, 2] > OTHER, FIGURE_WEIGHT, 1)
    return (
        0.3 * mean(of_question[:, :1], labels[:, 0, :1])
        + mean(of_question[:, 1:], labels[:, 0, 1:])
        + 0.8 * mean(of_passage, labels[:, 1])
        + 3 * mean(tags, _tags_of(labels), weights)
    )


def _tags_of(labels: Tensor) -> Tensor:
    return labels[:, 2].masked_fill(labels[:, 2] == OTHER_FIGURE, OTHER)


@torch.no_grad()
def measure(network: Network, held_out: Sequence[Batch]) -> tuple[str, float]:
    """Figures on the held-out subjects, and the temperature that best calibrates the verdicts."""
    network.eval()
    scored = [(network(batch.ids, batch.padding), batch.labels) for batch in held_out]
    network.train()
    verdicts = torch.cat([scores[:, 0, GROUPS[0]] for scores, _ in scored])
    truth = torch.cat([labels[:, 0, 0] for _, labels in scored])
    verdicts, truth = verdicts[truth != UNLABELLED], truth[truth != UNLABELLED]
    temperature = min(
        (step / 10 for step in range(5, 30)),
        key=lambda degrees: float(functional.cross_entropy(verdicts / degrees, truth)),
    )
    shown = (verdicts / temperature).softmax(-1)[:, SHOWN]
    sound, defective = shown[truth == SHOWN], shown[truth != SHOWN]
    bar = defective.quantile(0.95)
    tags = torch.cat([s[..., GROUPS[2]].argmax(-1)[of[:, 2] != UNLABELLED] for s, of in scored])
    right = torch.cat([_tags_of(labels)[labels[:, 2] != UNLABELLED] for _, labels in scored])
    found, wanted = tags != OTHER, right != OTHER
    return (
        f"AUC {(sound[:, None] > defective).float().mean():.3f}; at {bar:.2f}, 95% of defects are "
        f"caught and {(sound > bar).float().mean():.0%} of sound answers pass; values' F1 "
        f"{2 * (found & wanted).sum() / (found.sum() + wanted.sum()):.3f}"
    ), temperature


def save(network: Network, path: Path, temperature: float) -> None:
    weights = {name: weight.detach().half() for name, weight in network.learned.items()}
    weights["temperature"] = torch.tensor([temperature])
    unfinished = path.with_suffix(".part")
    save_file(weights, unfinished)
    unfinished.replace(path)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    parser.add_argument("--steps", type=int, default=4000)
    parser.add_argument("--rate", type=float, default=6e-4)
    parser.add_argument("--layers", type=int, default=9, help="adapted; 0 trains only the head")
    parser.add_argument("--start-from", type=Path, help="weights that an earlier run saved")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    torch.manual_seed(options.seed)
    encoder = PairEncoder(model_file(ENTAILMENT_MODEL, ["tokenizer.json"]))
    files = (model_file(ENTAILMENT_MODEL, [name]) for name in ("config.json", "model.safetensors"))
    network = Network(*files, adapted_layers=options.layers)
    if options.start_from:
        earlier = load_file(options.start_from)
        for name, weight in network.learned.items():
            weight.data.copy_(earlier[name])
    stream = batches(encoder, 0, held_out=True)
    held_out = [next(stream) for _ in range(HELD_OUT_EXAMPLES // BATCH)]
    weights = list(network.learned.values())
    optimiser = torch.optim.AdamW(weights, options.rate, (0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / WARM_UP_STEPS, 1, 1.6 * (1 - step / options.steps))
    )
    stream, started, losses = batches(encoder, options.seed, held_out=False), time.monotonic(), []
    for step in range(1, options.steps + 1):
        batch = next(stream)
        loss = loss_of(network(batch.ids, batch.padding), batch.labels)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        losses.append(loss.item())
        if step % STEPS_BETWEEN_SAVES == 0 or step == options.steps:
            measured = step % (3 * STEPS_BETWEEN_SAVES) == 0 or step == options.steps
            figures, temperature = measure(network, held_out) if measured else ("", 1.0)
            save(network, options.out, temperature)
            mean, seconds = sum(losses) / len(losses), time.monotonic() - started
            print(f"step {step}, {seconds:.0f} s, loss {mean:.3f}. {figures}", flush=True)
            losses.clear()


if __name__ == "__main__":
    main()
