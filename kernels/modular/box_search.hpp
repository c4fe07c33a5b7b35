// The integer points of a box that meet a few linear ranges and congruences: branch, and tighten the box.
#pragma once

#include <functional>
#include <vector>

#include "common/stop.hpp"

namespace xomino {

// Row j asks that side[j] - row·z be divisor[j] times a number from 0 to most[j].
// No sum of a row's terms and side may reach 2^62.
struct BoxProblem {
    std::vector<std::vector<int64_t>> rows;
    std::vector<int64_t> sides, divisors, most;
    std::vector<int64_t> upper, costs;  // for each z, whose least value is 0
};

// Takes a point that costs at most the ceiling, and returns the ceiling from now on.
using PointSink = std::function<int64_t(const std::vector<int64_t>& z)>;

// Gives each such point to the sink, the likely cheap ones first. With no sink it returns their number.
unsigned __int128 search_box(const BoxProblem& problem, int64_t ceiling, const PointSink& sink, Poller& poller);

}  // namespace xomino
