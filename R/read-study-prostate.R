prostate_cohort <- function(call = caller_env()) {
  files <- prostate_resources()
  read_table <- function(name, sep = ",", ...) {
    read_resource(files[[name]], function(file) read_public_table(file, sep = sep, quote = "\"", na = "NA", ...), call)
  }
  wanted <- intersect(read_table("expressed")$genes, read_table("coding", "\t", header = FALSE)[[4]])
  mutation <- read_resource(files$mutation, function(file) read_gene_columns(file, wanted, 0), call)
  copy_number <- read_resource(files$copy_number, function(file) read_gene_columns(file, wanted, neutral_calls), call)
  genes <- sort(union(mutation$genes, copy_number$genes), method = "radix")

  response <- read_table("response")
  sources <- read_table("source", "\t")
  ids <- intersect(response$id, intersect(mutation$samples, copy_number$samples))
  parts <- lapply(stats::setNames(nm = split_parts), function(part) read_table(part)$id)
  samples <- tibble::tibble(
    sample = ids,
    study = sources$source[match(ids, sources$sample)],
    outcome = factor(response$response[match(ids, response$id)], 0:1, c("primary", "metastatic")),
    split = rep(split_parts, lengths(parts))[match(ids, unlist(parts))]
  )

  assay <- function(table, value, covers) {
    sample <- match(table$samples, ids)[table$row]
    kept <- which(!is.na(sample) & (is.na(value) | value != 0))
    feature <- match(table$genes, genes)[table$column]
    cells <- new_cells(sample[kept], feature[kept], value[kept], rep(1, length(ids)), list(new_panel(covers)))
    alteration_assay(cells, length(genes))
  }
  assays <- list(
    mutation = assay(mutation, mutation$value, genes),
    amplification = assay(copy_number, copy_number$value >= 2, copy_number$genes),
    deletion = assay(copy_number, copy_number$value <= -1.5, copy_number$genes)
  )
  dropped <- new_provenance("sample", setdiff(response$id, ids), "dropped", "not profiled by both assays")
  unwanted <- union(mutation$unwanted, copy_number$unwanted)
  provenance <- bind_provenance(
    resource_provenance(files), dropped,
    new_provenance("feature", unwanted, "dropped", "not expressed or not coding")
  )
  new_cohort(samples, list(feature = genes), assays, provenance, curated = TRUE, call = call)
}

# The cells of a table, samples by genes, that are in the `wanted` columns and not one of the `background` values.
read_gene_columns <- function(path, wanted, background) {
  file <- text_file(path)
  header <- find_header(file, function(cells) any(cells %in% wanted))
  columns <- which(header$names %in% wanted)
  table <- text_table(file, header, 1, sparse = columns, background = background)
  list(
    samples = as.character(table$text[[1]]), genes = header$names[columns], row = table$sparse$row,
    column = table$sparse$column, value = by_level(table$sparse$text, as.numeric),
    unwanted = header$names[-c(1, columns)]
  )
}

prostate_resources <- function() {
  terms <- "P-NET's data (Elmarakeby et al. 2021; Armenia et al. 2018), reported as AGPL-3.0."
  from_cancer_net <- function(name, bytes, sha256, commit = "7148cd290089ea13021c4c6a91385733a007617f",
                              stored = name, ...) {
    url <- github_file("zhanglab-aim/cancer-net", commit, paste0("data/prostate/", name))
    new_resource(paste0("pnet_prostate/", stored), url, bytes, sha256, terms, ...)
  }
  gzipped <- function(name, ...) from_cancer_net(name, ..., stored = paste0(name, ".gz"), prepare = store_gzipped)
  split_list <- function(...) from_cancer_net(..., commit = "fb9ecf38bc9eab29865db671cc7ece15f41ec20e")
  expressed <- "tcga_prostate_expressed_genes_and_cancer_genes.csv"
  list(
    mutation = gzipped(
      "P1000_final_analysis_set_cross_important_only.csv", 58251749,
      "99a8d1acfb9dfe21f6bb85fbda442b0e3ac0f74ff19f35546a232225e4f6798f"
    ),
    copy_number = gzipped(
      "P1000_data_CNA_paper.csv", 57880161, "c69e0641bd93d370232174d67ca7425dd776d8e30c2902214d6c1b36b8ce7f33"
    ),
    coding = from_cancer_net(
      "protein-coding_gene_with_coordinate_minimal.txt", 519941,
      "30aed34fdf552dc998f043cbb22ed1d3afa8fea3b8b0bbfe2c723f6b5f931bbc"
    ),
    response = from_cancer_net(
      "response_paper.csv", 17312, "29aa064cdf20418610d5b8a29b656b688bcc6daa3faf5949add68b2b93be806d"
    ),
    train = split_list(
      "splits/training_set_0.csv", 16950, "f3c3b9e10894e7eb17bf699393231bd54f049749e32ef2446549c3cc9a09b263",
      stored = "splits/training_set.csv"
    ),
    validation = split_list(
      "splits/validation_set.csv", 2027, "bdd76c95da0e99aa42c8e95105db7f7b8c7873ec8b559e13cbbb6b397accbae1"
    ),
    test = split_list("splits/test_set.csv", 2084, "620a3741569aa267411b4e5b47ce8f7e6cb078fc6cd550fa5ec4938e0b322456"),
    expressed = new_resource(
      paste0("pnet_prostate/", expressed),
      github_file("biomg/DCSN", "e7760e0f34079a52aea0297590d9da74d760d7aa", paste0("_database/genes/", expressed)),
      103542, "65d71b991a9fdb44b40980252208827f06c228dc4cd8c2afa88ce3d0586db801", terms
    ),
    source = new_resource(
      "pnet_prostate/sample_source.tsv",
      github_file(
        "JasonJYang/pnet-pytorch", "a35a35c4f6d66882364bb0e7e174ce4f659025fa",
        "data/prostate/raw_data/41588_2018_78_MOESM5_ESM.xlsx"
      ),
      NA, NA, "Supplementary Table 3 of Armenia et al. 2018, under the publisher's terms.", store_sample_sources
    )
  )
}

store_sample_sources <- function(download, file) {
  sheet <- readxl::read_xlsx(download, skip = 2, col_types = "text", progress = FALSE)
  # The column of centres is known by its values; no published script names it.
  source <- Find(function(values) all(c("TCGA", "PCF_SU2C") %in% values), sheet)
  stopifnot("The table has no column of centres." = !is.null(source))
  store_table(tibble::tibble(sample = sheet$Patient.ID, source = source, sample_type = sheet$Sample.Type), file)
}
