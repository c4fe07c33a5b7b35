// Splits an assembly into ever smaller parts. Any first split serves, since moves can be undone and taking pieces away
// never hinders the others.
#include <iterator>
#include <numeric>

#include "sliding/sliding.hpp"

namespace xomino {
namespace {

template <class Value>
std::vector<Value> picked(const std::vector<Value>& values, const std::vector<int32_t>& places) {
    std::vector<Value> chosen;
    chosen.reserve(places.size());
    for (const int32_t place : places) chosen.push_back(values[place]);
    return chosen;
}

std::vector<int32_t> without(const std::vector<int32_t>& part, const std::vector<int32_t>& pieces) {
    std::vector<int32_t> rest;
    std::set_difference(part.begin(), part.end(), pieces.begin(), pieces.end(), std::back_inserter(rest));
    return rest;
}

// Makes the slides of a part's split but the last. Each is told as a move of the side with fewer cells, which is easier
// to follow.
Separation separate(const Poses& poses, std::vector<Body>& bodies, const std::vector<int32_t>& part,
                    std::vector<Slide> slides) {
    const auto cell_count = [&](const std::vector<int32_t>& pieces) {
        size_t count = 0;
        for (const int32_t piece : pieces) count += poses.cell_count(bodies[piece]);
        return count;
    };
    for (Slide& slide : slides) {
        slide.pieces = picked(part, slide.pieces);
        if (2 * cell_count(slide.pieces) > cell_count(part))
            slide = {without(part, slide.pieces), moved({}, slide.by, -1)};
    }
    Slide leaving = std::move(slides.back());
    slides.pop_back();
    for (const Slide& slide : slides)
        for (const int32_t piece : slide.pieces) bodies[piece].corner = moved(bodies[piece].corner, slide.by);
    std::vector<int32_t> staying = without(part, leaving.pieces);
    return {std::move(slides), std::move(leaving), std::move(staying)};
}

}  // namespace

int32_t Disassembler::add(const std::vector<Cell>& cells, const std::vector<uint8_t>& phases, int32_t group) {
    pieces_.push_back({poses_.body_of(cells, phases), group});
    return pieces_.size() - 1;
}

bool Disassembler::may_stay_together(const std::vector<int32_t>& pieces) const {
    if (pieces.size() < 2) return true;
    const int32_t group = pieces_[pieces[0]].group;
    return group != kNoGroup &&
           std::all_of(pieces.begin(), pieces.end(), [&](int32_t piece) { return pieces_[piece].group == group; });
}

std::optional<std::vector<Slide>> Disassembler::take_apart(const std::vector<int32_t>& assembly, size_t most_bytes,
                                                           Poller& poller) {
    if (locks_.has_one_among(assembly)) return std::nullopt;
    std::vector<Body> bodies;
    bodies.reserve(assembly.size());
    for (const int32_t piece : assembly) bodies.push_back(pieces_[piece].body);
    std::vector<std::vector<int32_t>> parts(1, std::vector<int32_t>(assembly.size()));
    std::iota(parts[0].begin(), parts[0].end(), 0);
    std::vector<Separation> separations;
    while (!parts.empty()) {
        const std::vector<int32_t> part = std::move(parts.back());
        parts.pop_back();
        const std::vector<int32_t> pieces = picked(assembly, part);
        if (may_stay_together(pieces)) continue;
        std::optional<std::vector<Slide>> slides = first_split(poses_, picked(bodies, part), most_bytes, poller);
        if (!slides) {
            // Slides can be undone, so these pieces are also locked where they lay at first. A whole assembly is not
            // worth remembering, since it does not come again.
            if (part.size() < assembly.size()) locks_.add(pieces);
            return std::nullopt;
        }
        const Separation& last = separations.emplace_back(separate(poses_, bodies, part, std::move(*slides)));
        parts.push_back(last.staying);
        parts.push_back(last.leaving.pieces);
    }
    return spaced_slides(poses_, bodies, separations);
}

}  // namespace xomino
