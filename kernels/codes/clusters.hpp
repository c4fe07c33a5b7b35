// Finds the light words of a sparse code by growing connected clusters (Dumer, Kovalev and Pryadko).
//
// A cluster is a set of columns. If it leaves a check unsatisfied, a word that contains it must have another column of
// that check, so the search branches on those. A lightest word has no part that satisfies all checks by itself, so
// it is reached in this way from any one of its columns.
#pragma once

#include <cstdint>
#include <vector>

#include "common/peeling.hpp"
#include "common/simd.hpp"
#include "common/stop.hpp"

namespace xomino {

struct SparseCode {
    SparseRows checks;              // the columns of each check
    std::vector<uint8_t> syndrome;  // for each check. If all are 0, the empty word is not wanted
    SparseRows observables;         // a wanted word has an odd overlap with one of these, if there are any
    std::vector<int64_t> costs;     // of each column, from 1 up
    SparseRows roots;               // classes of columns: every wanted word has one, and each class is one orbit
    SparseRows symmetries;          // permutations of the columns that map wanted words to such of the same cost
    SparseRows trivial_words;       // adding one of these keeps a word wanted
    std::vector<int64_t> ranks;     // of each column: its cost, refined to break ties, and equal within an orbit
};

// One share of a search. The clusters of `split_size` columns are numbered, and it takes every `parts`-th.
struct ClusterJob {
    int64_t split_ceiling;  // the cost by which those are numbered, which all shares must have in common
    int64_t ceiling;        // a word may cost so much, which is no more than that
    int split_size;
    int part;
    int parts;
    size_t most_words;  // the search ends when it has so many
};

struct ClusterOutcome {
    std::vector<std::vector<int32_t>> words;
    int64_t nodes = 0;  // clusters that were weighed
};

class ClusterSearch {
public:
    explicit ClusterSearch(SparseCode code);

    // Several threads may run jobs at once. Without symmetries and trivial words, it meets each lightest word once.
    ClusterOutcome run(const ClusterJob& job, Poller& poller) const;

    // How much state a node has, which tells how long it takes.
    size_t planes_a_node() const { return chunks_ * (toggles_.empty() ? 1 : 1 + width_ * most_checks_); }

private:
    template <int Others>
    friend class ClusterWalk;

    // A bit for each of 256 checks.
    struct alignas(32) Chunk {
        uint64_t word[4];
    };

    void build_planes();

    SparseCode code_;
    SparseRows columns_;          // the checks of each column
    std::vector<int32_t> slots_;  // beside those: the column's place in each of its checks
    SparseRows observed_by_;      // the observables of each column
    int64_t least_cost_;
    int most_checks_ = 0;  // of a column
    int width_ = 0;        // the most columns of a check
    size_t chunks_;
    // What each column changes in the neighbor planes; see clusters.cpp. Empty if that would take too much memory.
    std::vector<Chunk> toggles_;
};

}  // namespace xomino
