"""Runs the checks of `make gpu-check`, prints one table, and fails if any row does."""

import argparse
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

TOLERANCE = 1e-4


class Row(NamedTuple):
    check: str
    found: str
    wanted: str = ""
    passed: bool = True


def numbers(*command: object) -> list[float]:
    """The numbers that a command prints last; none if it fails."""
    done = subprocess.run([str(word) for word in command], stdout=subprocess.PIPE, text=True, check=False)
    return [float(word) for word in done.stdout.splitlines()[-1].split()] if done.returncode == 0 else []


def parity(measure: str, backend: str, problem: str | None) -> Iterator[Row]:
    title = f"{backend} against cpu, {'TF-GateNet on prostate' if problem else 'every kind of block'}"
    gaps = numbers(measure, "parity", backend, *([problem] if problem else []))
    if not gaps:
        yield Row(title, "did not run", passed=False)
    for name, gap in zip(("logits", "gradients", "SHAP values", "Adam", "training side by side"), gaps):
        yield Row(f"{title}: {name}", f"{gap:.1e}", f"<= {TOLERANCE:.0e}", gap <= TOLERANCE)


def sanitizer(measure: str) -> Iterator[Row]:
    program = shutil.which("compute-sanitizer") or Path(shutil.which("nvcc") or "").with_name("compute-sanitizer")
    # LibTorch's pool would hide an overrun into a neighbouring tensor.
    environment = {**os.environ, "PYTORCH_NO_CUDA_MEMORY_CACHING": "1"}
    for tool in ("memcheck", "initcheck", "synccheck"):
        command = [str(program), "--tool", tool, "--error-exitcode", "9", measure, "quick", "cuda"]
        clean = Path(program).exists() and subprocess.run(command, env=environment, check=False).returncode == 0
        yield Row(f"compute-sanitizer {tool}", "clean" if clean else "errors, or did not run", "clean", clean)


def speed(measure: str, backend: str, problem: str) -> Iterator[Row]:
    on_gpu = backend == "cuda"
    replicates, epochs = (128, 50) if on_gpu else (1, 1)
    device, rounds, forms = ("cuda", 10, ["sparse", "dense"]) if on_gpu else ("cpu", 1, ["sparse"])
    ours = numbers(measure, "speed", backend, problem, replicates, epochs)
    cores = numbers(measure, "speed", "cpu", problem, replicates, epochs)
    theirs = numbers(sys.executable, Path(__file__).with_name("yardstick.py"), problem, device, rounds, *forms)
    for name, rate in ((backend, ours), (f"cpu, {os.cpu_count()} cores", cores), (f"yardstick on {device}", theirs)):
        yield Row(f"replicate-epochs per second: {name}", f"{rate[0]:.1f}" if rate else "did not run", "", bool(rate))
    for name, other, goal in (("the yardstick", theirs, 500), ("cpu", cores, 5)):
        if on_gpu and ours and other:
            ratio = ours[0] / other[0]
            yield Row(f"{replicates} replicates: cuda over {name}", f"{ratio:.1f}", f">= {goal}", ratio >= goal)


def rows(measure: str, problem: str, on_host: bool) -> Iterator[Row]:
    backend = "cuda_on_host" if on_host else "cuda"
    for tested in ("torch", backend):
        yield from parity(measure, tested, None)
    yield from parity(measure, backend, problem)
    if not on_host:
        yield from sanitizer(measure)
    yield from speed(measure, backend, problem)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", help="the program built from measure.cpp")
    parser.add_argument("problem", help="the file from export-problem.R")
    parser.add_argument("--on-host", action="store_true", help="run the kernels' code on the processor; times mean nothing")
    args = parser.parse_args()
    if not Path(args.problem).exists():
        sys.exit(f"{args.problem} is missing. Run `make gpu-problem` where there is R, and bring the file along.")
    if not args.on_host and "cuda" not in subprocess.check_output([args.measure, "backends"], text=True).split():
        sys.exit("LibTorch finds no GPU. `make gpu-check ARGS=--on-host` runs the kernels' code on the processor.")
    # As in NVIDIA's containers. The engine must not follow it, and the yardstick may.
    os.environ["TORCH_ALLOW_TF32_CUBLAS_OVERRIDE"] = "1"
    failed = False
    for row in rows(args.measure, args.problem, args.on_host):
        print(f"{row.check:<70} {row.found:>11}  {row.wanted:<9} {'' if row.passed else 'FAILED'}".rstrip(), flush=True)
        failed = failed or not row.passed
    sys.exit(failed)


if __name__ == "__main__":
    main()
