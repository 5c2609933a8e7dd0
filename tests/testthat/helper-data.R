skip_without_data <- function() {
  testthat::skip_if(!nzchar(Sys.getenv("TFGATENET_DATA")), "TFGATENET_DATA is not set")
}

data_path <- function(...) {
  file.path(Sys.getenv("TFGATENET_DATA"), ...)
}

# Points the data folder at a new empty one, and downloads at a loopback port where nothing listens.
local_empty_data_folder <- function(env = parent.frame()) {
  folder <- withr::local_tempdir(.local_envir = env)
  withr::local_envvar(TFGATENET_DATA = folder, no_proxy = "127.0.0.1", .local_envir = env)
  withr::local_options(tfgatenet.mirror = paste0("http://127.0.0.1:", parallelly::freePort()), .local_envir = env)
  folder
}

# Serves `root` on loopback as the download mirror: https://host/path is the file root/host/path.
# A file with a sibling "<name>.cut" is broken off half-way.
local_mirror <- function(root, env = parent.frame()) {
  testthat::skip_if_not_installed("webfakes")
  app <- webfakes::new_app()
  app$locals$root <- root
  app$get(webfakes::new_regexp(""), function(req, res) {
    file <- file.path(req$app$locals$root, req$path)
    if (!file.exists(file)) {
      return(res$set_status(404)$send("Not found"))
    }
    body <- readBin(file, "raw", file.size(file))
    if (file.exists(paste0(file, ".cut"))) {
      res$set_header("Content-Length", length(body))
      body <- body[seq_len(length(body) / 2)]
    }
    res$send(body)
  })
  server <- webfakes::local_app_process(app, .local_envir = env)
  withr::local_envvar(no_proxy = "127.0.0.1", .local_envir = env)
  withr::local_options(tfgatenet.mirror = server$url(), .local_envir = env)
}

# Where a mirror at `root` holds `url`.
mirror_path <- function(root, url) {
  path <- file.path(root, sub("^[a-z]+://", "", url))
  dir.create(dirname(path), recursive = TRUE, showWarnings = FALSE)
  path
}
