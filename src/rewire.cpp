#include <Rcpp/Lightest>
#include <vector>

#include "core/rewiring.h"

// The new `from` and `to`.
// [[Rcpp::export(rng = false)]]
Rcpp::List swap_edges(std::vector<int> from, std::vector<int> to, bool undirected, int seed) {
  tfgatenet::rewire(from, to, undirected, seed);
  return Rcpp::List::create(Rcpp::Named("from") = from, Rcpp::Named("to") = to);
}
