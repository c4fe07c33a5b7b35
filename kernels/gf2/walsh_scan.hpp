// Scores every word of a binary code at once, by Walsh-Hadamard transforms.
//
// The score of z is the sum of weight[i] · (-1)^(column[i] · z). If z picks a solution of a parity
// system, and weight[i] is what turning variable i over would cost, the highest score is the cheapest.
#pragma once

#include <functional>
#include <vector>

#include "common/stop.hpp"

namespace xomino {

struct Term {
    uint64_t column;
    int64_t weight;
};

// Takes a z whose score reached the threshold, and returns the threshold from now on.
using ScoreSink = std::function<int64_t(uint64_t z, int64_t score)>;

// Visits each z = origin XOR (a number below 2^bits) that scores at least `threshold`.
// The absolute weights must add up to less than 2^62.
void walsh_scan(const std::vector<Term>& terms, int bits, uint64_t origin, int64_t threshold, const ScoreSink& sink,
                Poller& poller);

}  // namespace xomino
