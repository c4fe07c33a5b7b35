// An exact cover problem, and what its searches have in common.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>

#include "common/peeling.hpp"

namespace xomino {

// Knuth's exact cover with multiplicities and colors. An item is *exact* if it must be covered just once.
//
// Choose options so that item i is covered lower[i] to upper[i] times. Options that give an item the
// same color above 0 cover it once between them; such an item has the range 0 to 1. An option may list
// an item several times, up to the item's upper bound, and then covers it that often.
struct Cover {
    SparseRows options;
    std::vector<int32_t> colors;  // for each entry of the options
    std::vector<int64_t> lower, upper;
    std::vector<int64_t> costs;  // for each option, and never negative

    bool is_exact(int32_t item) const { return lower[item] == 1 && upper[item] == 1; }
    bool has_exact_item_in_each_option() const {
        for (int32_t option = 0; option < options.height(); ++option)
            if (std::none_of(options[option].begin(), options[option].end(), [&](int32_t i) { return is_exact(i); }))
                return false;
        return true;
    }
};

// The most that a solution may cost. Searches in several threads share it, and a negative one ends them.
struct Ceiling {
    std::atomic<int64_t> value;
    explicit Ceiling(int64_t start) : value(start) {}
    int64_t get() const { return value.load(std::memory_order_relaxed); }
};

// Why the search moved: it took an option, found an item that nothing can cover, and so on.
enum class Move { take, take_back, stuck, too_costly };

// What one run of a search did.
struct Outcome {
    uint64_t solutions = 0;
    int64_t nodes = 0, merged = 0;  // `merged` counts a frontier's states that equalled another
    bool is_complete = false;       // false when it was stopped, or ran out of nodes
};

// The settings of one run of a search.
struct Search {
    const Ceiling* ceiling;
    int32_t first_option = -1;  // if given, every solution holds it
    // The subtrees at `split_depth` are partitioned by a hash among `parts` searches, and this is number `part`.
    int part = 0, parts = 1, split_depth = 0;
    int64_t max_nodes = INT64_MAX;
    uint64_t seed = 0;                                               // other than 0, it shuffles options of equal cost
    std::function<void(const std::vector<int32_t>& options)> found;  // with none, solutions are only counted
    std::function<void(Move, int32_t subject)> trace;
    // Is called now and then with the count so far, in 64-bit digits. A frontier count also gives the share of the
    // cells that it has passed.
    std::function<void(const std::vector<uint64_t>& digits, double share)> progress;

    // Whether the node that `path` hashes is this part's to go into, and to report if it is a solution.
    bool enters(int depth, uint64_t path) const { return depth != split_depth || int((path >> 20) % parts) == part; }
    bool reports(int depth) const { return depth >= split_depth || part == 0; }

    // Counts one more node. False if that is too many.
    bool count_node(Outcome& outcome) const {
        if (++outcome.nodes % (1 << 18) == 0 && progress) progress({outcome.solutions}, 0);
        return outcome.nodes <= max_nodes;
    }
};

// The finalizer of SplitMix64.
inline uint64_t mixed(uint64_t x) {
    x = (x + 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

// Branches on the item with the fewest options, which it keeps in sparse sets. It takes any cover.
void search_fewest(const Cover& cover, const Search& search, Outcome& outcome, Poller& poller);
// Knuth's estimate of that search's nodes at each depth, from random descents.
std::vector<double> estimate_fewest(const Cover& cover, int64_t ceiling, int descents, Poller& poller);

// The same branching on bit sets, to count small covers with no multiplicities. It ignores costs.
bool suits_bit_sets(const Cover& cover);
void count_by_bit_sets(const Cover& cover, const Search& search, Outcome& outcome, Poller& poller);

// The same branching on bit sets that narrow as options die, for large covers with multiplicities but no colors. It
// ignores costs, can list as well as count, and branches only on exact items.
bool suits_narrowing(const Cover& cover);
void count_by_narrowing(const Cover& cover, const Search& search, Outcome& outcome, Poller& poller);
// A variant for covers whose cells may be left as gaps: it branches on the other items first.
bool has_gaps(const Cover& cover);
void count_with_gaps_last(const Cover& cover, const Search& search, Outcome& outcome, Poller& poller);
std::vector<double> estimate_narrowing(const Cover& cover, bool defers_gaps, int descents, Poller& poller);

// For each option, whether it walls off a region whose size is no sum of the options' sizes. The cells
// are the first items, each exact; `neighbors` joins them so that the cells of any option are connected.
std::vector<uint8_t> find_orphaning(const Cover& cover, const SparseRows& neighbors, Poller& poller);

}  // namespace xomino
