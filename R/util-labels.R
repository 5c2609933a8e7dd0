missing_labels <- c(
  "", "-", "na", "n/a", "#n/a",
  "[not available]", "[not applicable]", "[pending]", "[discrepancy]", "[completed]", "[null]"
)

is_missing_label <- function(x) {
  is.na(x) | label_key(x) %in% missing_labels
}

label_key <- function(x) {
  x <- as.character(x)
  distinct <- unique(x)
  tolower(trim_label(distinct))[match(x, distinct)]
}

# No-break spaces too, which come with text pasted from a web page.
trim_label <- function(x) {
  trimws(x, whitespace = "[\\h\\v]")
}

# read.csv() declares no encoding. A radix sort refuses such text, and once saved it means something else in another
# locale. Whatever is neither text nor a factor stays as it is.
declared_text <- function(x) {
  if (is.factor(x)) {
    levels(x) <- declared_text(levels(x))
  } else if (is.character(x) && length(x) > 0) {
    Encoding(x) <- replace(Encoding(x), Encoding(x) == "unknown" & validUTF8(x), "UTF-8")
    x <- enc2utf8(x)
  }
  x
}

match_columns <- function(wanted, names) {
  data.table::fcoalesce(match(wanted, names), match(label_key(wanted), label_key(names)))
}

# Words end at punctuation, digits and the humps of camel case.
has_word <- function(names, words) {
  spaced <- tolower(gsub("([a-z])([A-Z])", "\\1 \\2", names))
  grepl(paste0("(^|[^a-z])(", paste(words, collapse = "|"), ")(id|no|order)?([^a-z]|$)"), spaced)
}

describe_counts <- function(x) {
  if (all(is.na(x))) {
    return("none")
  }
  counts <- table(x, useNA = "ifany")
  # Two bare numbers would read as one.
  toString(paste(counts, sub("^([0-9].*)", "\"\\1\"", names(counts))))
}
