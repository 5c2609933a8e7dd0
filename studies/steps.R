# Two chunk options for the slow parts of a study. Such chunks print nothing; they only assign.
# * `step = TRUE`: the result is kept in a cache folder, and reused while its fingerprint holds.
# * `optional = "file.csv", probe = "name"`: the chunk makes the table `<label>` for some `seeds`. It runs only for the
#   seeds that were asked for. Its rows are kept in that file, and used while its code and the object `name` are
#   unchanged. That object is a short trial of the same work, so the rows outlive a build that would not alter them.

short_hash <- function(object) {
  digest::digest(object, algo = "xxhash64", serializeVersion = 2)
}

# The installed code and not the version number, which stays the same between releases.
build_hash <- function() {
  code <- list.files(system.file(c("R", "libs"), package = "tfgatenet"), full.names = TRUE, recursive = TRUE)
  needs <- c(utils::packageDescription("tfgatenet")$Imports, read.dcf("studies/DESCRIPTION", "Imports"), "xgboost")
  versions <- lapply(trimws(sub("[(].*", "", unlist(strsplit(needs, ",")))), utils::packageVersion)
  short_hash(list(unname(tools::md5sum(code)), R.version.string, versions, tfgatenet::engines()))
}

# The whole folder, because fit() reads its priors there, and a new file can become the newest release.
data_hash <- function() {
  folder <- utils::getFromNamespace("data_folder", "tfgatenet")()
  files <- file.info(list.files(folder, full.names = TRUE, recursive = TRUE), extra_cols = FALSE)
  short_hash(files[c("size", "mtime")])
}

# The study's own objects that `code` reads, also by way of the study's functions.
objects_read <- function(code, env, found = list()) {
  for (name in intersect(all.names(code), ls(env))) {
    if (!name %in% names(found)) {
      found[name] <- list(env[[name]])
      if (is.function(env[[name]])) {
        found <- objects_read(c(as.expression(formals(env[[name]])), body(env[[name]])), env, found)
      }
    }
  }
  found
}

# Comments and layout do not count.
fingerprint <- function(code, env) {
  read <- objects_read(code, env)
  functions <- Filter(is.function, read)
  c(
    code = short_hash(lapply(c(as.list(code), functions), deparse)),
    inputs = short_hash(read[!names(read) %in% names(functions)])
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
  message(sprintf("%-24s computed in %.0f s (%.0f s of CPU)", label, used[[3]], used[[1]] + used[[2]]))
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
  key <- c(fingerprint(code, env), build = build)
  kept <- if (file.exists(file)) readRDS(file)
  if (identical(kept$key, c(key, data_hash()))) {
    message(sprintf("%-24s reused", label))
  } else {
    objects <- evaluate_step(code, env, label)
    write_whole(list(key = c(key, data_hash()), objects = objects), file, saveRDS, compress = FALSE)
    # Read back, so that later steps see the same bytes in a fresh run and in a resumed one.
    kept <- readRDS(file)
  }
  list2env(kept$objects, env)
}

run_optional <- function(code, env, label, file, probe, seeds) {
  key <- short_hash(list(fingerprint(code, env)[["code"]], get(probe, env)))
  current_rows <- function() {
    rows <- if (file.exists(file)) utils::read.csv(file, colClasses = c(key = "character"))
    rows[rows$key == key, ]
  }
  missing <- setdiff(seeds, current_rows()$seed)
  for (batch in split(missing, (seq_along(missing) - 1) %/% parallelly::availableCores())) {
    table <- evaluate_step(code, list2env(list(seeds = batch), parent = env), paste(label, toString(batch)))[[label]]
    write_whole(rbind(current_rows(), data.frame(table, key)), file, utils::write.csv, row.names = FALSE)
  }
  rows <- current_rows()
  message(sprintf("%-24s %d current seeds in %s", label, length(unique(rows$seed)), file))
  env[[label]] <- if (NROW(rows) > 0) rows[names(rows) != "key"]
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
      run_optional(str2expression(options$code), env, options$label, options$optional, options$probe, optional_seeds)
      replace(options, "eval", FALSE)
    }
  )
}
