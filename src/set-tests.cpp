#include <Rcpp.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "sets/effect.h"
#include "sets/set_test.h"

namespace {

Eigen::VectorXd numbers(const Rcpp::NumericVector& x) { return Eigen::VectorXd::Map(x.begin(), x.size()); }

Eigen::VectorXi integers(const Rcpp::IntegerVector& x, int first = 0) {
  return Eigen::VectorXi::Map(x.begin(), x.size()).array() - first;
}

Eigen::MatrixXd table(const Rcpp::NumericMatrix& x) { return Eigen::MatrixXd::Map(x.begin(), x.nrow(), x.ncol()); }

// `x` is a matrix of doubles or a dgCMatrix, and `null` comes from null_model().
tfgatenet::Scores as_scores(SEXP x, const Rcpp::List& null) {
  const tfgatenet::NullModel model{numbers(null["residual"]),
                                   {table(null["values"]).transpose(), table(null["chances"]).transpose()},
                                   integers(null["stratum"], 1),
                                   table(null["basis"])};
  const int rows = static_cast<int>(model.residual.size());
  if (Rf_isMatrix(x) == TRUE) {
    return {{REAL(x), nullptr, nullptr, rows, Rf_ncols(x)}, model};
  }
  const Rcpp::S4 sparse(x);
  const SEXP start = sparse.slot("p");
  return {{REAL(sparse.slot("x")), INTEGER(sparse.slot("i")), INTEGER(start), rows, Rf_length(start) - 1}, model};
}

}  // namespace

// Each feature's `score`, its `variance` and its deviate `z`. That is the plain ratio if it is under `exact_from`, and
// else comes from the score's own distribution, half a `step` nearer to 0.
// [[Rcpp::export(rng = false)]]
Rcpp::List score_columns(SEXP x, const Rcpp::List& null, double exact_from, double step) {
  const tfgatenet::Scores scores = as_scores(x, null);
  Rcpp::NumericVector score(scores.columns());
  Rcpp::NumericVector variance(scores.columns());
  Rcpp::NumericVector z(scores.columns());
  for (int j = 0; j < scores.columns(); ++j) {
    if (scores.variance(j) == 0) {
      continue;
    }
    score[j] = scores.score(j);
    variance[j] = scores.variance(j);
    const double corrected = std::copysign(std::max(0.0, std::abs(score[j]) - step / 2), score[j]);
    z[j] = corrected / std::sqrt(variance[j]);
    if (std::abs(z[j]) < exact_from) {
      continue;
    }
    Rcpp::checkUserInterrupt();
    z[j] = tfgatenet::normal_deviate(corrected, scores.profile({j}, {1}), 0, scores.null().law);
  }
  return Rcpp::List::create(Rcpp::Named("score") = score, Rcpp::Named("variance") = variance, Rcpp::Named("z") = z);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List offset_effects(SEXP x, const Rcpp::List& null, bool bounded) {
  const tfgatenet::Scores scores = as_scores(x, null);
  const tfgatenet::OffsetModel model{numbers(null["fitted"]), numbers(null["inflation"]), bounded};
  Rcpp::NumericVector estimate(scores.columns(), NA_REAL);
  Rcpp::NumericVector error(scores.columns(), NA_REAL);
  for (int j = 0; j < scores.columns(); ++j) {
    if (scores.variance(j) == 0) {
      continue;
    }
    if (j % 256 == 0) {
      Rcpp::checkUserInterrupt();
    }
    const tfgatenet::Effect effect = tfgatenet::offset_effect(scores.score(j), scores.profile({j}, {1}), model);
    estimate[j] = effect.estimate;
    error[j] = effect.error;
  }
  return Rcpp::List::create(Rcpp::Named("estimate") = estimate, Rcpp::Named("error") = error);
}

// `features` has the fields of FeatureEvidence, and each of `sets` lists columns. All count from 1, so that a `lead` or
// an `assay` of 0 in the result is none.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix score_sets(SEXP x, const Rcpp::List& null, const Rcpp::List& features, const Rcpp::List& sets,
                               const Rcpp::NumericVector& shares) {
  const tfgatenet::Scores scores = as_scores(x, null);
  const tfgatenet::FeatureEvidence evidence{numbers(features["z"]),          numbers(features["weight"]),
                                            integers(features["member"], 1), integers(features["assay"], 1),
                                            integers(features["in_null"]),   features["rare_below"]};
  const tfgatenet::Shares split{shares["sum"], shares["squares"], shares["single"]};
  Rcpp::NumericMatrix result(static_cast<int>(sets.size()), 6);
  for (int k = 0; k < result.nrow(); ++k) {
    Rcpp::checkUserInterrupt();
    const Eigen::VectorXi columns = integers(sets[k], 1);
    const tfgatenet::SetResult set =
        tfgatenet::test_set(scores, evidence, {columns.data(), columns.data() + columns.size()}, split);
    result.row(k) = Rcpp::NumericVector::create(set.p, set.lead + 1, set.lead_share, set.sum_z, set.assay + 1,
                                                static_cast<double>(set.one_way));
  }
  Rcpp::colnames(result) = Rcpp::CharacterVector::create("p_value", "lead", "lead_share", "sum_z", "assay", "one_way");
  return result;
}
