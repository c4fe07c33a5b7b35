// Bindings of counting and sampling perfect matchings.
#pragma once

#include "bind/bind.hpp"
#include "matchings/matchings.hpp"

namespace xomino {
namespace {

SignedBand to_band(const py::handle& source, const Array<uint8_t>& is_negative) {
    SparseRows rows = to_rows(source);
    require(rows.starts.size() == size_t(rows.width) + 1, "the matrix is not square");
    require(rows.columns.size() == size_t(is_negative.size()), "each entry needs a sign");
    return SignedBand(std::move(rows), to_vector(is_negative));
}

void require_modulus(uint64_t prime) {
    require(prime > 2 && prime % 2 && prime >> 62 == 0, "the prime must be odd and below 2^62");
}

uint64_t determinant_of(const SignedBand& band, uint64_t prime, const Stop& stop) {
    require_modulus(prime);
    return run_kernel(stop, [&](Poller& poller) { return determinant(band, prime, poller); });
}

BandFactorization factorize(const SignedBand& band, uint64_t prime, size_t stride, const Stop& stop) {
    require_modulus(prime);
    require(stride > 0, "the stride must be positive");
    return run_kernel(stop, [&](Poller& poller) { return BandFactorization(band, prime, stride, poller); });
}

Array<uint64_t> frequencies_of(const BandFactorization& factors, uint64_t count, const Stop& stop) {
    return to_array(run_kernel(stop, [&](Poller& poller) { return frequencies(factors, count, poller); }));
}

std::optional<std::vector<int64_t>> unrank_matching(const std::vector<const BandFactorization*>& factors,
                                                    const Residues& count, const Residues& rank, const Stop& stop) {
    require(!factors.empty() && count.size() == factors.size() && rank.size() == factors.size(), "the lengths differ");
    for (const BandFactorization* each : factors)
        require(each && &each->band == &factors[0]->band, "the matrices differ");
    return run_kernel(stop, [&](Poller& poller) { return unrank(factors, count, rank, poller); });
}

}  // namespace

inline void bind_matchings(py::module_& module) {
    py::class_<SignedBand>(module, "SignedBand").def(py::init(&to_band)).def("determinant", determinant_of);
    py::class_<BandFactorization>(module, "BandFactorization")
        .def(py::init(&factorize), py::keep_alive<1, 2>())
        .def("frequencies", frequencies_of);
    module.def("unrank_matching", unrank_matching);
}

}  // namespace xomino
