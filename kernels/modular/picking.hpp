// Picks so many columns from each group, with repeats, so that they add up to the sides modulo k.
#pragma once

#include <functional>

#include "common/peeling.hpp"

namespace xomino {

struct Picking {
    SparseRows columns;                // each column's rows, ascending; the columns are in order of their first rows
    std::vector<int32_t> amounts;      // for each entry, from 1 to below the modulus
    std::vector<int32_t> groups;       // for each column
    std::vector<int32_t> least, most;  // picks from each group; one with no column must allow none
    std::vector<int32_t> sides;
    int32_t modulus;
};

// Takes the picked columns, and says whether to go on.
using PickSink = std::function<bool(const std::vector<int32_t>& columns)>;

// Returns how many solutions it met. With no sink it only counts, and tells `progress` the count now and then.
uint64_t search_picks(const Picking& picking, const PickSink& sink, const std::function<void(uint64_t)>& progress,
                      Poller& poller);

}  // namespace xomino
