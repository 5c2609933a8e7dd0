"""The genomic dense network: TF-GateNet's widths with no masks, TF entry or gates."""

from itertools import pairwise

import torch
from tf_gatenet import Channels, backbone, bound, read_cohort
from torch import Tensor, nn
from torch.nn import functional as F

__all__ = ["BATCH", "Network", "read_cohort"]
BATCH = 50


class Network(nn.Module):
    head_weights = (1.0, 2.0, 7.0, 20.0, 54.0, 148.0, 400.0)

    def __init__(self, genes: list[str], _dense: bool) -> None:
        super().__init__()
        widths = [len(genes), *(n for _, n, _ in backbone(genes))]
        self.gene = Channels(len(genes), len(genes))
        self.links = nn.ModuleList(nn.Linear(a, b) for a, b in pairwise(widths))
        self.heads = nn.ModuleList(nn.Linear(n, 1) for n in widths)
        for link in self.links:
            nn.init.uniform_(link.weight, -bound(link.weight.numel()), bound(link.weight.numel()))
            nn.init.zeros_(link.bias)

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """Logits (samples x heads) and a zero penalty."""
        h = self.gene(x).T
        logits = [self.heads[0](h)]
        for k, link in enumerate(self.links):
            h = torch.tanh(link(F.dropout(h, 0.1 if k else 0.5, self.training)))
            logits.append(self.heads[k + 1](h))
        return torch.cat(logits, 1), x.new_zeros(())
