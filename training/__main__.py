"""Trains the judge on the examples, calibrates it on the held-out subjects, and writes it."""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from statistics import fmean

import torch
from safetensors.torch import load_file, save_file

from documents.reading.isolation import usable_cores
from reviews.pipeline.models.hub import ENTAILMENT_MODEL, model_file
from reviews.pipeline.models.judge import ADAPTERS
from reviews.pipeline.models.judge_format import PairEncoder
from training.learner import Learner
from training.network import Network, Weights
from training.sampling import rows
from training.scoring import measure

STEPS_BETWEEN_SAVES = 50
HELD_OUT_EXAMPLES = 480
MOST_THREADS = 4  # With more, each step would start from weights that are long out of date.


def save(learned: Weights, path: Path, temperature: float = 1.0) -> None:
    weights = {name: weight.half() for name, weight in learned.items()}
    weights["temperature"] = torch.tensor([temperature])
    unfinished = path.with_suffix(".part")
    save_file(weights, unfinished)
    unfinished.replace(path)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--out", type=Path, default=ADAPTERS)
    parser.add_argument("--steps", type=int, default=4000)
    parser.add_argument("--rate", type=float, default=6e-4)
    parser.add_argument("--layers", type=int, default=9, help="adapted; 0 trains only the head")
    parser.add_argument("--start-from", type=Path, help="weights that an earlier run saved")
    parser.add_argument("--favour", default="", help="a pattern for plans to draw more often")
    parser.add_argument("--seed", type=int, default=0)
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    torch.manual_seed(options.seed)
    torch.set_num_threads(1)
    encoder = PairEncoder(model_file(ENTAILMENT_MODEL, ["tokenizer.json"]))
    files = (model_file(ENTAILMENT_MODEL, [name]) for name in ("config.json", "model.safetensors"))
    network = Network(*files)
    learned = network.untrained(options.layers)
    if options.start_from:
        earlier = load_file(options.start_from)
        learned = {name: earlier[name].float() for name in learned}
    stream = rows(encoder, options.seed, held_out=False, favoured=options.favour)
    learner = Learner(network, learned, stream, options.rate, options.steps)
    started = time.monotonic()
    with ThreadPoolExecutor(min(usable_cores(), MOST_THREADS)) as pool:
        for first in range(0, options.steps, STEPS_BETWEEN_SAVES):
            last = min(first + STEPS_BETWEEN_SAVES, options.steps)
            loss = fmean(pool.map(learner.step, range(first, last)))
            save(learned, options.out)
            print(f"step {last}, {time.monotonic() - started:.0f} s, loss {loss:.3f}", flush=True)
    held_out = list(islice(rows(encoder, 0, held_out=True), HELD_OUT_EXAMPLES))
    figures, temperature = measure(network, learned, held_out)
    save(learned, options.out, temperature)
    print(figures)


if __name__ == "__main__":
    main()
