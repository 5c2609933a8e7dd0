#' The papers' cohorts
#'
#' Reads a published cohort from the [data folder][data_folder], downloading what is missing.
#'
#' `"prostate"` is the cohort of P-NET (Elmarakeby et al. 2021), assembled by Armenia et al. (2018): 1011 exomes, 678
#' primary and 333 metastatic, on the 9229 expressed protein-coding genes, with P-NET's split of 807, 102 and 102.
#' The contributing centre, in the `study` column, nearly fixes the outcome: only one of the six has both classes. A
#' model can therefore score well by recognising the centre.
#'
#' `"prostate_external"` joins TCGA's primary tumours (`prad_tcga_pan_can_atlas_2018`) to the metastatic disease of
#' SU2C/PCF (`prad_su2c_2019`, Abida et al. 2019, which has all the patients of the 2015 study that the paper used).
#' **Most of these patients are also in `"prostate"`**: remove those that [find_overlap()] lists before you validate on
#' it. If the data folder has the extracts `prostate_external/prad_tcga_derived` and `prad_su2c_2019_derived`, they are
#' read in place of cBioPortal's archives; the `study` column says which were.
#'
#' `"breast"` joins `brca_igr_2015`, `brca_tcga_pan_can_atlas_2018`, `brca_mbcproject_wagle_2017` and
#' `brca_mbcproject_2022` from cBioPortal. The first two are labelled by sample type, and the others by whether the
#' disease was metastatic at the biopsy. A sample's first labelled occurrence is kept if it has both assays, which gives
#' 1111 primary and 466 metastatic tumours (the paper has 1111 and 461). The study nearly fixes the outcome. This recipe
#' has been tested on the real clinical tables with made-up mutations and copy number, not on the real archives.
#'
#' `"gastric"` is the plasma metabolomics of Chen, Wang, Zhao et al. (2024): 702 samples, 313 `control` and 389
#' `cancer`, on 147 metabolites. Cohort 1 is split as the authors did, into 284 for training and 142 for validation, and
#' cohort 2 (95) is the test set. Cohort 3 (181) is all cancer and has no part in the split, so `fit()`,
#' [split_cohort()] and [cross_validate()] leave it out.
#' Batch is confounded with the outcome: 8 of cohort 1's 19 runs (`run`, grouped in `batch`) hold only controls.
#'
#' `"gastric_survival"` is that study's cohort 3 with overall survival: 181 patients, 34 deaths and their `stage`. The
#' authors' split has 121 for training and 60 for testing. With so few deaths, judge a model by [cross_validate()].
#'
#' `"breast_metabolomics"` is the Metabolomics Workbench's study ST000355 (Xie, University of Hawaii Cancer Center):
#' 211 plasma samples, 76 controls and 135 with breast cancer, on 128 metabolites, with no split. This is the
#' analysis AN000580; `read_workbench("ST000355")` gives both of the study's analyses.
#'
#' @param name The cohort's name.
#' @return A cohort.
#' @examplesIf nzchar(Sys.getenv("TFGATENET_DATA"))
#' study_cohort("gastric") # downloads 2 MB on first use
#' @export
study_cohort <- function(name) {
  known <- c("prostate", "prostate_external", "breast", "gastric", "gastric_survival", "breast_metabolomics")
  switch(rlang::arg_match(name, known),
    prostate = prostate_cohort(),
    prostate_external = prostate_external_cohort(),
    breast = breast_cohort(),
    gastric = gastric_cohort(),
    gastric_survival = gastric_survival_cohort(),
    breast_metabolomics = breast_metabolomics_cohort()
  )
}
