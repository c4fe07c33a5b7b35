// Goes through sums of a code's rows, for the lightest or to count them by weight. See packed_words.hpp for weights.
#pragma once

#include "gf2/packed_words.hpp"

namespace xomino {

// The sums of `start` and exactly `size` of the rows.
struct Sums {
    const uint64_t* start;
    Words rows;
    const uint64_t* shifts;
    int size;
    Words labels;  // one for each row. Unless their length is 0, a sum counts only if its labels do not cancel
    int part;      // the sums are dealt out to `parts` shares, and only this one is tried
    int parts;
};

using WeightedSum = std::pair<int64_t, std::vector<int32_t>>;  // a weight, and the rows added

// The lightest of the sums, if one weighs at most `ceiling`.
std::optional<WeightedSum> lightest_sum(const Sums& sums, int64_t ceiling, Poller& poller);

// How many of the sums of `start` and any of the rows have each weight. `counts` needs an entry for every weight.
void weight_histogram(const uint64_t* start, Words rows, const uint64_t* shifts, int64_t* counts, Poller& poller);

}  // namespace xomino
