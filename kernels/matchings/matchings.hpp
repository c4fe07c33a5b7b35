// Perfect matchings, from a Kasteleyn matrix: one in which all terms of the determinant have the same sign.
// An entry is an edge, and its share of the determinant is the share of the matchings that have it (Kenyon).
#pragma once

#include <optional>

#include "matchings/band.hpp"

namespace xomino {

// For each entry, the number of matchings that have it. That and `count`, the number of all, are modulo the prime.
Residues frequencies(const BandFactorization& factors, uint64_t count, Poller& poller);

// The entries of the matching with this rank, in the order of the last row's entry, then that of the row before, and
// so on. `count` and `rank` are given modulo each factorization's prime, and the primes' product must exceed `count`.
// There is no result if a prime divides the number of ways to complete a part of this matching; other primes serve
// then.
std::optional<std::vector<int64_t>> unrank(const std::vector<const BandFactorization*>& factors, Residues count,
                                           Residues rank, Poller& poller);

}  // namespace xomino
