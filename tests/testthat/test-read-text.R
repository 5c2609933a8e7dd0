read_cells <- function(..., encoding = "UTF-8", comments = FALSE) {
  file <- text_file(local_bytes(...), encoding)
  header <- find_header(file, function(cells) "id" %in% tolower(cells), comments)
  columns <- stats::setNames(seq_along(header$names), tolower(header$names))
  lapply(text_table(file, header, columns)$text, as.character)
}

read_numbers <- function(x, delimiter = "\t") {
  settle_decimals(parse_numbers(x), list(name = "table.txt"), delimiter)
}

test_that("a table saved in other ways gives the same cells", {
  clean <- list(id = c("007", "1E5"), note = c("a b", ""))
  expect_equal(read_cells("id\tnote\n007\ta b\n1E5\t\n"), clean)
  expect_equal(read_cells("\ufeffID;note;;\r\n;;\r\n 007 ;\"a b\"\r\n1E5\u00a0\r\n"), clean)
  expect_equal(read_cells("A title, in words\r\rid,note\r007, \"a b\",,\r1E5,"), clean)
  expect_equal(read_cells(gzip_bytes("\"id\"\tnote\n007\t\"a b\"\n1E5\n")), clean)
  expect_equal(read_cells(strrep("\"#id\"\tx\n", 2000), "id\tnote\n007\ta b\n#x\n1E5\n", comments = TRUE), clean)
  expect_equal(read_cells("id\r\tnote\n007\r\ta b\n1E5\r\t\n"), clean)
  wide <- iconv("id\tnote\r\n007\ta b\r\n1E5\r\n", "UTF-8", "UTF-16", toRaw = TRUE)[[1]]
  expect_equal(read_cells(wide, encoding = "UTF-16"), clean)
})

test_that("quotes follow RFC 4180, except in tab files", {
  expect_equal(read_cells("id,note\n1,\"a,\"\"b\"\"\r\nc\"\n2,5\" core\n")$note, c("a,\"b\"\nc", "5\" core"))
  expect_equal(read_cells("id\tnote\n1\t\"a\n2\tb\"\n3\t\"c\"\"d\"\n")$note, c("\"a", "b\"", "c\"d"))
})

test_that("line ends are found across the scanner's buffers", {
  for (padding in 2^18 - 5:8) {
    file <- text_file(local_bytes("id\r\n", strrep("x", padding), "\r\ny\r\n"))
    expect_equal(nchar(text_lines(file)), c(2, padding, 1))
  }
})

test_that("ragged rows keep their line numbers", {
  rows <- text_rows(text_file(local_bytes("a\tb\t\n\n\t\n#c\n\td\n")))
  expect_equal(rows$cells, list(c("a", "b"), "#c", c("", "d")))
  expect_equal(rows$line, c(1, 4, 5))
})

test_that("without required columns the header is the first row as wide as the table", {
  header <- find_header(text_file(local_bytes("Run 3, final;;\nid;a;b\n1;1,5;2,5\n2;0,5;1,5\n")))
  expect_equal(header[c("names", "delimiter", "line")], list(names = c("id", "a", "b"), delimiter = ";", line = 2))
})

test_that("columns come as text, numbers or sparse cells", {
  file <- text_file(local_bytes("id,a,b\n01,1.5,-1.0\n02,ND,2\n03,,\n"))
  table <- text_table(file, find_header(file), c(id = 1), 1:2, 3, background = -1:1)
  expect_equal(as.character(table$text$id), c("01", "02", "03"))
  expect_equal(table$numbers$value, cbind(1:3, c(1.5, NA, NA)))
  expect_equal(table$words, list(row = 2, column = 2, text = factor("ND")))
  expect_equal(table$sparse, list(row = 2:3, column = c(1, 1), text = factor(c("2", ""), c("2", ""))))
})

test_that("what is not a whole table is called by its name", {
  expect_error(read_cells(""), "table.txt.*empty")
  expect_error(read_cells("\ufeff\r\n"), "empty")
  expect_error(read_cells(gzip_bytes("<!DOCTYPE html><html>")), "web page")
  expect_error(read_cells("version https://git-lfs.github.com/spec/v1\n"), "LFS pointer")
  expect_error(read_cells(utils::head(gzip_bytes(paste(c("id", 1:999), collapse = "\n")), -20)), "cut off")
  expect_error(read_cells("id,a,b\n1,2,3\n2,3"), "cut off")
  expect_error(read_cells("id,a\n1,\"b\n2,c\n"), "never\\s+closed")
  expect_error(read_cells("id,a\n1,2\n2,3,4\n"), "3 cells on line 3")
  expect_error(read_cells(iconv("id\n1\n", "UTF-8", "UTF-16", toRaw = TRUE)[[1]]), "UTF-16")
  expect_error(read_cells("id\n", encoding = "klingon"), "Unknown `encoding`")
  expect_error(text_file(local_bytes("", name = "{x}.csv")), "{x}.csv", fixed = TRUE)
})

test_that("a file past the size limit is refused, packed or not", {
  file <- text_file(local_bytes(gzip_bytes(strrep("id\n", 1e5))))
  expect_error(text_lines(replace(file, "max_bytes", 1e4)), "unpacks to more than the size limit")
  expect_error(text_lines(replace(file, "max_bytes", 10)), "size limit of 10 B")
})

test_that("undecodable bytes stop the read only where they are checked", {
  cells <- read_cells("id,note\n1,caf", as.raw(0xe9), "\n")
  file <- list(name = "table.txt", encoding = "UTF-8")
  expect_equal(mend_text(cells$note), "caf\ufffd")
  expect_error(check_decoded(cells$note, file, "a note"), "table.txt.*encoding")
  expect_silent(check_decoded("caf\ufffd", file, "a note"))
  expect_equal(read_cells("id,note\n1,caf", as.raw(0xe9), "\n", encoding = "latin1")$note, "caf\u00e9")
})

test_that("the decimal mark is decided once, from all the values", {
  expect_equal(read_numbers(c("1.234", "-2", "+.5", "1e3", "\u22121")), c(1.234, -2, 0.5, 1000, -1))
  expect_equal(read_numbers(c("1,234", "0,5", "2,5E-02")), c(1.234, 0.5, 0.025))
  expect_equal(read_numbers(c("1,234", "1,234.5", "1,234,567")), c(1234, 1234.5, 1234567))
  expect_equal(read_numbers(c("1.234", "1.234,5", "1 234,5", "1'234")), c(1234, 1234.5, 1234.5, 1234))
  expect_equal(read_numbers(c("1\u202f234,5", "12\u00a0345\u00a0678")), c(1234.5, 12345678))
  expect_equal(read_numbers("1,234", ";"), 1.234)
  expect_equal(read_numbers(c("1.5", "1.234"), ";"), c(1.5, 1.234))
  expect_equal(read_numbers(c("", ".", "NaN", "Inf", "1e999", "0x1", "1.2.3", "1-2", "--1", NA)), rep(NA_real_, 10))
  expect_error(read_numbers(c("1,234", "12")), "ambiguous.*1,234")
  expect_error(read_numbers(c("1.5", "2,5")), "mixes.*1.5.*2,5")
  expect_error(read_numbers(c("1.234", "2,5")), "mixes")
})

test_that("a table of many blocks keeps every number in its place", {
  withr::local_seed(1)
  x <- matrix(signif(stats::rnorm(3e5) * 10^sample(-8:8, 3e5, TRUE), sample(15, 3e5, TRUE)), 1000)
  path <- withr::local_tempfile()
  data.table::fwrite(as.data.frame(x), path)
  file <- text_file(path)
  numbers <- text_table(file, find_header(file), numbers = 1:300)$numbers
  expect_lt(max(abs(settle_decimals(numbers, file, ",") / x - 1)), 1e-13)
})
