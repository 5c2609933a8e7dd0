served_resource <- function(root, content, sha256 = NA, ...) {
  url <- "https://data.example/table.tsv"
  if (!is.null(content)) {
    writeLines(content, mirror_path(root, url))
  }
  new_resource("toy/table.tsv", url, 1500, sha256, "Terms with {braces}.", ...)
}

all_files <- function(folder) {
  list.files(folder, recursive = TRUE, all.files = TRUE)
}

test_that("a download is announced, prepared and then kept", {
  folder <- local_empty_data_folder()
  root <- withr::local_tempdir()
  local_mirror(root)
  resource <- served_resource(root, "a\tb", digest::digest("a\tb\n", "sha256", FALSE), prepare = store_gzipped)
  expect_message(file <- resource_file(resource), "1\\.5\\s+kB.*Terms with \\{braces\\}")
  expect_equal(readBin(file, "raw", 2), as.raw(c(0x1f, 0x8b)))
  expect_equal(readLines(file), "a\tb")
  expect_equal(all_files(folder), "toy/table.tsv")
  expect_silent(resource_file(resource))
})

test_that("a failed download names its cause and leaves nothing", {
  folder <- local_empty_data_folder()
  root <- withr::local_tempdir()
  local_mirror(root)
  expect_failure_naming(resource_file(served_resource(root, NULL)), "404")
  expect_failure_naming(resource_file(served_resource(root, "<!DOCTYPE html><html>Sign in</html>")), "web page")
  expect_failure_naming(resource_file(served_resource(root, "other bytes", strrep("0", 64))), "checksum")
  cut <- served_resource(root, rep("a\tb", 1e4))
  file.create(paste0(mirror_path(root, cut$url), ".cut"))
  expect_failure_naming(resource_file(cut), "partial file")
  expect_length(all_files(folder), 0)
})

test_that("offline, the error names the file and where to put it", {
  folder <- local_empty_data_folder()
  expect_failure_naming(tf_prior(), paste0("no network.*", basename(folder), "/priors/tf/trrust_rawdata.human.tsv"))
})

test_that("a damaged stored file is named", {
  folder <- local_empty_data_folder()
  dir.create(file.path(folder, "priors", "reactome_2030-01"), recursive = TRUE)
  for (name in reactome_files) {
    writeLines("cut off", file.path(folder, "priors", "reactome_2030-01", name))
  }
  expect_failure_naming(reactome_prior(), "Cannot read.*reactome_2030-01/ReactomePathways.gmt")
})

test_that("an empty folder fills with the same files as the reference folder", {
  skip_without_data()
  skip_if_not_installed("openxlsx")
  reference <- data_path()
  root <- withr::local_tempdir()
  resources <- c(
    prostate_resources(), tf_resources(), list(hgnc = hgnc_resource()),
    unlist(lapply(c("2023-03", "2026-04", "pnet"), reactome_resources), recursive = FALSE)
  )
  published <- c(dorothea = "priors/tf/dorothea_hs.rda", hgnc = "priors/hgnc/hgnc.table.rda")
  for (k in seq_along(resources)) {
    name <- names(resources)[k]
    served <- mirror_path(root, resources[[k]]$url)
    stored <- file.path(reference, resources[[k]]$path)
    if (name == "source") {
      sheet <- stats::setNames(utils::read.delim(stored), c("Patient.ID", "Any.Name", "Sample.Type"))
      openxlsx::write.xlsx(rbind("Title", "Subtitle", names(sheet), sheet), served, colNames = FALSE)
    } else if (name %in% names(published)) {
      file.copy(file.path(reference, published[[name]]), served)
    } else {
      copy_bytes(gzfile(stored, "rb"), file(served, "wb"))
    }
  }
  local_empty_data_folder()
  local_mirror(root)
  for (resource in resources) {
    got <- suppressMessages(resource_file(resource))
    expect_true(identical(readLines(got, warn = FALSE), readLines(file.path(reference, resource$path), warn = FALSE)),
      label = resource$path
    )
  }
})

test_that("what is prepared from a file is kept until the file changes", {
  file <- file.path(local_empty_data_folder(), "file.txt")
  prepare <- function(value) prepared_once("test", list(list(path = "file.txt")), value)
  writeLines("a", file)
  expect_equal(c(prepare(1), prepare(2)), c(1, 1))
  writeLines("ab", file)
  expect_equal(prepare(3), 3)
})
