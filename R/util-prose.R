capitalised <- function(text) {
  sub("^(.)", "\\U\\1", text, perl = TRUE)
}

count_text <- function(x) {
  formatC(x, format = "d", big.mark = ",")
}

prose_list <- function(items) {
  last <- length(items)
  if (last < 2) items else paste(paste(items[-last], collapse = ", "), "and", items[last])
}

some_of <- function(items, n) {
  prose_list(c(first_few(items, n), if (length(items) > n) paste(count_text(length(items) - n), "more")))
}

# Rounded down, so that nearly all is never 100%.
percent <- function(x) {
  paste0(floor(1000 * x) / 10, "%")
}

print_table <- function(title, table) {
  cli::cat_line(c("", title))
  print(as.data.frame(table), digits = 3, row.names = FALSE, right = FALSE, width = 120)
}
