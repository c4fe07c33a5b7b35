// Bindings of the kernels over GF(2).
#pragma once

#include "bind/bind.hpp"
#include "gf2/gf2_system.hpp"
#include "gf2/grid_chase.hpp"
#include "gf2/light_sums.hpp"
#include "gf2/packed_words.hpp"
#include "gf2/walsh_scan.hpp"

namespace xomino {
namespace {

std::vector<Term> to_terms(const Array<uint64_t>& columns, const Array<int64_t>& weights, int bits) {
    require(columns.size() == weights.size(), "each column needs one weight");
    require(0 <= bits && bits <= 64, "a scan has 0 to 64 bits");
    std::vector<Term> terms(columns.size());
    __int128 total_weight = 0;
    for (size_t i = 0; i < terms.size(); ++i) {
        terms[i] = {columns.data()[i], weights.data()[i]};
        total_weight += terms[i].weight < 0 ? -__int128{terms[i].weight} : terms[i].weight;
    }
    require(total_weight < (int64_t{1} << 62) - 1, "the weights add up to 2^62 or more");
    return terms;
}

template <bool (Gf2System::*Method)(const uint8_t*, uint8_t*) const, int32_t (Gf2System::*Size)() const>
std::optional<Array<uint8_t>> for_sides(const Gf2System& system, const Array<uint8_t>& sides) {
    require(sides.size() == system.height(), "each row needs one right-hand side");
    Array<uint8_t> result((system.*Size)());
    uint8_t* const out = result.mutable_data();
    if (!without_gil([&] { return (system.*Method)(sides.data(), out); })) return std::nullopt;
    return result;
}

py::tuple eliminate(const Array<uint64_t>& rows, const Stop& stop) {
    require(rows.ndim() == 2, "a matrix has two dimensions");
    const size_t height = rows.shape(0), words = rows.shape(1);
    Array<uint64_t> reduced({height, words});
    uint64_t* const out = reduced.mutable_data();
    const auto pivots = run_kernel(stop, [&](Poller& poller) {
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

Array<uint64_t> transpose(const Array<uint64_t>& rows, size_t width) {
    require(rows.ndim() == 2 && width <= size_t(rows.shape(1)) * 64, "the rows are narrower than that");
    const size_t height = rows.shape(0);
    Array<uint64_t> result({width, (height + 63) / 64});
    transpose_bits(rows.data(), height, rows.shape(1), width, result.mutable_data());
    return result;
}

Array<uint64_t> combine(const Array<uint64_t>& choices, const Array<uint64_t>& rows) {
    require(rows.ndim() == 2 && rows.shape(0) <= 64, "a choice picks among at most 64 rows");
    Array<uint64_t> sums({choices.size(), rows.shape(1)});
    uint64_t* const out = sums.mutable_data();
    run_kernel(Stop(), [&](Poller&) {
        combine_rows(choices.data(), choices.size(), rows.data(), rows.shape(0), rows.shape(1), out);
    });
    return sums;
}

template <class T>
Array<T> chase_rows(const Array<T>& first, size_t height, const std::optional<Array<T>>& sides, bool whole) {
    const size_t width = first.size();
    require(width && (!sides || size_t(sides->size()) == height * width), "the sides do not fit the grid");
    Array<T> result({whole ? height : 1, width});
    T* const out = result.mutable_data();
    run_kernel(Stop(),
               [&](Poller&) { chase_grid(first.data(), sides ? sides->data() : nullptr, height, width, whole, out); });
    return result;
}

// The `keep` best z that score at least `threshold`, with their scores, from the scans of all origins.
py::tuple scan(const Array<uint64_t>& columns, const Array<int64_t>& weights, int bits, const Array<uint64_t>& origins,
               int64_t threshold, size_t keep, const Stop& stop) {
    require(keep > 0, "keep at least one");
    const std::vector<Term> terms = to_terms(columns, weights, bits);
    std::vector<std::pair<int64_t, uint64_t>> found;
    const auto trim = [&] {
        std::nth_element(found.begin(), found.begin() + (keep - 1), found.end(), std::greater<>());
        found.resize(keep);
        threshold = found.back().first + 1;
    };
    const ScoreSink sink = [&](uint64_t z, int64_t score) {
        found.emplace_back(score, z);
        if (keep == 1 || found.size() / 2 >= keep) trim();
        return threshold;
    };
    run_kernel(stop, [&](Poller& poller) {
        for (py::ssize_t i = 0; i < origins.size(); ++i)
            walsh_scan(terms, bits, origins.data()[i], threshold, sink, poller);
        if (found.size() > keep) trim();
    });
    Array<uint64_t> zs(found.size());
    Array<int64_t> scores(found.size());
    for (size_t i = 0; i < found.size(); ++i) std::tie(scores.mutable_data()[i], zs.mutable_data()[i]) = found[i];
    return py::make_tuple(zs, scores);
}

Words to_words(const Array<uint64_t>& words, const Array<uint64_t>& shifts) {
    require(words.ndim() == 2 && words.shape(1) == shifts.size() && shifts.size() % 8 == 0,
            "a packed word is whole lines of 512 bits, with a shift for each 64");
    return {words.data(), size_t(words.shape(0)), size_t(words.shape(1))};
}

std::optional<WeightedSum> lightest(const Array<uint64_t>& start, const Array<uint64_t>& rows,
                                    const Array<uint64_t>& shifts, int size, int64_t ceiling, const Stop& stop,
                                    const std::optional<Array<uint64_t>>& labels, int part, int parts) {
    Sums sums{start.data(), to_words(rows, shifts), shifts.data(), size, Words{}, part, parts};
    require(start.size() == shifts.size() && size > 0, "the start does not fit the rows");
    require(0 <= part && part < parts, "there is no such part");
    if (labels) {
        require(labels->ndim() == 2 && labels->shape(0) == rows.shape(0), "each row needs a label");
        sums.labels = {labels->data(), sums.rows.count, size_t(labels->shape(1))};
    }
    return run_kernel(stop, [&](Poller& poller) { return lightest_sum(sums, ceiling, poller); });
}

Array<int64_t> histogram(const Array<uint64_t>& start, const Array<uint64_t>& rows, const Array<uint64_t>& shifts,
                         size_t weights, const Stop& stop) {
    const Words basis = to_words(rows, shifts);
    require(start.size() == shifts.size() && basis.count < 63, "the start does not fit the rows");
    size_t heaviest = 0;
    for (size_t limb = 0; limb < basis.length; ++limb) {
        uint64_t seen = start.data()[limb];
        for (size_t row = 0; row < basis.count; ++row) seen |= basis[row][limb];
        heaviest += size_t(__builtin_popcountll(seen)) << shifts.data()[limb];
    }
    require(heaviest < weights, "a word may be heavier than the histogram is long");
    std::vector<int64_t> counts(weights);
    run_kernel(stop,
               [&](Poller& poller) { weight_histogram(start.data(), basis, shifts.data(), counts.data(), poller); });
    return to_array(counts);
}

std::optional<Pair> pair_lists(const Array<uint64_t>& firsts, const Array<int64_t>& first_scores,
                               const Array<int64_t>& spans, const Array<uint64_t>& seconds,
                               const Array<int64_t>& second_scores, const Array<uint64_t>& shifts, size_t third_words,
                               int64_t third_total_weight, int64_t total_weight, int groups, int64_t best,
                               const Stop& stop) {
    const Pairing pairing{to_words(firsts, shifts),
                          to_words(seconds, shifts),
                          first_scores.data(),
                          second_scores.data(),
                          spans.data(),
                          shifts.data(),
                          third_words,
                          third_total_weight,
                          total_weight,
                          groups};
    require(first_scores.size() == firsts.shape(0) && second_scores.size() == seconds.shape(0) &&
                spans.size() == 2 * firsts.shape(0) && third_words % 8 == 0 && third_words <= pairing.firsts.length,
            "the lists do not fit their scores");
    return run_kernel(stop, [&](Poller& poller) { return best_pair(pairing, best, poller); });
}

}  // namespace

inline void bind_gf2(py::module_& module) {
    py::class_<Gf2System>(module, "Gf2System")
        .def(py::init([](const py::handle& source, size_t max_core_bytes, const Stop& stop) {
            SparseRows rows = to_rows(source);
            return run_kernel(stop, [&](Poller& poller) { return Gf2System(std::move(rows), max_core_bytes, poller); });
        }))
        .def_property_readonly("nullity", &Gf2System::nullity)
        .def("solve", for_sides<&Gf2System::solve, &Gf2System::width>)
        .def("refute", for_sides<&Gf2System::refute, &Gf2System::height>)
        .def("null_word", [](const Gf2System& system, int32_t index) {
            require(0 <= index && index <= system.nullity() / 64, "no such word of the null basis");
            Array<uint64_t> columns(system.width());
            uint64_t* const out = columns.mutable_data();
            run_kernel(Stop(), [&](Poller&) { system.null_word(index, out); });
            return columns;
        });

    module.def("eliminate", eliminate);

    module.def("transpose", transpose);
    module.def("combine", combine);
    module.def("chase_grid", chase_rows<uint8_t>);
    module.def("chase_grid_words", chase_rows<uint64_t>);
    module.def("scan", scan);
    module.def("lightest_sum", lightest, py::arg("start"), py::arg("rows"), py::arg("shifts"), py::arg("size"),
               py::arg("ceiling"), py::arg("stop"), py::arg("labels") = py::none(), py::arg("part") = 0,
               py::arg("parts") = 1);
    module.def("weight_histogram", histogram);
    module.def("best_pair", pair_lists);
}

}  // namespace xomino
