// The tables of the search in color_fill.hpp.
#pragma once

#include <array>

#include "cover/color_fill.hpp"

namespace xomino::color_fill {

constexpr int kJoints = 4;  // of one cell
constexpr int kColors = 256;
constexpr int kFrontierBits = 48;
// A *budget* has a byte for each of eight colors: how many more sides may have it, below a guard bit that a
// subtraction clears when there are too few.
constexpr uint64_t kGuards = 0x8080808080808080;

// The states of an automaton follow the joints of one color; see color_fill_patterns.cpp.
constexpr int kPatterns = 1 << kJoints;
constexpr int32_t kDead = 0, kFree = 1;  // nothing can follow the one, and anything the other

// An option as the search sees it.
struct Candidate {
    uint64_t spent;     // from the budget
    uint64_t frontier;  // the colors that it sets, in their fields of the frontier
    uint32_t needs;     // a byte for each joint that an earlier cell has colored
    uint32_t gives;     // a byte for each of its joints
    int32_t stock;
    int32_t option;
    uint8_t pattern = 0;  // a bit for each of its joints that has the automaton's color
};

// One cell, at its depth in the search.
struct Level {
    // Where an earlier cell has set a color: its depth, and the shift of the byte in what it gives.
    struct Source {
        int32_t depth, shift;
    };
    std::array<Source, kJoints> sources{};
    int known = 0;                 // how many of the sources are used
    uint64_t kept = ~uint64_t(0);  // the fields of the frontier that are still needed after this cell
    // For each joint, the lowest bit of its field in the frontier, if the cell reads it or writes it; and otherwise 0.
    std::array<uint64_t, kJoints> read_bits{}, written_bits{};
    int hash_shift = 0;
    std::vector<int32_t> starts;  // of each bucket of candidates
    std::vector<Candidate> candidates;

    uint32_t bucket_of(uint32_t colors) const { return colors * 0x9e3779b1u >> hash_shift; }
};

struct Tables {
    std::vector<Level> levels;  // none, if it is plain that there is no solution
    int forced = 0;             // the first levels, which have one option each
    uint64_t budget = kGuards;
    std::vector<int32_t> stocks;  // by item
    // By item: its place value in a number that tells exactly what has been used.
    std::vector<uint64_t> stock_weights;
    // Whether that number fits a word, and the colors between filled and empty cells (the frontier) fit theirs.
    bool has_exact_states = true;
    std::vector<int32_t> next_state = std::vector<int32_t>(kPatterns * (kFree + 1), kFree);  // by state and pattern
    int32_t first_state = kFree;
};

// Gives tables that have exact states the automaton of this color, unless that would be too large.
void add_automaton(Tables& tables, uint32_t color, Poller& poller);

// The cover must suit the search. With a `first_option`, its cell has no other. A seed other than 0 shuffles.
Tables build_tables(const Cover& cover, int32_t cells, FillOrder order, int32_t first_option, uint64_t seed,
                    Poller& poller);

}  // namespace xomino::color_fill
