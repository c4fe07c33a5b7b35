// Bindings of taking assemblies apart.
#pragma once

#include "bind/bind.hpp"
#include "sliding/sliding.hpp"

namespace xomino {
namespace {

using PlainTrack = std::pair<Cell, std::array<std::vector<Cell>, 2>>;
using PlainSlide = std::pair<std::vector<int32_t>, Cell>;

Disassembler to_disassembler(const std::vector<PlainTrack>& plain_tracks) {
    require(plain_tracks.size() <= Poses::kMostTracks, "there are too many tracks");
    std::vector<Track> tracks;
    for (const auto& [step, entered] : plain_tracks) {
        require(step > Cell{}, "a step goes forward");
        tracks.push_back({step, entered});
    }
    return Disassembler(std::move(tracks));
}

int32_t add(Disassembler& disassembler, const std::vector<Cell>& cells, const std::vector<uint8_t>& phases,
            int32_t group) {
    require(!cells.empty() && cells.size() == phases.size(), "each cell needs a phase");
    return disassembler.add(cells, phases, group);
}

std::optional<std::vector<PlainSlide>> take_apart(Disassembler& disassembler, const std::vector<int32_t>& assembly,
                                                  size_t most_bytes, const Stop& stop) {
    for (int32_t piece : assembly) require(size_t(piece) < disassembler.size(), "no such piece");
    auto slides =
        run_kernel(stop, [&](Poller& poller) { return disassembler.take_apart(assembly, most_bytes, poller); });
    if (!slides) return std::nullopt;
    std::vector<PlainSlide> plain;
    for (Slide& slide : *slides) plain.emplace_back(std::move(slide.pieces), slide.by);
    return plain;
}

}  // namespace

inline void bind_sliding(py::module_& module) {
    py::class_<Disassembler>(module, "Disassembler")
        .def(py::init(&to_disassembler))
        .def("add", add)
        .def("take_apart", take_apart);
}

}  // namespace xomino
