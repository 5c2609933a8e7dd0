toy_channels <- function() {
  channel_matrices(read_cbioportal(local_toy_study()))
}

test_that("an archive reads as its folder does", {
  archive <- pack_study(local_toy_study(), withr::local_tempfile(fileext = ".tar.gz"))
  expect_equal(channel_matrices(read_cbioportal(archive)), toy_channels())
  expect_equal(channel_matrices(read_cbioportal(local_bytes(tar_bytes(toy_files())))), toy_channels())

  skip_if_not_installed("zip")
  study <- local_toy_study()
  archive <- withr::local_tempfile(fileext = ".zip")
  zip::zipr(archive, study)
  expect_equal(channel_matrices(read_cbioportal(archive)), toy_channels())
  expect_error(read_cbioportal(local_bytes(readBin(archive, "raw", 600))), "cut off")
  expect_error(open_archive(archive, study, max_bytes = 10), "limit")
})

test_that("long names are taken from GNU and POSIX headers", {
  members <- list(a = "20 path=posix/name", short = "1", b = "gnu/name", cut = "2", c = "12 mtime=1", plain = "3")
  archive <- open_archive(local_bytes(tar_bytes(members, c("x", "0", "L", "0", "x", "0"))), withr::local_tempdir())
  expect_equal(trimws(archive$names), c("posix/name", "gnu/name", "plain"))
  expect_equal(readLines(archive$locate("plain")), "3")
})

test_that("an archive cannot write outside its folder", {
  outer <- withr::local_tempdir()
  folder <- file.path(outer, "scratch")
  dir.create(folder)
  members <- stats::setNames(list("x", "x", "", "x"), c("../up", file.path(outer, "absolute"), "link", "link/through"))
  open_archive(local_bytes(tar_bytes(members, c("0", "0", "2", "0"))), folder)
  expect_equal(list.files(outer, recursive = TRUE, all.files = TRUE), file.path("scratch", 1:3))
})

test_that("a read leaves no temporary files", {
  archive <- local_bytes(tar_bytes(toy_files()))
  before <- list.files(tempdir())
  read_cbioportal(archive, encoding = "latin1")
  expect_equal(list.files(tempdir()), before)
})

test_that("an archive that is cut off, too large or something else is called that", {
  archive <- pack_study(local_toy_study(), withr::local_tempfile())
  for (size in round(file.size(archive) * c(0.2, 0.5, 0.8))) {
    expect_error(read_cbioportal(local_bytes(readBin(archive, "raw", size))), "cut off")
  }
  expect_error(read_cbioportal(local_bytes(utils::head(tar_bytes(toy_files()), 2048))), "cut off")
  expect_error(read_cbioportal(local_bytes("<html><body>403", name = "a.tar.gz")), "a.tar.gz.*web page")
  expect_error(read_cbioportal(local_bytes(strrep("Hugo_Symbol\n", 99))), "no study folder")
  packed <- local_bytes(gzip_bytes(tar_bytes(list(big = strrep("0", 1e5)))))
  expect_error(open_archive(packed, withr::local_tempdir(), max_bytes = 1e4), "unpacks to more than")
})

test_that("a study id is downloaded once, and a bad download is not kept", {
  folder <- local_empty_data_folder()
  root <- withr::local_tempdir()
  served <- function(id) mirror_path(root, cbioportal_resource(id)$url)
  pack_study(local_toy_study(), served("toy"))
  writeBin(readBin(served("toy"), "raw", 150), served("short"))
  local_mirror(root)
  expect_message(cohort <- read_cbioportal("toy"), "Downloading")
  expect_equal(channel_matrices(cohort), toy_channels())
  expect_silent(read_cbioportal("toy"))
  expect_error(suppressMessages(read_cbioportal("short")), "cut off")
  expect_error(suppressMessages(read_cbioportal("unknown")), "404")
  expect_equal(list.files(folder, recursive = TRUE, all.files = TRUE), "cbioportal/toy.tar.gz")
})
