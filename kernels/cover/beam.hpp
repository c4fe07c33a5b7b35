// A beam search for one cover by many different pieces. It fills the first empty cell of every state that it holds, and
// keeps the most promising results: those that have used the awkward pieces and left a short boundary. It proves
// nothing.
//
// The *imbalance* of some cells is their dark ones less their light ones, on a checkerboard. The pieces that are left
// must make up the imbalance of the empty cells, and the *variance* of their sum says how likely that is.
#pragma once

#include "cover/cover.hpp"

namespace xomino {

struct BeamSettings {
    std::vector<double> weights;  // what a state gains for each use of an item after the cells
    double smoothness;            // what it loses for each side of the empty region
    size_t width, last_width;     // the beam widens towards the end, where it needs luck
    double ending;                // the share of the cells over which it does
    uint64_t seed;
};

struct BeamResult {
    std::vector<int32_t> options;  // a solution, or else empty
    std::vector<double> unused;    // for each item after the cells, the share of it that the last states still held
    int32_t cells_left = 0;        // in the best of those states
    int64_t steps = 0;
};

class Beam {
public:
    // The cells are the first items, all exact, and are filled from the first or from the last. Every option has a
    // cell, no item has a color, and `neighbors` is as for find_orphaning().
    Beam(const Cover& cover, SparseRows neighbors, bool is_backward, Poller& poller);

    BeamResult run(const BeamSettings& settings, Poller& poller) const;

    int32_t cells() const { return neighbors_.height(); }
    int32_t pieces() const { return cover_.options.width - cells(); }

private:
    friend class BeamRun;

    // The options that start at one cell form a trie of their items, laid out in preorder.
    struct Node {
        int32_t item, skip;  // `skip` is the node after this one's subtree
        int32_t option;      // that ends here, or -1
        int16_t depth;
        int16_t sides;      // of that option: twice those between its own cells, and all those of each cell
        int16_t imbalance;  // of that option: its dark cells less its light ones
    };

    int32_t place_of(int32_t item) const { return is_backward_ && item < cells() ? cells() - 1 - item : item; }
    void add_trie(const SparseRows& rows, std::vector<int32_t>& options);
    void color_cells();
    int imbalance_of(SparseRows::Span items) const;
    int sides_of(SparseRows::Span items) const;

    const Cover& cover_;
    const bool is_backward_;
    SparseRows neighbors_;  // all that follows has the cells in the order of filling
    int32_t most_neighbors_ = 0, longest_ = 0;
    std::vector<int8_t> colors_;      // by item: 1 and -1 in turn on cells that can be checkered, and otherwise 0
    std::vector<int32_t> variances_;  // by item after the cells, the greatest square of an option's imbalance
    std::vector<Node> nodes_;
    std::vector<int32_t> roots_{0};  // by cell, where its trie starts
    std::vector<uint64_t> sizes_;    // by item after the cells, a bit for each size of its options
    uint64_t free_sizes_ = 0;        // and of the options with no such item
};

}  // namespace xomino
