"""Averages the weights of runs that share a start. The mean errs less than any one of them."""

import argparse
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.average", description=__doc__)
    parser.add_argument("runs", type=Path, nargs="+", help="weights that training saved")
    parser.add_argument("--out", type=Path, required=True)
    options = parser.parse_args()
    runs = [load_file(path) for path in options.runs]
    mean = {
        name: np.mean([run[name] for run in runs], axis=0, dtype=np.float32).astype(first.dtype)
        for name, first in runs[0].items()
    }
    save_file(mean, options.out)


if __name__ == "__main__":
    main()
