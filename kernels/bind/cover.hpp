// Bindings of the exact cover searches.
#pragma once

#include "bind/bind.hpp"
#include "cover/color_fill.hpp"
#include "cover/diagram.hpp"
#include "cover/first_cell.hpp"
#include "cover/transfer_count.hpp"

namespace xomino {
namespace {

Cover to_cover(const py::handle& options, const Array<int64_t>& lower, const Array<int64_t>& upper,
               const Array<int64_t>& costs) {
    Cover cover{to_rows(options), {}, to_vector(lower), to_vector(upper), to_vector(costs)};
    const py::object colors = options.attr("values");
    if (colors.is_none()) cover.colors.resize(cover.options.columns.size());
    else cover.colors = to_vector(colors.cast<Array<int32_t>>());
    require(cover.colors.size() == cover.options.columns.size() && cover.colors.size() < INT32_MAX &&
                lower.size() == cover.options.width && upper.size() == lower.size() &&
                costs.size() == cover.options.height(),
            "the lengths differ");
    for (int32_t option = 0; option < cover.options.height(); ++option)
        require(cover.options[option].size() && cover.costs[option] >= 0, "an option is empty, or has a negative cost");
    for (int32_t item = 0; item < cover.options.width; ++item)
        require(0 <= cover.lower[item] && cover.lower[item] <= cover.upper[item], "an item's range is empty");
    return cover;
}

// Reads a xomino.backends.native.cover.searches.Search, and runs `work` on it. A stop leaves it incomplete.
template <class Work>
Outcome run_search(const py::handle& source, const Stop& stop, Work&& work) {
    const py::object ceiling = source.attr("ceiling"), found = source.attr("found"), trace = source.attr("trace");
    const py::object progress = source.attr("progress");
    Search search{};
    search.ceiling = &ceiling.cast<const Ceiling&>();
    search.first_option = source.attr("first_option").cast<int32_t>();
    search.part = source.attr("part").cast<int>();
    search.parts = source.attr("parts").cast<int>();
    search.split_depth = source.attr("split_depth").cast<int>();
    search.max_nodes = source.attr("max_nodes").cast<int64_t>();
    search.seed = source.attr("seed").cast<uint64_t>();
    require(0 <= search.part && search.part < search.parts, "no such part");
    if (!found.is_none())
        search.found = [&](const std::vector<int32_t>& options) { call_back(found, AsArray{options}); };
    if (!trace.is_none()) search.trace = [&](Move move, int32_t subject) { call_back(trace, int(move), subject); };
    if (!progress.is_none())
        search.progress = [&](const std::vector<uint64_t>& digits, double share) {
            call_back(progress, digits, share);
        };
    Outcome outcome;
    run_kernel(stop, [&](Poller& poller) {
        try {
            work(search, outcome, poller);
        } catch (const Stopped&) {
        }
    });
    return outcome;
}

template <void (*Method)(const Cover&, const Search&, Outcome&, Poller&)>
Outcome search_cover(const Cover& cover, const py::handle& source, const Stop& stop) {
    require(source.attr("first_option").cast<int32_t>() < cover.options.height(), "no such option");
    require(Method != count_by_bit_sets || suits_bit_sets(cover), "this cover does not suit bit sets");
    const bool narrows = Method == count_by_narrowing || Method == count_with_gaps_last;
    require(!narrows || suits_narrowing(cover), "this cover does not suit narrowing");
    return run_search(source, stop, [&](const Search& search, Outcome& outcome, Poller& poller) {
        Method(cover, search, outcome, poller);
    });
}

FillOrder to_order(bool is_tightest_first) { return is_tightest_first ? FillOrder::tightest : FillOrder::given; }

Outcome fill_by_colors(const Cover& cover, int32_t cells, bool is_tightest_first, const py::handle& source,
                       size_t memo_bytes, const Stop& stop) {
    require(source.attr("first_option").cast<int32_t>() < cover.options.height(), "no such option");
    const py::object partial = source.attr("partial");
    PartialReport report;
    if (!partial.is_none()) report = [&](const std::vector<int32_t>& options) { call_back(partial, AsArray{options}); };
    return run_search(source, stop, [&](const Search& search, Outcome& outcome, Poller& poller) {
        search_color_fill(cover, cells, to_order(is_tightest_first), search, report, memo_bytes, outcome, poller);
    });
}

std::vector<double> estimate_by_colors(const Cover& cover, int32_t cells, bool is_tightest_first, int descents,
                                       const Stop& stop) {
    return run_kernel(stop, [&](Poller& poller) {
        return estimate_color_fill(cover, cells, to_order(is_tightest_first), descents, poller);
    });
}

SparseRows to_neighbors(const py::handle& source, const Cover& cover) {
    SparseRows neighbors = source.is_none() ? SparseRows{} : to_rows(source);
    require(neighbors.height() == neighbors.width && neighbors.width <= cover.options.width,
            "neighbors join the first items");
    return neighbors;
}

// A FirstCell with the first options that it was built for, which are the only ones that its states can hold.
struct BoundFirstCell {
    std::unique_ptr<FirstCell> tables;
    std::vector<int32_t> first_options;

    void check(int32_t option) const {
        require(option < 0 || std::count(first_options.begin(), first_options.end(), option), "not a first option");
    }
};

using Starts = std::vector<std::pair<int32_t, uint64_t>>;

std::vector<std::vector<uint64_t>> transfer(const BoundFirstCell& bound, const Starts& starts,
                                            const Array<uint32_t>& exponents, int threads, size_t most_bytes,
                                            bool may_give_up, const py::object& progress, const Stop& stop) {
    for (const auto& start : starts) bound.check(start.first);
    require(exponents.size() == 0 || exponents.size() == bound.tables->options(), "each option needs an exponent");
    require(threads > 0, "there must be a thread");
    const auto report = [&](double share) { call_back(progress, share); };
    const TransferSettings settings{starts, to_vector(exponents), threads, most_bytes, may_give_up, report};
    return run_kernel(stop, [&](Poller& poller) { return count_by_transfer(*bound.tables, settings, poller); });
}

py::tuple diagram(const BoundFirstCell& bound, const Starts& starts, bool wants_frequencies,
                  const Array<uint64_t>& ranks, size_t most_bytes, const Stop& stop) {
    for (const auto& start : starts) bound.check(start.first);
    require(ranks.ndim() == 2 && ranks.shape(1) > 0, "a rank is a row of digits");
    const DiagramQuestion question{starts, size_t(ranks.shape(1)), wants_frequencies, to_vector(ranks), most_bytes};
    const DiagramAnswer answer =
        run_kernel(stop, [&](Poller& poller) { return walk_diagram(*bound.tables, question, poller); });
    return py::make_tuple(to_array(answer.frequencies), answer.solutions);
}

}  // namespace

inline void bind_cover(py::module_& module) {
    py::class_<Ceiling>(module, "Ceiling")
        .def(py::init<int64_t>())
        .def_property("value", &Ceiling::get, [](Ceiling& ceiling, int64_t value) { ceiling.value = value; });
    py::class_<Outcome>(module, "Outcome")
        .def_readonly("solutions", &Outcome::solutions)
        .def_readonly("nodes", &Outcome::nodes)
        .def_readonly("merged", &Outcome::merged)
        .def_readonly("is_complete", &Outcome::is_complete);

    py::class_<Cover>(module, "CoverMatrix")
        .def(py::init(&to_cover))
        .def_property_readonly("suits_bit_sets", suits_bit_sets)
        .def("search", search_cover<search_fewest>)
        .def("count_by_bit_sets", search_cover<count_by_bit_sets>)
        .def_property_readonly("suits_narrowing", suits_narrowing)
        .def("count_by_narrowing", search_cover<count_by_narrowing>)
        .def_property_readonly("has_gaps", has_gaps)
        .def("count_with_gaps_last", search_cover<count_with_gaps_last>)
        .def("suits_color_fill", suits_color_fill)
        .def("fill_by_colors", fill_by_colors)
        .def("estimate_color_fill", estimate_by_colors)
        .def("estimate_narrowing",
             [](const Cover& cover, bool defers_gaps, int descents, const Stop& stop) {
                 require(suits_narrowing(cover), "this cover does not suit narrowing");
                 return run_kernel(
                     stop, [&](Poller& poller) { return estimate_narrowing(cover, defers_gaps, descents, poller); });
             })
        .def("estimate",
             [](const Cover& cover, int64_t ceiling, int descents, const Stop& stop) {
                 return run_kernel(stop,
                                   [&](Poller& poller) { return estimate_fewest(cover, ceiling, descents, poller); });
             })
        .def("find_orphaning", [](const Cover& cover, const py::handle& source, const Stop& stop) {
            const SparseRows neighbors = to_neighbors(source, cover);
            return to_array(run_kernel(stop, [&](Poller& poller) { return find_orphaning(cover, neighbors, poller); }));
        });

    py::class_<BoundFirstCell>(module, "FirstCell")
        .def(py::init([](const Cover& cover, int32_t cells, const py::handle& source,
                         std::vector<int32_t> first_options, const Stop& stop) {
                 const SparseRows neighbors = to_neighbors(source, cover);
                 require(0 < cells && cells <= cover.options.width, "the cells are the first items");
                 for (int32_t option : first_options)
                     require(0 <= option && option < cover.options.height(), "no such option");
                 auto tables = run_kernel(stop, [&](Poller& poller) {
                     return FirstCell::build(cover, cells, neighbors, first_options, poller);
                 });
                 if (!tables) throw std::overflow_error("this cover does not suit the first-cell search");
                 return BoundFirstCell{std::move(tables), first_options};
             }),
             py::keep_alive<1, 2>())
        .def("search",
             [](const BoundFirstCell& bound, const py::handle& source, size_t memo_bytes, const Stop& stop) {
                 bound.check(source.attr("first_option").cast<int32_t>());
                 return run_search(source, stop, [&](const Search& search, Outcome& outcome, Poller& poller) {
                     bound.tables->search(search, memo_bytes, outcome, poller);
                 });
             })
        .def("estimate",
             [](const BoundFirstCell& bound, int64_t ceiling, int descents, const Stop& stop) {
                 return run_kernel(stop, [&](Poller& poller) {
                     return bound.tables->estimate(bound.first_options, ceiling, descents, poller);
                 });
             })
        .def_property_readonly("stock_fields", [](const BoundFirstCell& bound) { return bound.tables->stock_fields(); })
        .def("count_by_transfer", transfer)
        .def("walk_diagram", diagram)
        .def("count_by_frontier", [](const BoundFirstCell& bound, const Starts& starts, const py::handle& source,
                                     size_t memo_bytes, const Stop& stop) {
            for (const auto& start : starts) bound.check(start.first);
            std::vector<uint64_t> digits;
            const Outcome outcome =
                run_search(source, stop, [&](const Search& search, Outcome& partial, Poller& poller) {
                    digits = bound.tables->count_by_frontier(starts, search, memo_bytes, partial, poller);
                });
            return std::pair(digits, outcome);
        });
}

}  // namespace xomino
