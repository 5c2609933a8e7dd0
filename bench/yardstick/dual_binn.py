"""Dual-BINN on the gastric cancer cohort."""

from collections import defaultdict
from itertools import pairwise

import pandas as pd
import torch
from layers import DATA, Link, Shape, reactome_relations, stratify
from torch import Tensor, nn
from torch.nn import functional as F

ANNOTATION = DATA / "priors" / "annotation"
WIDTH = 32


def read_cohort() -> tuple[list[str], dict[str, tuple[Tensor, Tensor]]]:
    """Metabolite names, and (standardised log abundance, label) for each published split."""
    table = pd.read_csv(DATA / "gastric" / "gastric_702x147.tsv.gz", sep="\t")
    names = list(table.columns[6:])
    x, y = torch.tensor(table[names].to_numpy()).log().float(), torch.tensor(table["label"].tolist()).float()
    parts = {"train": "train", "validation": "test", "test": "external_test"}
    rows = {name: torch.tensor((table["split"] == part).tolist()) for name, part in parts.items()}
    x = (x - x[rows["train"]].mean(0)) / x[rows["train"]].std(0)
    return names, {name: (x[keep], y[keep]) for name, keep in rows.items()}


def pathway_layers(names: list[str]) -> list[Shape]:
    edges = pd.read_csv(ANNOTATION / "gastric_reactome_edges.tsv", sep="\t")
    members = edges.groupby("pathway_id")["feature"].agg(list).to_dict()
    relations = [(p, c) for p, c in reactome_relations("reactome_2024-09") if p in members and c in members]
    return stratify(relations, members, names, 4)[:-1]


def structure_layers(names: list[str]) -> list[Shape]:
    table = pd.read_csv(ANNOTATION / "gastric_annotation.tsv", sep="\t").dropna(subset="class")
    members, relations = defaultdict(list), set()
    for name, *lineage in table[["feature", "superclass", "class", "subclass"]].itertuples(index=False):
        lineage[2] = lineage[2] if isinstance(lineage[2], str) else f"other {lineage[1]}"
        members[lineage[2]].append(name)
        relations |= set(pairwise(lineage))
    return stratify(sorted(relations), members, names, 3)[:-1]


class Branch(nn.Module):
    def __init__(self, shapes: list[Shape], dense: bool) -> None:
        super().__init__()
        self.links = nn.ModuleList(Link(s, dense, (6 / (s[0] + s[1])) ** 0.5) for s in shapes)
        self.norms = nn.ModuleList(nn.BatchNorm1d(n) for _, n, _ in shapes)
        self.project = nn.Linear(shapes[-1][1], WIDTH)

    def forward(self, h: Tensor) -> Tensor:
        for link, norm in zip(self.links, self.norms):
            h = F.dropout(torch.tanh(norm(link(h.T)[0].T)), 0.1, self.training)
        return self.project(h)


class Network(nn.Module):
    head_weights = (1.0,)

    def __init__(self, names: list[str], dense: bool) -> None:
        super().__init__()
        self.pathway, self.structure = Branch(pathway_layers(names), dense), Branch(structure_layers(names), dense)
        self.gate, self.head = nn.Linear(2 * WIDTH, WIDTH), nn.Linear(WIDTH, 1)

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """Logits (samples x 1) and a zero penalty."""
        p, s = self.pathway(x), self.structure(x)
        alpha = torch.sigmoid(self.gate(torch.cat([p, s], 1)))
        return self.head(alpha * p + (1 - alpha) * s), x.new_zeros(())
