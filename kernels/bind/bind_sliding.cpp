// Bindings of taking an assembly apart.
#include "bind/bind.hpp"
#include "sliding/sliding.hpp"

namespace xomino {
namespace {

using PlainTrack = std::pair<Cell, std::array<std::vector<Cell>, 2>>;
using PlainSlide = std::tuple<std::vector<int32_t>, int32_t, int32_t>;

Assembly to_assembly(const std::vector<std::vector<Cell>>& pieces, const std::vector<std::vector<uint8_t>>& phases,
                     const std::vector<PlainTrack>& plain_tracks) {
    require(pieces.size() == phases.size() && plain_tracks.size() <= Assembly::kMostTracks, "the lengths differ");
    for (size_t piece = 0; piece < pieces.size(); ++piece)
        require(!pieces[piece].empty() && pieces[piece].size() == phases[piece].size(), "each cell needs a phase");
    std::vector<Track> tracks;
    for (const auto& [step, entered] : plain_tracks) {
        require(step > Cell{}, "a step goes forward");
        tracks.push_back({step, entered});
    }
    return Assembly(pieces, phases, std::move(tracks));
}

std::optional<std::vector<PlainSlide>> split(Assembly& assembly, const std::vector<int32_t>& part,
                                             const std::vector<Cell>& offsets, size_t most_bytes, const Stop& stop) {
    require(part.size() > 1 && part.size() == offsets.size(), "a part has several pieces, each with an offset");
    for (int32_t piece : part) require(size_t(piece) < assembly.size(), "no such piece");
    const auto slides =
        run_kernel(stop, [&](Poller& poller) { return first_split(assembly, part, offsets, most_bytes, poller); });
    if (!slides) return std::nullopt;
    std::vector<PlainSlide> plain;
    for (const Slide& slide : *slides) plain.emplace_back(slide.pieces, slide.track, slide.steps);
    return plain;
}

}  // namespace

void bind_sliding(py::module_& module) {
    py::class_<Assembly>(module, "Assembly").def(py::init(&to_assembly)).def("first_split", split);
}

}  // namespace xomino
