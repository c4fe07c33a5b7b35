// Bindings of the beam search.
#include "beam/beam.hpp"
#pragma once

#include "bind/bind.hpp"

namespace xomino {
namespace {

template <class T>
std::vector<T> field(const py::handle& source, const char* name) {
    return to_vector(source.attr(name).cast<Array<T>>());
}

// Reads a xomino.backends.native.beam.box.Box.
Packing to_packing(const py::handle& box) {
    Packing packing{
        field<int32_t>(box, "number_at"),    field<uint8_t>(box, "phase_at"),
        field<int32_t>(box, "places"),       to_rows(box.attr("neighbors")),
        field<uint8_t>(box, "may_be_empty"), {field<int64_t>(box, "shape_starts"), field<int32_t>(box, "steps")},
        field<int32_t>(box, "shape_pieces"), field<uint8_t>(box, "shape_phases"),
        box.attr("pieces").cast<int32_t>(),  box.attr("gap").cast<int32_t>()};
    const size_t cells = packing.places.size();
    const size_t shapes = packing.shapes.height();
    require(cells > 0 && size_t(packing.neighbors.height()) == cells && packing.may_be_empty.size() == cells,
            "each cell needs its neighbors");
    require(shapes > 0, "a packing needs a shape");
    require(packing.number_at.size() == packing.phase_at.size(), "each place needs a phase");
    require(packing.shape_pieces.size() == shapes && packing.shape_phases.size() == shapes, "each shape needs a piece");
    int64_t longest = 0;
    for (size_t shape = 0; shape < shapes; ++shape) {
        const auto steps = packing.shapes[shape];
        require(steps.size() > 0 && *steps.begin() == 0, "a shape's steps start from its first cell");
        const auto [least, most] = std::minmax_element(steps.begin(), steps.end());
        longest = std::max<int64_t>(longest, *most - *least);
    }
    for (int64_t place : packing.places)
        require(place >= 2 * longest && place + 2 * longest < int64_t(packing.number_at.size()),
                "the margin is too thin");
    return packing;
}

template <BeamResult (Beam::*Run)(const BeamSettings&, Poller&) const>
BeamResult run_beam(const Beam& beam, const Array<int64_t>& least, const Array<int64_t>& most,
                    const Array<double>& prices, const Array<double>& distances, size_t width, size_t last_width,
                    uint64_t seed, const Stop& stop) {
    require(least.size() == beam.pieces() && most.size() == beam.pieces() && prices.size() == beam.pieces(),
            "each piece needs a range and a price");
    require(distances.size() == beam.cells(), "each cell needs a distance");
    require(0 < width && width <= last_width, "a beam has room, and never narrows");
    const BeamSettings settings{
        to_vector(least), to_vector(most), to_vector(prices), to_vector(distances), width, last_width, seed};
    return run_kernel(stop, [&](Poller& poller) { return (beam.*Run)(settings, poller); });
}

}  // namespace

inline void bind_beam(py::module_& module) {
    py::class_<BeamResult>(module, "BeamResult")
        .def_readonly("placements", &BeamResult::placements)
        .def_readonly("options", &BeamResult::options)
        .def_readonly("is_solved", &BeamResult::is_solved)
        .def_readonly("cells_left", &BeamResult::cells_left)
        .def_readonly("tallies", &BeamResult::tallies)
        .def_readonly("steps", &BeamResult::steps);
    py::class_<Beam>(module, "Beam")
        .def(py::init([](const py::handle& box, const Cover* cover, const Stop& stop) {
            const Packing packing = to_packing(box);
            return run_kernel(stop, [&](Poller& poller) { return std::make_unique<Beam>(packing, cover, poller); });
        }))
        .def("run", run_beam<&Beam::run>)
        .def("pilot", run_beam<&Beam::pilot>);
}

}  // namespace xomino
