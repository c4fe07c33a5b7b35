// Bindings of the kernels over GF(2).
#include "bind.hpp"
#include "gf2_system.hpp"
#include "walsh_scan.hpp"

namespace xomino {
namespace {

std::vector<Term> to_terms(const Array<uint64_t>& columns, const Array<int64_t>& weights, int bits) {
    require(columns.size() == weights.size(), "each column needs one weight");
    require(0 <= bits && bits <= 64, "a scan has 0 to 64 bits");
    std::vector<Term> terms(columns.size());
    __int128 reach = 0;
    for (size_t i = 0; i < terms.size(); ++i) {
        terms[i] = {columns.data()[i], weights.data()[i]};
        reach += terms[i].weight < 0 ? -__int128{terms[i].weight} : terms[i].weight;
    }
    require(reach < (int64_t{1} << 62) - 1, "the weights add up to 2^62 or more");
    return terms;
}

template <bool (Gf2System::*Method)(const uint8_t*, uint8_t*) const, int32_t (Gf2System::*Size)() const>
std::optional<Array<uint8_t>> for_sides(const Gf2System& system, const Array<uint8_t>& sides) {
    require(sides.size() == system.height(), "each row needs one right-hand side");
    Array<uint8_t> result((system.*Size)());
    uint8_t* const out = result.mutable_data();
    bool found;
    {
        py::gil_scoped_release release;
        found = (system.*Method)(sides.data(), out);
    }
    if (!found) return std::nullopt;
    return result;
}

py::tuple eliminate(const Array<uint64_t>& rows, const Stop& stop) {
    require(rows.ndim() == 2, "a matrix has two dimensions");
    const size_t height = rows.shape(0), words = rows.shape(1);
    Array<uint64_t> reduced({height, words});
    uint64_t* const out = reduced.mutable_data();
    const auto pivots = released(stop, [&](Poller& poller) {
        BitMatrix matrix(height, words);
        for (size_t row = 0; row < height; ++row)
            for (size_t w = 0; w < words; ++w) matrix.word(row, w) = rows.data()[row * words + w];
        auto found = matrix.eliminate(words, poller);
        for (size_t row = 0; row < height; ++row)
            for (size_t w = 0; w < words; ++w) out[row * words + w] = matrix.word(row, w);
        return found;
    });
    return py::make_tuple(reduced, to_array(pivots));
}

}  // namespace

void bind_parity(py::module_& module) {
    py::class_<Gf2System>(module, "Gf2System")
        .def(py::init([](const py::handle& source, size_t max_core_bytes, const Stop& stop) {
            SparseRows rows = to_rows(source);
            return released(stop, [&](Poller& poller) { return Gf2System(std::move(rows), max_core_bytes, poller); });
        }))
        .def_property_readonly("nullity", &Gf2System::nullity)
        .def_property_readonly("core_size", &Gf2System::core_size)
        .def("solve", for_sides<&Gf2System::solve, &Gf2System::width>)
        .def("refute", for_sides<&Gf2System::refute, &Gf2System::height>)
        .def("null_word", [](const Gf2System& system, int32_t index) {
            require(0 <= index && index <= system.nullity() / 64, "no such word of the null basis");
            Array<uint64_t> columns(system.width());
            uint64_t* const out = columns.mutable_data();
            released(Stop(), [&](Poller&) { system.null_word(index, out); });
            return columns;
        });

    module.def("eliminate", eliminate);

    module.def("scan_best", [](const Array<uint64_t>& columns, const Array<int64_t>& weights, int bits, uint64_t origin,
                               int64_t threshold, const Stop& stop) {
        const std::vector<Term> terms = to_terms(columns, weights, bits);
        std::optional<std::pair<int64_t, uint64_t>> best;
        const ScoreSink keep = [&](uint64_t z, int64_t score) {
            best = {score, z};
            return score + 1;
        };
        released(stop, [&](Poller& poller) { walsh_scan(terms, bits, origin, threshold, keep, poller); });
        return best;
    });

    module.def("scan_all", [](const Array<uint64_t>& columns, const Array<int64_t>& weights, int bits, uint64_t origin,
                              int64_t threshold, const Stop& stop) {
        const std::vector<Term> terms = to_terms(columns, weights, bits);
        std::vector<uint64_t> found;
        const ScoreSink keep = [&](uint64_t z, int64_t) {
            found.push_back(z);
            return threshold;
        };
        released(stop, [&](Poller& poller) { walsh_scan(terms, bits, origin, threshold, keep, poller); });
        return to_array(found);
    });
}

}  // namespace xomino
