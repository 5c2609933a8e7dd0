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
  seen <- number_shapes[count_shapes(numbers$shape) > 0]
  with_shape <- function(shapes) which(numbers$shape == as.raw(match(intersect(shapes, seen)[1], number_shapes) - 1))
  example <- function(shapes, mark) {
    decimals <- if (endsWith(intersect(shapes, seen)[1], "group")) 3 else 1
    format(numbers$value[with_shape(shapes)[1]], digits = 15, nsmall = decimals, decimal.mark = mark)
  }
  points <- c("point", "point_settled")
  commas <- c("comma", "comma_settled")
  if (!any(c(points, commas) %in% seen) && "comma_or_group" %in% seen) {
    if (delimiter != ";") {
      abort_file(
        file, "has an ambiguous decimal mark: the comma in {example('comma_or_group', ',')} may group thousands.",
        i = "Save it with decimal points and no thousands separators."
      )
    }
    commas <- "comma_or_group"
  } else if (delimiter == ";" && !"point_settled" %in% seen) {
    commas <- c(commas, "comma_or_group")
  }
  if (any(points %in% seen) && any(commas %in% seen)) {
    abort_file(
      file, "mixes decimal marks: {example(points, '.')} has a point and {example(commas, ',')} a comma.",
      i = "Save it with one decimal mark."
    )
  }
  groups <- if (any(commas %in% seen)) "point_or_group" else "comma_or_group"
  if (!groups %in% seen) {
    return(numbers$value)
  }
  if (!any(c("point_settled", "comma_settled") %in% seen) && groups == "point_or_group" && delimiter != ";") {
    abort_file(
      file, "mixes decimal marks: {example(groups, '.')} has a point and {example(commas, ',')} a comma.",
      i = "Save it with one decimal mark and no thousands separators."
    )
  }
  at <- with_shape(groups)
  replace(numbers$value, at, round(numbers$value[at] * 1000))
}
