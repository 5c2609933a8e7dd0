# CPU time on one thread, and peak memory, of read_cbioportal() and of data.table::fread() on simulated studies.
# Usage: Rscript bench/read.R [folder to keep the studies in] [study ...]. Needs 2 GB of disk.
source("bench/common.R")

arguments <- commandArgs(trailingOnly = TRUE)
root <- c(arguments, tempdir())[1]

studies <- list(
  exomes_1000 = list(samples = 1000, genes = 20000, mutations = 150, panels = 0),
  exomes_10000 = list(samples = 10000, genes = 20000, mutations = 150, panels = 0),
  panels_100000 = list(samples = 100000, genes = 500, mutations = 8, panels = 3),
  panels_100000_with_na = list(samples = 100000, genes = 500, mutations = 8, panels = 3, off_panel = NA),
  long_5000 = list(samples = 5000, genes = 500, mutations = 8, panels = 0, long = TRUE)
)

write_table <- function(table, folder, name, ...) {
  data.table::fwrite(table, file.path(folder, name), sep = "\t", quote = FALSE, na = "NA", ...)
}

# The portal's MAFs have 45 columns or more, most of them annotation.
simulate_maf <- function(ids, genes, n) {
  pick <- function(values, prob = NULL) values[sample.int(length(values), n, TRUE, prob)]
  start <- sample.int(2e8, n, TRUE)
  gene <- pick(seq_along(genes), 1 / sqrt(seq_along(genes)))
  classes <- c("Missense_Mutation", "Silent", "Nonsense_Mutation", "Frame_Shift_Del", "3'UTR", "Intron")
  maf <- list(
    Hugo_Symbol = genes[gene], Entrez_Gene_Id = gene, Chromosome = gene %% 22 + 1, Start_Position = start,
    End_Position = start, Variant_Classification = pick(classes, c(55, 22, 5, 5, 8, 5)),
    Reference_Allele = pick(c("A", "C", "G", "T")), Tumor_Seq_Allele2 = pick(c("A", "C", "G", "T")),
    Tumor_Sample_Barcode = sort(pick(ids)), Mutation_Status = "Somatic", Validation_Status = "Untested",
    HGVSp_Short = paste0("p.", pick(LETTERS), pick(1:900), pick(LETTERS)), Transcript_ID = sprintf("ENST%011d", gene)
  )
  fillers <- list("GRCh37", "+", "SNP", NA, NA, NA, pick(1:300), NA)
  data.table::as.data.table(c(maf, stats::setNames(rep(fillers, 4), paste0("Annotation_", 1:32))))
}

# Calls come in runs of genes. As in GISTIC's tables, a third of an exome's are shallow gains or losses.
write_calls <- function(folder, ids, genes, design, panel_size) {
  share <- if (design$genes > 1000) c(0.003, 0.17, 0.65, 0.167, 0.01) else c(0.002, 0, 0.99, 0, 0.008)
  for (block in split(seq_along(genes), (seq_along(genes) - 1) %/% 100)) {
    runs <- matrix(sample(-2:2, 5 * length(ids), TRUE, share), 5)
    calls <- runs[(seq_along(block) - 1) %/% 20 + 1, ]
    calls[outer(block, panel_size, ">")] <- c(design$off_panel, 0L)[1]
    table <- if (isTRUE(design$long)) {
      list(Hugo_Symbol = rep(genes[block], length(ids)), Sample_Id = rep(ids, each = length(block)), Value = c(calls))
    } else {
      c(list(Hugo_Symbol = genes[block]), stats::setNames(as.data.frame(calls), ids))
    }
    write_table(table, folder, "data_cna.txt", append = block[1] > 1)
  }
}

write_study <- function(folder, design) {
  set.seed(1)
  dir.create(file.path(folder, "case_lists"), recursive = TRUE)
  ids <- sprintf("P-%07d-T01", seq_len(design$samples))
  genes <- sprintf("GENE%d", seq_len(design$genes))
  pick <- function(values) sample(values, length(ids), TRUE)
  write_table(list(
    PATIENT_ID = substr(ids, 1, 9), SAMPLE_ID = ids, SAMPLE_TYPE = pick(c("Primary", "Metastasis")),
    CANCER_TYPE = pick(paste("Type", 1:40)), PURITY = pick(1:100), TMB = round(stats::rexp(length(ids)), 5)
  ), folder, "data_clinical_sample.txt")
  cases <- c("stable_id: bench_sequenced", paste("case_list_ids:", paste(ids, collapse = "\t")))
  writeLines(cases, file.path(folder, "case_lists", "cases_sequenced.txt"))
  write_table(simulate_maf(ids, genes, design$mutations * length(ids)), folder, "data_mutations.txt")
  size <- if (design$panels > 0) pick(c(340, 410, 500)) else rep(length(genes), length(ids))
  if (design$panels > 0) {
    panel <- paste0("PANEL", size)
    write_table(list(SAMPLE_ID = ids, mutations = panel, cna = panel), folder, "data_gene_panel_matrix.txt")
  }
  write_calls(folder, ids, genes, design, size)
}

measure <- function(code) {
  run <- in_new_process(bquote({ # nolint: object_usage_linter.
    data.table::setDTthreads(1)
    sum(system.time(.(code))[c("user.self", "sys.self")])
  }))
  c(run$value, run$peak_mb)
}

results <- lapply(if (length(arguments) > 1) arguments[-1] else names(studies), function(name) {
  folder <- file.path(root, name)
  if (!dir.exists(folder)) {
    write_study(folder, studies[[name]])
  }
  files <- Sys.glob(file.path(folder, "data_*"))
  runs <- replicate(3, cbind(
    measure(bquote(read_cbioportal(.(folder)))),
    measure(bquote(lapply(.(files), data.table::fread, showProgress = FALSE)))
  ))
  least <- apply(runs, 1:2, min)
  data.frame(
    study = name, files_mb = round(sum(file.size(files)) / 1e6),
    seconds = least[1, 1], fread_seconds = least[1, 2], ratio = round(least[1, 1] / least[1, 2], 2),
    peak_mb = round(least[2, 1]), fread_peak_mb = round(least[2, 2])
  )
})
print(do.call(rbind, results), row.names = FALSE)
