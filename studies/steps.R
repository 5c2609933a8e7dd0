# Two chunk options for the slow parts of a study. Both print nothing; they only assign.
# * `step = TRUE`: the result is kept in the folder `cache`, and reused while its fingerprint holds.
# * `optional = "file.csv"`: the chunk makes the table `<label>` for some `seeds`. It runs only for the seeds that
#   were asked for, and its rows are kept in that file.

short_hash <- function(object) {
  digest::digest(object, algo = "xxhash64", serializeVersion = 2)
}

# The installed code and not the version number, which stays the same between releases.
build_hash <- function() {
  code <- list.files(system.file(c("R", "libs"), package = "tfgatenet"), full.names = TRUE, recursive = TRUE)
  learners <- c("e1071", "glmnet", "ranger", "rpart", "xgboost")
  short_hash(list(
    unname(tools::md5sum(code)), R.version.string, lapply(learners, utils::packageVersion), tfgatenet::engines()
  ))
}

# The study's own objects that `code` reads, also by way of the study's functions.
objects_read <- function(code, env, found = list()) {
  for (name in intersect(all.names(code), ls(env))) {
    if (!name %in% names(found)) {
      found[name] <- list(env[[name]])
      if (is.function(env[[name]])) {
        found <- objects_read(str2expression(deparse(env[[name]])), env, found)
      }
    }
  }
  found
}

# Comments and layout do not count.
fingerprint <- function(code, env, build) {
  read <- objects_read(code, env)
  functions <- Filter(is.function, read)
  c(
    code = short_hash(lapply(c(as.list(code), functions), deparse)),
    inputs = short_hash(list(build, read[!names(read) %in% names(functions)]))
  )
}

# What the code assigns. The package warns if a replicate fails, and a table must not rest on the others unnoticed.
evaluate_step <- function(code, env, label) {
  started <- proc.time()
  assigned <- new.env(parent = env)
  withCallingHandlers(suppressMessages(eval(code, assigned)), warning = function(condition) {
    stop("The step ", label, " warned: ", conditionMessage(condition), call. = FALSE)
  })
  used <- summary(proc.time() - started)
  message(sprintf("%-28s computed in %.0f s (%.0f s of CPU)", label, used[[3]], used[[1]] + used[[2]]))
  as.list(assigned, sorted = TRUE)
}

# A run that is killed leaves the whole file or none.
write_whole <- function(object, file, write, ...) {
  partial <- paste0(file, ".partial")
  write(object, partial, ...)
  stopifnot(file.rename(partial, file))
}

run_step <- function(code, env, label, cache, build) {
  file <- file.path(cache, paste0(label, ".rds"))
  key <- fingerprint(code, env, build)
  kept <- if (file.exists(file)) readRDS(file)
  if (identical(kept$key, key)) {
    message(sprintf("%-28s reused", label))
  } else {
    write_whole(list(key = key, objects = evaluate_step(code, env, label)), file, saveRDS, compress = FALSE)
    kept <- readRDS(file)
  }
  list2env(kept$objects, env)
}

# Rows from other code are never used. Rows from other inputs or another build are replaced if any `seeds` are asked
# for, and otherwise have `current` false, for the page to say so.
run_optional <- function(code, env, label, file, seeds, build) {
  key <- fingerprint(code, list2env(replace(as.list(env), "seeds", NULL)), build)
  read_rows <- function() {
    if (file.exists(file)) utils::read.csv(file, colClasses = c(code = "character", inputs = "character"))
  }
  rows <- read_rows()
  rows <- rows[rows$code == key[["code"]] & (length(seeds) == 0 | rows$inputs == key[["inputs"]]), ]
  missing <- setdiff(seeds, rows$seed)
  for (batch in split(missing, (seq_along(missing) - 1) %/% parallelly::availableCores())) {
    table <- evaluate_step(code, list2env(list(seeds = batch), parent = env), paste(label, toString(batch)))[[label]]
    write_whole(rbind(rows, data.frame(table, as.list(key))), file, utils::write.csv, row.names = FALSE)
    rows <- read_rows()
  }
  message(sprintf("%-28s %d seeds from %s", label, length(unique(rows$seed)), file))
  env[[label]] <- if (NROW(rows) > 0) {
    data.frame(rows[!names(rows) %in% names(key)], current = rows$inputs == key[["inputs"]])
  }
}

# The chunk is run here, so knitr has only to show it.
use_steps <- function(env, cache, optional_seeds) {
  dir.create(cache, showWarnings = FALSE, recursive = TRUE)
  build <- build_hash()
  knitr::opts_hooks$set(
    step = function(options) {
      run_step(str2expression(options$code), env, options$label, cache, build)
      replace(options, "eval", FALSE)
    },
    optional = function(options) {
      run_optional(str2expression(options$code), env, options$label, options$optional, optional_seeds, build)
      replace(options, "eval", FALSE)
    }
  )
}
