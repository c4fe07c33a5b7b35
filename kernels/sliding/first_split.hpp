// Splits pieces by sliding, after Bill Cutler: how far each can go before it hits each other one gives the sets that
// can move, and a breadth-first search over the pieces' places finds the first set that comes free.
#pragma once

#include <optional>

#include "sliding/poses.hpp"

namespace xomino {

struct Slide {
    std::vector<int32_t> pieces;  // in rising order
    Cell by;
};

// The fewest slides after which some of these pieces can leave for good, and then the first step by which they do.
// Nothing if there is no such way. The slides name pieces by their places in `bodies`. It throws bad_alloc when its
// states would take more than `most_bytes`.
std::optional<std::vector<Slide>> first_split(Poses& poses, const std::vector<Body>& bodies, size_t most_bytes,
                                              Poller& poller);

}  // namespace xomino
