// The frontier count for covers with little or no stock, such as tilings by any number of each piece.
#pragma once

#include "cover/first_cell.hpp"

namespace xomino {

struct TransferSettings {
    std::vector<std::pair<int32_t, uint64_t>> starts;  // as for FirstCell::count_by_frontier
    std::vector<uint32_t> exponents;                   // for each option, or empty
    int threads;
    size_t most_bytes;  // past this it merges fewer states, and stays exact
    bool may_give_up;   // if the states have too little in common for this method to pay
    std::function<void(double share)> progress;
};

// For each sum of exponents from 0 up, the digits of how many solutions have it. Empty if it gave up.
std::vector<std::vector<uint64_t>> count_by_transfer(const FirstCell& first_cell, const TransferSettings& settings,
                                                     Poller& poller);

}  // namespace xomino
