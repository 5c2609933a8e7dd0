"""Times the yardstick's TF-GateNet on the problem file, and prints its best replicate-epochs per second.

Usage: yardstick.py PROBLEM DEVICE EPOCHS LAYERS...
"""

import contextlib
import importlib
import io
import json
import os
import sys
from pathlib import Path
from typing import Any
from unittest import mock

import torch
from torch import Tensor

Lines = dict[str, list[float]]


def read_lines(path: str) -> Lines:
    return {name: list(map(float, values)) for name, *values in map(str.split, Path(path).read_text().splitlines())}


def integers(lines: Lines, name: str) -> Tensor:
    return torch.tensor(lines[name]).long()


def edges(lines: Lines, block: int) -> list[tuple[int, int]]:
    return list(zip(integers(lines, f"from{block}").tolist(), integers(lines, f"to{block}").tolist()))


def splits(lines: Lines) -> dict[str, tuple[Tensor, Tensor]]:
    counts, channels = integers(lines, "counts"), int(lines["channels"][0])
    x = torch.zeros(len(counts), int(lines["widths"][0]) * channels)
    x[torch.repeat_interleave(counts), integers(lines, "columns")] = torch.tensor(lines["values"])
    x, y = x.view(len(counts), -1, channels), torch.tensor(lines["labels"])
    return {name: (x[integers(lines, name)], y[integers(lines, name)]) for name in ("train", "validation")}


def main(problem: str, device: str, epochs: str, *forms: str) -> None:
    # The yardstick wants a data folder named, though its readers are replaced here.
    os.environ.setdefault("TFGATENET_DATA", "")
    sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "bench" / "yardstick"))
    lines = read_lines(problem)
    widths = integers(lines, "widths").tolist()
    readers: dict[str, Any] = {
        "read_cohort": lambda: (range(widths[0]), splits(lines)),
        "regulon": lambda _: edges(lines, 0),
        "backbone": lambda _: [(widths[k - 1], widths[k], edges(lines, k)) for k in range(1, len(widths))],
    }
    seconds = []
    for form in forms:
        sys.argv = ["run.py", "time", "tf_gatenet", "--device", device, "--epochs", epochs, "--layers", form]
        with mock.patch.multiple("tf_gatenet", **readers), contextlib.redirect_stdout(io.StringIO()) as printed:
            importlib.import_module("run").main()
        seconds.append(json.loads(printed.getvalue().splitlines()[-1])["seconds_per_epoch"])
    print(1 / min(seconds))


if __name__ == "__main__":
    main(*sys.argv[1:])
