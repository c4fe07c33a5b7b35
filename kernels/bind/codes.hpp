// Bindings of the kernels for binary codes.
#pragma once

#include "bind/bind.hpp"
#include "codes/clusters.hpp"

namespace xomino {
namespace {

ClusterSearch to_cluster_search(const py::handle& checks, const Array<uint8_t>& syndrome, const py::handle& observables,
                                const Array<int64_t>& costs, const py::handle& roots, const py::handle& symmetries,
                                const py::handle& trivial_words, const Array<int64_t>& ranks) {
    SparseCode code{to_rows(checks), to_vector(syndrome), to_rows(observables),   to_vector(costs),
                    to_rows(roots),  to_rows(symmetries), to_rows(trivial_words), to_vector(ranks)};
    const int32_t columns = code.checks.width;
    for (const SparseRows* rows : {&code.observables, &code.roots, &code.symmetries, &code.trivial_words})
        require(rows->width == columns, "the matrices differ in width");
    require(code.syndrome.size() + 1 == code.checks.starts.size(), "each check needs one bit of the syndrome");
    require(columns > 0 && costs.size() == columns && ranks.size() == columns, "each column needs a cost and a rank");
    require(*std::min_element(code.costs.begin(), code.costs.end()) > 0, "a column costs at least 1");
    require(code.symmetries.columns.size() == (code.symmetries.starts.size() - 1) * columns,
            "a symmetry has an image for each column");
    return ClusterSearch(std::move(code));
}

py::tuple search_clusters(const ClusterSearch& search, int64_t split_ceiling, int64_t ceiling, int split_size, int part,
                          int parts, size_t most_words, const Stop& stop) {
    require(0 <= ceiling && ceiling <= split_ceiling && 0 <= part && part < parts && split_size > 0,
            "this is no share of a search");
    const ClusterJob job{split_ceiling, ceiling, split_size, part, parts, most_words};
    const ClusterOutcome outcome = run_kernel(stop, [&](Poller& poller) { return search.run(job, poller); });
    return py::make_tuple(outcome.words, outcome.nodes);
}

}  // namespace

inline void bind_codes(py::module_& module) {
    py::class_<ClusterSearch>(module, "ClusterSearch")
        .def(py::init(&to_cluster_search))
        .def_property_readonly("planes_a_node", &ClusterSearch::planes_a_node)
        .def("run", search_clusters);
}

}  // namespace xomino
