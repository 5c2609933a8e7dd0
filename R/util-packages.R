absent_packages <- function(packages) {
  Filter(function(package) !requireNamespace(package, quietly = TRUE), packages)
}

install_hint <- function(packages) {
  hint <- sprintf("Install with `install.packages(%s)`.", deparse1(packages))
  if ("xgboost" %in% packages && getRversion() < "4.3") paste(hint, "The current xgboost needs R 4.3.") else hint
}

check_packages <- function(packages, user, call) {
  absent <- absent_packages(packages)
  if (length(absent) > 0) {
    cli::cli_abort(c("{user} needs the package {.pkg {absent}}.", i = install_hint(absent)), call = call)
  }
}
