"""TF-GateNet on the P-NET prostate cohort."""

import pandas as pd
import torch
from layers import DATA, Edges, Link, Shape, reactome_relations, stratify
from torch import Tensor, nn
from torch.nn import functional as F

RELEASE = "reactome_2023-03"
TEMPERATURE, GATE_L1, GATE_ENTROPY = 0.15, 0.2, 0.2


def read_cohort() -> tuple[list[str], dict[str, tuple[Tensor, Tensor]]]:
    """Gene names, and (samples x genes x 3, label) for each published split."""
    root = DATA / "pnet_prostate"
    mut = pd.read_csv(root / "P1000_final_analysis_set_cross_important_only.csv.gz", index_col=0)
    cna = pd.read_csv(root / "P1000_data_CNA_paper.csv.gz", index_col=0)
    expressed = pd.read_csv(root / "tcga_prostate_expressed_genes_and_cancer_genes.csv")["genes"]
    coding = pd.read_csv(root / "protein-coding_gene_with_coordinate_minimal.txt", sep="\t", header=None)[3]
    genes = sorted((set(mut) | set(cna)) & set(expressed) & set(coding))
    mut, cna = (table.reindex(columns=genes).fillna(0) for table in (mut, cna))
    splits = {}
    for name, stem in (("train", "training"), ("validation", "validation"), ("test", "test")):
        rows = pd.read_csv(root / "splits" / f"{stem}_set.csv")
        rows = rows[rows["id"].isin(mut.index) & rows["id"].isin(cna.index)]
        m, c = (torch.tensor(table.loc[rows["id"]].to_numpy()) for table in (mut, cna))
        splits[name] = torch.stack([m, c >= 2, c <= -1.5], -1).float(), torch.tensor(rows["response"].tolist()).float()
    return genes, splits


def backbone(genes: list[str]) -> list[Shape]:
    lines = (DATA / "priors" / RELEASE / "ReactomePathways.gmt").read_text().splitlines()
    members = {fields[1]: fields[2:] for fields in (line.split("\t") for line in lines)}
    return stratify(reactome_relations(RELEASE), members, genes, 5)


def regulon(genes: list[str]) -> Edges:
    root = DATA / "priors" / "tf"
    trrust = pd.read_csv(root / "trrust_rawdata.human.tsv", sep="\t", header=None)
    dorothea = pd.read_csv(root / "dorothea_hs_ABC.tsv", sep="\t")
    at = {gene: i for i, gene in enumerate(genes)}
    pairs = set(zip(trrust[0], trrust[1])) | set(zip(dorothea["tf"], dorothea["target"]))
    return sorted((at[a], at[b]) for a, b in pairs if a in at and b in at)


def bound(weights: int) -> float:
    return float((3 / weights**0.5) ** 0.5)


class Channels(nn.Module):
    """tanh over a gene's three channels; `units` is the number of genes, or 1 to share the weights."""

    def __init__(self, units: int, genes: int) -> None:
        super().__init__()
        self.weight = nn.Parameter((2 * torch.rand(units, 3) - 1) * bound(3 * genes))
        self.bias = nn.Parameter(torch.zeros(units))

    def forward(self, x: Tensor) -> Tensor:
        total = self.bias
        for values, weight in zip(x.unbind(-1), self.weight.unbind(-1)):
            total = torch.addcmul(total, values, weight)
        return torch.tanh(total).T.contiguous()


class Network(nn.Module):
    head_weights = (1.0, 2.0, 7.0, 20.0, 54.0, 148.0, 400.0)

    def __init__(self, genes: list[str], dense: bool) -> None:
        super().__init__()
        shapes, pairs = backbone(genes), regulon(genes)
        factors = {gene: i for i, gene in enumerate(sorted({a for a, _ in pairs}))}
        self.register_buffer("factors", torch.tensor(list(factors)))
        self.gene, self.cue = Channels(len(genes), len(genes)), Channels(1, len(factors))
        self.regulate = Link((len(factors), len(genes), [(factors[a], b) for a, b in pairs]), dense, None)
        self.w_tf = nn.Parameter(torch.tensor(0.1))
        self.links = nn.ModuleList(Link(shape, dense, bound(len(shape[2]))) for shape in shapes)
        self.bias, self.scale, self.shift = (
            nn.ParameterList(torch.full((n, 1), start) for _, n, _ in shapes) for start in (0.0, 1.0, 0.0)
        )
        self.heads = nn.ModuleList(nn.Linear(n, 1) for n in [len(genes), *(n for _, n, _ in shapes)])
        for head in self.heads:
            nn.init.zeros_(head.bias)

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """Logits (samples x heads) and the gate penalty."""
        h = self.gene(x) + self.w_tf * self.regulate(self.cue(x[:, self.factors]), True)[1]
        logits, penalty = [self.heads[0](h.T)], x.new_zeros(())
        for k, link in enumerate(self.links):
            y, total = link(F.dropout(h, 0.1 if k else 0.5, self.training), True)
            z = (self.scale[k] * total / link.degree + self.shift[k]) / TEMPERATURE
            g = torch.sigmoid(z)
            penalty = penalty + GATE_L1 * g.mean() + GATE_ENTROPY * (F.softplus(z) - g * z).mean()
            h = torch.tanh(g * (y + self.bias[k]))
            logits.append(self.heads[k + 1](h.T))
        return torch.cat(logits, 1), penalty
