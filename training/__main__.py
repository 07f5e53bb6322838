"""Trains the judge on the examples, calibrates it on the held-out subjects, and writes it."""

import argparse
import random
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

from reviews.pipeline.models import judge_format
from reviews.pipeline.models.embedder import SentenceEmbedder
from reviews.pipeline.models.hub import model_file
from reviews.pipeline.models.judge_format import PairEncoder
from reviews.pipeline.models.loading import EMBEDDING_MODEL, ENTAILMENT_MODEL
from training.blocks import Block, read_blocks
from training.composing import OTHER, SHOWN, UNLABELLED, Composer, Example
from training.neighbours import other_fields, other_questions
from training.network import Network

WEIGHTS = Path(judge_format.__file__).with_name("judge.safetensors")
BATCH = 12
BATCHES_SORTED_TOGETHER = 25  # By length, so that little of a batch is padding.
VALUE_SHARE = 0.5
# Plainly worded answers are few among the examples, and common in real plans.
# The keys are writers, whose mark begins a file's name.
REPEATS = {"plain": 4, "f": 2, "g": 2, "h": 3, "i": 3, "j": 2, "k": 4, "l": 4, "m": 4, "n": 4}
WARM_UP_STEPS = 20
STEPS_BETWEEN_SAVES = 100
HELD_OUT_EXAMPLES = 480
VALUE_WORD_WEIGHT = 3.0  # Few of a passage's words are a value.
SMOOTHING = 0.03  # The labels are a model's, and some are wrong.
GROUPS = (judge_format.QUESTION_VERDICT, judge_format.PASSAGE_VERDICT, judge_format.VALUE_TAG)


class Batch(NamedTuple):
    ids: Tensor
    padding: Tensor
    labels: Tensor  # For each example, each of the three groups of scores, and each token.


def batches(
    encoder: PairEncoder, answers: Sequence[Block], values: Sequence[Block], seed: int
) -> Iterator[Batch]:
    chance = random.Random(seed)
    embedder = SentenceEmbedder(EMBEDDING_MODEL)
    composer = Composer(other_questions(answers, embedder) | other_fields(values, embedder), seed)
    answer_blocks, value_blocks = _endless(answers, chance), _endless(values, chance)
    while True:
        examples = [
            composer.value(next(value_blocks))
            if chance.random() < VALUE_SHARE
            else composer.answer(next(answer_blocks))
            for _ in range(BATCH * BATCHES_SORTED_TOGETHER)
        ]
        rows = sorted((_row(encoder, example) for example in examples), key=lambda r: len(r[0]))
        starts = range(0, len(rows), BATCH)
        for start in chance.sample(starts, len(starts)):
            yield _padded(rows[start : start + BATCH])


def _endless(blocks: Sequence[Block], chance: random.Random) -> Iterator[Block]:
    repeated = [block for block in blocks for _ in range(REPEATS.get(block.file.split("-")[0], 1))]
    while True:
        yield from chance.sample(repeated, len(repeated))


def _row(encoder: PairEncoder, example: Example) -> tuple[Tensor, Tensor]:
    ids, passage, question = encoder.encode(example.passage, example.question)
    labels = torch.full((len(GROUPS), len(ids)), UNLABELLED)
    labels[0, 0] = example.verdict
    by_word = (example.question_verdicts, example.passage_verdicts, example.tags)
    for group, places in enumerate((question, passage, passage)):
        for place, label in zip(places, by_word[group], strict=False):
            labels[group, place] = label
    return torch.tensor(ids), labels


def _padded(rows: Sequence[tuple[Tensor, Tensor]]) -> Batch:
    length = -(-len(rows[-1][0]) // 16) * 16  # Few shapes, since each is compiled on first use.
    ids = torch.stack([functional.pad(ids, (0, length - len(ids))) for ids, _ in rows])
    labels = [functional.pad(of, (0, length - len(ids)), value=UNLABELLED) for ids, of in rows]
    return Batch(ids, ids == 0, torch.stack(labels))


def loss_of(scores: Tensor, labels: Tensor) -> Tensor:
    """Each example counts alike, however many words it has."""

    def mean(scores: Tensor, labels: Tensor, weight: Tensor | None = None) -> Tensor:
        each = functional.cross_entropy(
            scores.mT,
            labels,
            weight,
            reduction="none",
            label_smoothing=SMOOTHING * (weight is None),
        )
        return (each.sum(1) / (labels != UNLABELLED).sum(1).clamp(min=1)).mean()

    of_question, of_passage, tags = (scores[..., group] for group in GROUPS)
    weights = torch.tensor([1.0, VALUE_WORD_WEIGHT, VALUE_WORD_WEIGHT])
    return (
        0.5 * mean(of_question[:, :1], labels[:, 0, :1])
        + mean(of_question[:, 1:], labels[:, 0, 1:])
        + mean(of_passage, labels[:, 1])
        + 3 * mean(tags, labels[:, 2], weights)
    )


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
    right = torch.cat([labels[:, 2][labels[:, 2] != UNLABELLED] for _, labels in scored])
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
    both = read_blocks("answers"), read_blocks("values")
    trained, unseen = (
        [[block for block in blocks if block.held_out == side] for blocks in both]
        for side in (False, True)
    )
    print(f"{[*map(len, trained)]} blocks to train on, and {[*map(len, unseen)]} held out")
    stream = batches(encoder, *unseen, seed=0)
    held_out = [next(stream) for _ in range(HELD_OUT_EXAMPLES // BATCH)]
    weights = list(network.learned.values())
    optimiser = torch.optim.AdamW(weights, options.rate, (0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / WARM_UP_STEPS, 1, 1.6 * (1 - step / options.steps))
    )
    stream, started, losses = batches(encoder, *trained, seed=options.seed), time.monotonic(), []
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
