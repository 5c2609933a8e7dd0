# Usage: Rscript tools/install-dependencies.R run|test|lint|docs
# Installs what is missing: Debian's built packages where that is possible, and else CRAN's into the first library.

declared <- function(fields) {
  entries <- unlist(strsplit(stats::na.omit(read.dcf("DESCRIPTION", fields)[1, ]), ","))
  data.frame(
    name = trimws(sub("[(].*", "", entries)),
    least = ifelse(grepl(">=", entries), gsub(".*>=|[) ]", "", entries), "0.0")
  )
}

missing_of <- function(wanted) {
  present <- function(name, least) nzchar(system.file(package = name)) && utils::packageVersion(name) >= least
  unique(wanted$name[!mapply(present, wanted$name, wanted$least)])
}

install_from_debian <- function(packages, programs) {
  if (Sys.info()[["effective_user"]] != "root" || !nzchar(Sys.which("apt-get"))) {
    return(invisible())
  }
  has <- function(name) system2("dpkg", c("-s", name), stdout = FALSE, stderr = FALSE) == 0
  # Debian's R packages suit only Debian's R.
  built <- if (R.home() == "/usr/lib/R") outer(c("r-cran-", "r-bioc-"), tolower(packages), paste0)
  names <- c(built, Filter(Negate(has), programs))
  if (length(names) > 0) {
    system2("apt-get", c("update", "-qq"))
    known <- intersect(names, system2("apt-cache", "pkgnames", stdout = TRUE))
    system2("apt-get", c("install", "-y", "-qq", "--no-install-recommends", known),
      stdout = FALSE, env = "DEBIAN_FRONTEND=noninteractive"
    )
  }
}

install_from_cran <- function(packages) {
  if (length(packages) == 0) {
    return(invisible())
  }
  if ("@CRAN@" %in% getOption("repos")) {
    utils::chooseCRANmirror(ind = 1, local.only = TRUE)
  }
  # testthat needs fs, which otherwise wants system headers that only root can install.
  Sys.setenv(USE_BUNDLED_LIBUV = "1")
  cran <- utils::available.packages()
  within_reach <- c(rownames(cran), rownames(utils::installed.packages()))
  # CRAN hides what needs a newer R. Without this check, minutes go into the other dependencies of such a package.
  needs <- tools::package_dependencies(intersect(packages, rownames(cran)), cran, recursive = TRUE)
  offered <- names(Filter(function(names) all(names %in% within_reach), needs))
  if (length(offered) > 0) {
    utils::install.packages(offered, lib = .libPaths()[1], Ncpus = parallel::detectCores(), quiet = TRUE)
  }
}

purpose <- match.arg(commandArgs(trailingOnly = TRUE), c("run", "test", "lint", "docs"))
wanted <- switch(purpose,
  run = declared(c("Imports", "LinkingTo")),
  test = declared("Suggests"),
  lint = data.frame(name = "lintr", least = "3.0.0"),
  docs = data.frame(name = "roxygen2", least = "7.2.0")
)
programs <- switch(purpose,
  run = "zlib1g-dev",
  # R CMD check wants checkbashisms, of devscripts, for a package with a configure script.
  test = c("cmake", "devscripts", "libgtest-dev", "pandoc", "qpdf"),
  lint = c("clang-format", "clang-tidy", "cmake", "libgtest-dev", "shellcheck")
)
if (length(missing_of(wanted)) > 0) {
  message("Installing ", toString(missing_of(wanted)))
}
install_from_debian(missing_of(wanted), programs)
install_from_cran(missing_of(wanted))

# A suggested package that cannot be had only skips the tests that need it.
still_missing <- missing_of(wanted)
needed <- if (purpose == "test") intersect(still_missing, "testthat") else still_missing
if (length(needed) > 0) {
  stop("Could not install ", toString(needed), call. = FALSE)
}
if (length(still_missing) > 0) {
  message("Not to be had for this R: ", toString(still_missing))
}
