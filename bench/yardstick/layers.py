"""Hierarchies as layers of edges, and the PyTorch module that sums along them."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd
import torch
from torch import Tensor, nn

DATA = Path(os.environ["TFGATENET_DATA"])
Edges = list[tuple[int, int]]
Shape = tuple[int, int, Edges]


def reactome_relations(release: str) -> list[tuple[str, str]]:
    table = pd.read_csv(next((DATA / "priors" / release).glob("*Relation.txt*")), sep="\t", header=None)
    return [(parent, child) for parent, child in table.itertuples(index=False) if parent.startswith("R-HSA")]


def stratify(
    relations: Iterable[tuple[str, str]], members: Mapping[str, Iterable[str]], inputs: list[str], levels: int
) -> list[Shape]:
    """(inputs, outputs, edges) of each layer, from the inputs up to a single root, without unfed units."""
    children = defaultdict(list)
    for parent, child in relations:
        children[parent].append(child)
    children["root"] = sorted(set(children) - {c for cs in children.values() for c in cs})
    layers, links, seen = [["root"]], [], {"root"}
    for _ in range(levels):
        fresh = {c for p in layers[-1] for c in children.get(p, [])} - seen
        seen |= fresh
        below = [(c, p) for p in layers[-1] for c in (children.get(p) or [p]) if c in fresh or c == p]
        layers.append(sorted({c for c, _ in below}))
        links.append(below)
    known = set(inputs)
    links.append([(m, p) for p in layers[-1] for m in sorted(known.intersection(members.get(p, [])))])
    for k in reversed(range(len(links))):
        fed = set(layers[k + 1]) if k < levels else known
        links[k] = [(c, p) for c, p in links[k] if c in fed]
        layers[k] = sorted({p for _, p in links[k]})
    index = [{name: i for i, name in enumerate(layer)} for layer in [*layers, inputs]]
    return [
        (len(index[k + 1]), len(index[k]), [(index[k + 1][c], index[k][p]) for c, p in links[k]])
        for k in reversed(range(len(links)))
    ]


class Link(nn.Module):
    """Sums node-major activations along edges: returns the weighted sum and, if asked, the plain sum."""

    def __init__(self, shape: Shape, dense: bool, bound: float | None) -> None:
        super().__init__()
        n_in, self.n_out, edges = shape
        source, target = torch.tensor(edges).T.contiguous()
        self.dense = dense
        self.register_buffer("source", source)
        self.register_buffer("target", target)
        self.register_buffer("degree", torch.bincount(target, minlength=self.n_out).clamp(min=1).float()[:, None])
        weight = (2 * torch.rand(len(edges)) - 1) * (bound or 0)
        if dense:
            empty = torch.zeros(self.n_out, n_in)
            self.register_buffer("mask", empty.index_put((target, source), torch.tensor(1.0)))
            weight = empty.index_put((target, source), weight)
        self.weight = None if bound is None else nn.Parameter(weight)

    def forward(self, h: Tensor, plain: bool = False) -> tuple[Tensor | None, Tensor | None]:
        weight = self.weight
        if self.dense:
            return (weight * self.mask) @ h if weight is not None else None, self.mask @ h if plain else None
        along, zero = h.index_select(0, self.source), h.new_zeros(self.n_out, h.shape[1])
        into = self.target[:, None].expand_as(along)
        return (
            zero.scatter_add(0, into, along * weight[:, None]) if weight is not None else None,
            zero.scatter_add(0, into, along) if plain else None,
        )
