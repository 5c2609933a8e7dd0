#' @keywords internal
#' @importFrom rlang %||% .data caller_env
#' @importFrom Rcpp Module
#' @importFrom Matrix sparseMatrix
#' @importFrom survival Surv
#' @useDynLib tfgatenet, .registration = TRUE
"_PACKAGE"

#' @importFrom generics fit
#' @export
generics::fit

#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

#' @importFrom generics augment
#' @export
generics::augment

#' @importFrom ggplot2 autoplot
#' @export
ggplot2::autoplot
