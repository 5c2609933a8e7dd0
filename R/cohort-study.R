#' The papers' cohorts
#'
#' Reads a published cohort from the [data folder][data_folder], downloading what is missing.
#'
#' `"prostate"` is the cohort of P-NET (Elmarakeby et al. 2021), assembled by Armenia et al. (2018): 1011 exomes, 678
#' primary and 333 metastatic, on the 9229 expressed protein-coding genes, with P-NET's split of 807, 102 and 102.
#' The contributing centre, in the `study` column, nearly fixes the outcome: only one of the six has both classes. A
#' model can therefore score well by recognising the centre.
#'
#' @param name The cohort's name.
#' @return A cohort.
#' @examples
#' \dontrun{
#' study_cohort("prostate") # downloads 117 MB on first use
#' }
#' @export
study_cohort <- function(name) {
  switch(rlang::arg_match(name, "prostate"),
    prostate = prostate_cohort()
  )
}
