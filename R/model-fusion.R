fusion_width <- 32
attention_heads <- 4
attention_width <- 16

# The blocks that turn the branches' top layers, `tops`, into the units that the head reads.
fusion_blocks <- function(tops, fusion) {
  if (length(tops) == 1) {
    return(list(dense_block(paste0(names(tops), "_projection"), fusion_width, tops[[1]])))
  }
  size <- function(fusion, width) parameter_count(fuse_at_width(tops, fusion, width), tops)
  # Each unit of width adds the same number of parameters, except under the complementary gate.
  per_unit <- size(fusion, fusion_width + 1) - size(fusion, fusion_width)
  shortfall <- size("complementary", fusion_width) - size(fusion, fusion_width)
  fuse_at_width(tops, fusion, fusion_width + round(shortfall / per_unit))
}

# Of dense `blocks` above `inputs`, and of a head on the last of them.
parameter_count <- function(blocks, recipe) {
  all <- c(recipe, blocks)
  widths <- stats::setNames(lengths(lapply(all, `[[`, "units")), vapply(all, `[[`, "", "name"))
  own <- Filter(function(block) block$kind == "dense" && length(block$shares) == 0, blocks)
  each <- vapply(own, function(block) (widths[[block$inputs]] + block$biased) * widths[[block$name]], 0)
  sum(each) + widths[[length(widths)]] + 1
}

fuse_at_width <- function(tops, fusion, width) {
  p <- dense_block("pathway_projection", width, tops$pathway)
  s <- dense_block("structure_projection", width, tops$structure)
  gated_blend <- function(shares) {
    both <- join_block("branches", p, s)
    alpha <- dense_block("alpha", shares, both, activation = "sigmoid")
    list(both, alpha, new_block("fusion", "blend", p$units, c(p$name, s$name, alpha$name)))
  }
  c(list(p, s), switch(fusion,
    complementary = gated_blend(width),
    scalar = gated_blend(1),
    concatenate = list(join_block("fusion", p, s)),
    attention = attention_blocks(p, s)
  ))
}

join_block <- function(name, first, second) {
  new_block(name, "join", numbered_units(length(first$units) + length(second$units)), c(first$name, second$name))
}

# Self-attention over the two tokens p and s. The output projection is linear, so the head stands in for it.
attention_blocks <- function(p, s) {
  project <- function(role, biased = TRUE) {
    names <- paste0(role, c("_pathway", "_structure"))
    list(
      dense_block(names[1], attention_width, p, biased = biased),
      dense_block(names[2], attention_width, s, biased = biased, shares = names[1])
    )
  }
  tokens <- c("_pathway", "_structure")
  weights <- lapply(tokens, function(token) {
    recipe <- c(paste0("query", token), paste0("key", tokens))
    new_block(paste0("alpha", token), "attend", numbered_units(attention_heads), recipe, activation = "sigmoid")
  })
  attended <- lapply(tokens, function(token) {
    recipe <- c(paste0("value", tokens), paste0("alpha", token))
    new_block(paste0("attended", token), "blend", numbered_units(attention_width), recipe)
  })
  # A bias on the keys would cancel in the softmax.
  c(
    project("query"), project("key", biased = FALSE), project("value"), weights, attended,
    list(join_block("fusion", attended[[1]], attended[[2]]))
  )
}
