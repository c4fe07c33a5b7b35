// The states of a frontier count as a graph, in which each solution is a path. Counts along it in both directions tell
// how often each option is used, and give the solutions an order in which any one can be looked up by its rank.
#pragma once

#include "cover/first_cell.hpp"

namespace xomino {

struct DiagramQuestion {
    std::vector<std::pair<int32_t, uint64_t>> starts;  // as for FirstCell::count_by_frontier
    size_t digits;                                     // enough for the number of solutions
    bool wants_frequencies;
    std::vector<uint64_t> ranks;  // `digits` words for each; all are below the number of solutions
    size_t most_bytes;            // past this it throws std::bad_alloc
};

struct DiagramAnswer {
    std::vector<uint64_t> frequencies;            // for each option, the digits of how many solutions have it
    std::vector<std::vector<int32_t>> solutions;  // for each rank, the options
};

DiagramAnswer walk_diagram(const FirstCell& first_cell, const DiagramQuestion& question, Poller& poller);

}  // namespace xomino
