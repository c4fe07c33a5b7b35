// Picks so many columns from each group, with repeats, so that they add up to the sides modulo k.
#pragma once

#include <functional>
#include <vector>

#include "common/stop.hpp"

namespace xomino {

struct Picking {
    static constexpr int kMostStates = 127, kRowsABlock = 32;

    std::vector<int8_t> sides;    // whole blocks of rows
    std::vector<int8_t> columns;  // each as long as the sides; in order of their first rows that are not 0
    std::vector<int32_t> groups;  // for each column
    std::vector<int32_t> counts;  // for each group, and above 0
    int8_t modulus;
};

// Takes the picked columns, and says whether to go on.
using PickSink = std::function<bool(const std::vector<int32_t>& columns)>;

// Returns how many solutions it met. With no sink it only counts. `progress` hears the count now and then.
uint64_t search_picks(const Picking& picking, const PickSink& sink, const std::function<void(uint64_t)>& progress,
                      Poller& poller);

}  // namespace xomino
