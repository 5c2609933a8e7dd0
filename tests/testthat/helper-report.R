# The page as one string, with its pictures' bytes left out.
report_of <- function(fit, ...) {
  file <- withr::local_tempfile(fileext = ".html")
  suppressMessages(write_report(fit, file, ...))
  gsub("base64,[^\"]+", "base64,", paste(readLines(file, encoding = "UTF-8"), collapse = "\n"))
}

page_part <- function(page, start, end) {
  regmatches(page, regexpr(sprintf("(?s)%s.*?%s", start, end), page, perl = TRUE))
}

section_of <- function(page, id) {
  page_part(page, sprintf("<section id=\"%s\">", id), "</section>")
}

expect_says <- function(text, ...) {
  for (words in c(...)) testthat::expect_match(text, words, fixed = TRUE)
}

expect_omits <- function(text, ...) {
  for (words in c(...)) testthat::expect_no_match(text, words, fixed = TRUE)
}

# The estimates and intervals of assess(), as cells of the page.
expect_scores <- function(page, scores) {
  cells <- "<td>%s</td><td class=\"number\">%.3f</td><td class=\"number\">%.3f to %.3f</td>"
  scores <- scores[scores$metric != "correct_rate" & !is.na(scores$conf_low) & abs(scores$estimate) < 10, ]
  testthat::expect_gt(nrow(scores), 0)
  expect_says(page, sprintf(cells, metric_titles[scores$metric], scores$estimate, scores$conf_low, scores$conf_high))
}
