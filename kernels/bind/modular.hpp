// Bindings of the kernels modulo k and over the integers.
#pragma once

#include "bind/bind.hpp"
#include "modular/box_search.hpp"
#include "modular/modular.hpp"
#include "modular/picking.hpp"

namespace xomino {
namespace {

using Entries = Array<uint64_t>;

void require_reduced(const Entries& entries, uint64_t modulus) {
    require(2 <= modulus && modulus <= uint64_t{1} << 62, "the modulus is from 2 to 2^62");
    require(
        std::all_of(entries.data(), entries.data() + entries.size(), [&](uint64_t entry) { return entry < modulus; }),
        "an entry is not below the modulus");
}

Matrix to_matrix(const Entries& rows, uint64_t modulus) {
    require(rows.ndim() == 2, "a matrix has two dimensions");
    require_reduced(rows, modulus);
    return {size_t(rows.shape(0)), size_t(rows.shape(1)), to_vector(rows)};
}

std::vector<int32_t> to_pivots(const Array<int32_t>& pivots, const Entries& rows) {
    require(rows.ndim() == 2 && pivots.size() == rows.shape(0), "each row needs one pivot");
    for (py::ssize_t row = 0; row < pivots.size(); ++row)
        require(0 <= pivots.at(row) && pivots.at(row) < rows.shape(1) && rows.at(row, pivots.at(row)),
                "a pivot is zero");
    return to_vector(pivots);
}

// Reads a xomino.algebra.modular.Coset.
Coset to_coset(const py::handle& source) {
    const auto modulus = source.attr("modulus").cast<uint64_t>();
    const auto basis = source.attr("basis").cast<Entries>(), start = source.attr("start").cast<Entries>();
    require_reduced(start, modulus);
    Coset coset{to_matrix(basis, modulus),
                to_pivots(source.attr("pivots").cast<Array<int32_t>>(), basis),
                to_vector(start),
                to_vector(source.attr("weights").cast<Entries>()),
                modulus,
                source.attr("pays_once").cast<bool>()};
    require(coset.start.size() == coset.basis.width && coset.weights.size() == coset.basis.width, "the lengths differ");
    return coset;
}

WordSink to_sink(const py::function& found) {
    return [&found](const std::vector<uint64_t>& word) { return call_back<Cost>(found, AsArray{word}); };
}

py::tuple chase(const ModularPeeling& system, const Entries& symbols, const std::optional<Entries>& sides,
                const Stop& stop) {
    require(symbols.ndim() == 2 && size_t(symbols.shape(0)) == system.peeling().symbols.size(),
            "each symbol needs a row");
    require(!sides || sides->size() == system.rows().height(), "each row needs one right-hand side");
    const size_t count = symbols.shape(1);
    Entries variables({size_t(system.rows().width), count}), excess({system.peeling().leftovers.size(), count});
    uint64_t *const variables_out = variables.mutable_data(), *const excess_out = excess.mutable_data();
    run_kernel(stop, [&](Poller& poller) {
        system.chase(symbols.data(), count, sides ? sides->data() : nullptr, variables_out, excess_out, poller);
    });
    return py::make_tuple(variables, excess);
}

py::object search(std::vector<std::vector<int64_t>> rows, std::vector<int64_t> sides, std::vector<int64_t> divisors,
                  std::vector<int64_t> most, std::vector<int64_t> upper, std::vector<int64_t> costs, int64_t ceiling,
                  const std::optional<py::function>& found, const Stop& stop) {
    require(sides.size() == rows.size() && divisors.size() == rows.size() && most.size() == rows.size() &&
                costs.size() == upper.size(),
            "the lengths differ");
    for (size_t j = 0; j < rows.size(); ++j)
        require(rows[j].size() == upper.size() && divisors[j] > 0, "a row is malformed");
    const BoxProblem problem{std::move(rows), sides, divisors, most, upper, costs};
    PointSink sink;
    if (found) sink = [&](const std::vector<int64_t>& z) { return call_back<int64_t>(*found, z); };
    const Cost count = run_kernel(stop, [&](Poller& poller) { return search_box(problem, ceiling, sink, poller); });
    return py::int_(uint64_t(count >> 64)) << py::int_(64) | py::int_(uint64_t(count));
}

uint64_t pick(const Array<int8_t>& columns, const Array<int32_t>& groups, const Array<int32_t>& counts,
              const Array<int8_t>& sides, int modulus, const std::optional<py::function>& found,
              const py::function& progress, const Stop& stop) {
    const Picking picking{to_vector(sides), to_vector(columns), to_vector(groups), to_vector(counts), int8_t(modulus)};
    require(2 <= modulus && modulus <= Picking::kMostStates, "the modulus is out of range");
    require(sides.size() && sides.size() % Picking::kRowsABlock == 0, "the sides are not whole blocks");
    require(columns.size() == groups.size() * sides.size(), "the lengths differ");
    require(counts.size() && *std::min_element(picking.counts.begin(), picking.counts.end()) > 0,
            "a count is not above 0");
    for (int32_t group : picking.groups) require(0 <= group && group < counts.size(), "a group is out of range");
    PickSink sink;
    if (found) sink = [&](const std::vector<int32_t>& picked) { return call_back<bool>(*found, AsArray{picked}); };
    const auto report = [&](uint64_t count) { call_back(progress, count); };
    return run_kernel(stop, [&](Poller& poller) { return search_picks(picking, sink, report, poller); });
}

}  // namespace

inline void bind_modular(py::module_& module) {
    py::class_<ModularPeeling>(module, "ModularPeeling")
        .def(py::init([](const py::handle& source, const Entries& values, uint64_t modulus, const Stop& stop) {
            SparseRows rows = to_rows(source);
            require(size_t(values.size()) == rows.columns.size(), "each entry needs one value");
            require_reduced(values, modulus);
            return run_kernel(stop, [&](Poller& poller) {
                return ModularPeeling(std::move(rows), to_vector(values), modulus, poller);
            });
        }))
        .def_property_readonly("symbols", [](const ModularPeeling& system) { return system.peeling().symbols.size(); })
        .def_property_readonly("leftovers",
                               [](const ModularPeeling& system) { return system.peeling().leftovers.size(); })
        .def("chase", chase);

    module.def("howell_form", [](const Entries& rows, uint64_t modulus, const Stop& stop) {
        Matrix matrix = to_matrix(rows, modulus);
        const auto pivots = run_kernel(stop, [&](Poller& poller) { return howell_form(matrix, modulus, poller); });
        return py::make_tuple(to_array(matrix.entries).reshape({matrix.height, matrix.width}), to_array(pivots));
    });
    module.def("reduce",
               [](const Entries& vector, const Entries& rows, const Array<int32_t>& pivots, uint64_t modulus) {
                   require_reduced(vector, modulus);
                   const std::vector<int32_t> columns = to_pivots(pivots, rows);
                   require(vector.size() == rows.shape(1), "the lengths differ");
                   std::vector<uint64_t> result = to_vector(vector);
                   reduce(result.data(), rows.data(), result.size(), columns, modulus);
                   return to_array(result);
               });
    module.def("walk_coset", [](const py::handle& source, const py::int_& budget, const py::int_& limit,
                                const py::function& found, const Stop& stop) {
        const Coset coset = to_coset(source);
        const Cost most = to_uint128(budget), below = to_uint128(limit);
        return run_kernel(stop, [&](Poller& poller) { return walk_coset(coset, most, below, to_sink(found), poller); });
    });
    module.def("scan_coset",
               [](const py::handle& source, const py::int_& limit, const py::function& found, const Stop& stop) {
                   const Coset coset = to_coset(source);
                   Cost highest_cost = 0;
                   for (uint64_t weight : coset.weights) highest_cost += Cost{weight} * (coset.modulus - 1);
                   require(coset.modulus <= kMostScannedStates && coset.basis.height && highest_cost < INT32_MAX,
                           "this coset cannot be scanned");
                   const Cost below = to_uint128(limit);
                   run_kernel(stop, [&](Poller& poller) { scan_coset(coset, below, to_sink(found), poller); });
               });
    module.attr("MOST_SCANNED_STATES") = kMostScannedStates;
    module.def("search_box", search);
    module.def("search_picks", pick);
}

}  // namespace xomino
