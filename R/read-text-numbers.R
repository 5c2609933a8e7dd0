number_shapes <- c(
  "none", "whole", "point", "point_or_group", "point_settled", "comma", "comma_or_group", "comma_settled"
)

# Trimmed text as `value`, NA for what is no number, and `shape`, a raw code from 0 into `number_shapes`. Both have the
# dimensions of `x`. Subset them alike to the measurements; the values are final only after settle_decimals().
parse_numbers <- function(x) {
  lapply(scan_numbers(enc2utf8(as.character(x))), `dim<-`, dim(x))
}

# The values of all of a file's measurements, under the one decimal mark that they show.
settle_decimals <- function(numbers, file, delimiter) {
  seen <- number_shapes[find_shapes(numbers$shape)]
  marks <- decimal_shapes(seen, delimiter)
  if (all(lengths(marks) > 0)) {
    abort_file(
      file, "mixes decimal marks: {show_number(numbers, marks$point[1])} and {show_number(numbers, marks$comma[1])}.",
      i = "Save it with one decimal mark and no thousands separators."
    )
  }
  if (all(lengths(marks) == 0) && "comma_or_group" %in% seen) {
    abort_file(
      file, "has an ambiguous decimal mark: the comma in {show_number(numbers, 'comma_or_group')} may group thousands.",
      i = "Save it with decimal points and no thousands separators."
    )
  }
  groups <- if (length(marks$comma) > 0) "point_or_group" else "comma_or_group"
  if (!groups %in% seen) {
    return(numbers$value)
  }
  at <- which_shape(numbers, groups)
  replace(numbers$value, at, round(numbers$value[at] * 1000))
}

# Of the shapes `seen` in a file, those whose `point` is decimal, and those whose `comma` is.
decimal_shapes <- function(seen, delimiter) {
  point <- intersect(c("point", "point_settled"), seen)
  by_semicolons <- if (delimiter == ";" && !"point_settled" %in% seen) "comma_or_group"
  comma <- intersect(c("comma", "comma_settled", by_semicolons), seen)
  # 1.234 beside 2,5 groups thousands only where semicolons or a value with both marks say so.
  if (delimiter != ";" && identical(comma, "comma")) {
    point <- c(point, intersect("point_or_group", seen))
  }
  list(point = point, comma = comma)
}

which_shape <- function(numbers, shape) {
  which(numbers$shape == as.raw(match(shape, number_shapes) - 1))
}

# The first number of a shape, much as it was written.
show_number <- function(numbers, shape) {
  format(
    numbers$value[which_shape(numbers, shape)[1]],
    digits = 15, nsmall = if (endsWith(shape, "group")) 3 else 1,
    decimal.mark = if (startsWith(shape, "p")) "." else ","
  )
}
