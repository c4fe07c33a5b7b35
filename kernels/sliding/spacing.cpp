// Chooses how far the pieces that are taken away go.
#include <cstdlib>

#include "sliding/sliding.hpp"

namespace xomino {
namespace {

struct Box {
    Cell low, high;

    void include(const Box& other) {
        for (int axis = 0; axis < 3; ++axis) {
            low[axis] = std::min(low[axis], other.low[axis]);
            high[axis] = std::max(high[axis], other.high[axis]);
        }
    }
};

}  // namespace

std::vector<Slide> spaced_slides(const Poses& poses, const std::vector<Body>& bodies,
                                 const std::vector<Separation>& separations) {
    // For each piece, all the space that its part needs from when that is alone. In reverse order, parts only merge, so
    // the room that each side needs is known in time.
    std::vector<Box> boxes;
    for (const Body& body : bodies) boxes.push_back({body.corner, poses.high_corner(body)});
    const auto box_of = [&](const std::vector<int32_t>& part) {
        Box box = boxes[part[0]];
        for (const int32_t piece : part) box.include(boxes[piece]);
        return box;
    };

    std::vector<Slide> slides;  // the last first
    for (auto separation = separations.rbegin(); separation != separations.rend(); ++separation) {
        const auto& [pieces, step] = separation->leaving;
        const Box leaving = box_of(pieces), staying = box_of(separation->staying);
        const int axis = step[0] ? 0 : step[1] ? 1 : 2;
        const int32_t overlap =
            step[axis] > 0 ? staying.high[axis] - leaving.low[axis] : leaving.high[axis] - staying.low[axis];
        const Cell by = moved({}, step, std::max(0, overlap) / std::abs(step[axis]) + 1);
        slides.push_back({pieces, by});
        slides.insert(slides.end(), separation->slides.rbegin(), separation->slides.rend());

        Box box = staying;
        box.include(leaving);
        box.include({moved(leaving.low, by), moved(leaving.high, by)});
        for (const Slide& slide : separation->slides) {
            const Cell length{std::abs(slide.by[0]), std::abs(slide.by[1]), std::abs(slide.by[2])};
            box = {moved(box.low, length, -1), moved(box.high, length)};
        }
        for (const int32_t piece : pieces) boxes[piece] = box;
        for (const int32_t piece : separation->staying) boxes[piece] = box;
    }
    std::reverse(slides.begin(), slides.end());
    return slides;
}

}  // namespace xomino
