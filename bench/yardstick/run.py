"""The papers' models in PyTorch: the yardstick for speed and accuracy.

    python run.py time  tf_gatenet --layers sparse --threads 1
    python run.py score dual_binn --seeds 10

`dense` layers multiply a full matrix by a mask, as the published implementations do; `sparse`
layers keep one weight an edge. An epoch is a pass over the training split plus the validation
AUPRC. The last line of output is JSON. Needs torch, pandas and scikit-learn, and the
data folder in TFGATENET_DATA.
"""

import argparse
import importlib
import json
import statistics
import time

import numpy as np
import pandas as pd
import torch
from sklearn.metrics import average_precision_score, roc_auc_score
from torch import Tensor, nn
from torch.nn import functional as F


class Trainer:
    def __init__(self, model: nn.Module, splits: dict[str, tuple[Tensor, Tensor]], compiled: bool, batch: int) -> None:
        self.model, self.splits, self.batch = model, splits, batch
        self.optimizer = torch.optim.Adam(model.parameters(), 1e-3, weight_decay=1e-3, fused=True)
        y = splits["train"][1]
        self.positive, self.head_weights = (1 - y).sum() / y.sum(), y.new_tensor(model.head_weights)
        self.step_loss = torch.compile(self.loss, dynamic=False) if compiled else self.loss

    def loss(self, x: Tensor, y: Tensor) -> Tensor:
        logits, penalty = self.model(x)
        each = F.binary_cross_entropy_with_logits(
            logits, y[:, None].expand_as(logits), pos_weight=self.positive, reduction="none"
        )
        return each.mean(0) @ self.head_weights + penalty

    def predict(self, split: str) -> tuple[np.ndarray, np.ndarray]:
        x, y = self.splits[split]
        self.model.eval()
        with torch.no_grad():
            return y.cpu().numpy(), torch.sigmoid(self.model(x)[0]).mean(1).cpu().numpy()

    def epoch(self) -> float:
        x, y = self.splits["train"]
        self.model.train()
        for rows in torch.randperm(len(y), device=y.device).split(self.batch):
            self.optimizer.zero_grad()
            self.step_loss(x[rows], y[rows]).backward()
            self.optimizer.step()
        return float(average_precision_score(*self.predict("validation")))

    def fit(self, epochs: int = 250, patience: int = 40) -> int:
        halve = torch.optim.lr_scheduler.ReduceLROnPlateau(self.optimizer, "max", 0.5, 9, min_lr=1e-6)
        best, best_epoch, state = -1.0, 0, {}
        for epoch in range(1, epochs + 1):
            score = self.epoch()
            halve.step(score)
            if score > best:
                best, best_epoch = score, epoch
                state = {name: value.clone() for name, value in self.model.state_dict().items()}
            if epoch - best_epoch >= patience:
                break
        self.model.load_state_dict(state)
        return best_epoch


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("job", choices=["time", "score"])
    parser.add_argument("model", choices=["tf_gatenet", "dual_binn", "dense_net"])
    parser.add_argument("--layers", choices=["dense", "sparse"], default="sparse")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--compile", action="store_true")
    for flag, default in (("--threads", 1), ("--epochs", 5), ("--seeds", 10)):
        parser.add_argument(flag, type=int, default=default)
    args = parser.parse_args()
    torch.set_num_threads(args.threads)
    torch.set_flush_denormal(True)
    study = importlib.import_module(args.model)
    features, splits = study.read_cohort()
    splits = {name: (x.to(args.device), y.to(args.device)) for name, (x, y) in splits.items()}

    def trainer(seed: int) -> Trainer:
        torch.manual_seed(seed)
        network = study.Network(features, args.layers == "dense").to(args.device)
        return Trainer(network, splits, args.compile, getattr(study, "BATCH", 32))

    if args.job == "time":
        run, seconds = trainer(1), []
        run.epoch()
        for _ in range(args.epochs):
            start = time.perf_counter()
            run.epoch()
            seconds.append(time.perf_counter() - start)
        print(json.dumps({"seconds_per_epoch": statistics.median(seconds), **vars(args)}))
        return
    rows = []
    for seed in range(1, args.seeds + 1):
        run = trainer(seed)
        epoch, test = run.fit(), run.predict("test")
        rows.append({"best_epoch": epoch, "auroc": roc_auc_score(*test), "auprc": average_precision_score(*test)})
        print(seed, rows[-1], flush=True)
    print(pd.DataFrame(rows).agg(["mean", "std"]).to_json())


if __name__ == "__main__":
    main()
