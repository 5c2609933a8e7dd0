# Named arguments are attributes. Without `.noWS`, a space would come between a tag and the text next to it.
tag <- function(.name, ...) {
  htmltools::tag(.name, list(...), .noWS = c("inside", "outside"))
}

paragraph <- function(..., class = NULL) {
  tag("p", class = class, paste(c(...), collapse = ""))
}

not_applicable <- function(...) {
  paragraph(..., class = "absent")
}

footnote <- function(...) {
  paragraph(..., class = "note")
}

side_by_side <- function(...) {
  tag("div", class = "pair", ...)
}

# Each of the named `columns` is text, integers, as_numerals(), or a list of content.
html_table <- function(columns) {
  cells <- Map(function(name, values) {
    class <- if (is.integer(values) || inherits(values, "tfgatenet_numerals")) "number" else if (name == "") "picture"
    values <- if (is.integer(values)) count_text(values) else values
    # A column at a time, as a tag for each of thousands of cells would take a second.
    content <- if (is.list(values)) vapply(values, htmltools::doRenderTags, "") else htmltools::htmlEscape(values)
    cell <- htmltools::doRenderTags(tag("td", class = class, "%s"))
    list(head = tag("th", class = class, name), body = sprintf(cell, content))
  }, names(columns), columns)
  rows <- sprintf("<tr>%s</tr>", do.call(paste0, unname(lapply(cells, `[[`, "body"))))
  head <- tag("thead", tag("tr", lapply(cells, `[[`, "head")))
  tag("div", class = "table", tag("table", head, tag("tbody", htmltools::HTML(paste(rows, collapse = "")))))
}

as_numerals <- function(text) {
  structure(text, class = "tfgatenet_numerals")
}

# With three decimals, or else as many as give the largest of the values `like` about three figures.
figures <- function(x, like = x) {
  largest <- max(abs(like[is.finite(like)]), 0)
  decimals <- if (largest == 0 || (largest >= 0.1 && largest < 10)) 3 else 2 - floor(log10(largest))
  as_numerals(ifelse(is.na(x), "not defined", sprintf("%.*f", as.integer(min(max(decimals, 0), 12)), x)))
}

# The `estimate` and `interval` of each row of a table. Metrics differ in scale, so each row has its own decimals.
estimate_text <- function(estimate, low, high) {
  text <- vapply(Map(c, estimate, low, high), function(row) unclass(figures(row, c(row[1], 1))), character(3))
  interval <- ifelse(is.na(low) | is.na(high), "not defined", paste(text[2, ], "to", text[3, ]))
  list(estimate = as_numerals(text[1, ]), interval = as_numerals(interval))
}

# For a table's column with no name: a bar from `start` to each value, with its interval, on a scale between `limits`.
html_bars <- function(values, low = NA, high = NA, limits = range(0, values, low, high, na.rm = TRUE), start = 0) {
  place <- function(x) 100 * (pmin(pmax(x, limits[1]), limits[2]) - limits[1]) / max(diff(limits), 1e-300)
  span <- function(name, from, to) {
    ends <- sort(place(c(from, to)))
    if (length(ends) == 2) tag(name, style = sprintf("left:%.1f%%;width:%.1f%%", ends[1], diff(ends)))
  }
  Map(function(value, low, high) {
    tag("span", class = "bar", span("b", start, value), span("i", low, high))
  }, values, low, high)
}

# A bitmap, because every platform has that device and its size does not grow with the cohort. At this width its text is
# legible both on a phone and in half of a printed page.
html_figure <- function(plot, caption, height = 3.6, width = 4.5) {
  file <- withr::local_tempfile(fileext = ".png")
  # The device refuses more than 32,767 pixels a side.
  draw_png(plot + ggplot2::labs(caption = NULL), file, width, min(height, 160))
  bytes <- gsub("\n", "", jsonlite::base64_enc(readBin(file, "raw", file.size(file))), fixed = TRUE)
  tag("figure", tag("img", src = paste0("data:image/png;base64,", bytes), alt = caption), tag("figcaption", caption))
}

draw_png <- function(plot, file, width, height) {
  current <- grDevices::dev.cur()
  grDevices::png(gsub("%", "%%", file, fixed = TRUE), width, height, "in", res = 200)
  on.exit({
    grDevices::dev.off()
    if (current > 1) grDevices::dev.set(current)
  })
  grid::grid.draw(ggplot2::ggplotGrob(plot))
}
