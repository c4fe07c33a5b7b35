// A beam search for one tiling by many different pieces. It proves nothing. Placements are never listed: they are made
// on demand, by shifting a shape over a box in which a step from any cell is one addition.
//
// shape    One orientation of a piece.
// anchored A shape with one of its cells chosen, to be laid over the cell that is being filled: the *center*.
// phase    A class of cells that shifts map to each other, such as the triangles that point up.
// window   A bit for each of a cell's nearest 20 or so, which is 1 if that is filled or off the board.
// room     The logarithm of the share of the anchored shapes that a cell's window allows. A state's score is the room
//          of its empty cells, and the prices of the pieces that it has used.
// slot     A place relative to the center that some anchored shape covers, or whose window it changes.
#pragma once

#include <unordered_map>
#include <vector>

#include "common/simd.hpp"
#include "cover/cover.hpp"

namespace xomino {

// See Packing in src/model/packing.py. The box has a margin of twice the longest step.
struct Packing {
    std::vector<int32_t> number_at;  // for each place of the box, its cell or -1
    std::vector<uint8_t> phase_at;
    std::vector<int32_t> places;  // of each cell
    SparseRows neighbors;
    std::vector<uint8_t> may_be_empty;
    SparseRows shapes;  // the steps from each shape's first cell to all of its cells, which may be negative
    std::vector<int32_t> shape_pieces;
    std::vector<uint8_t> shape_phases;  // of the first cell
    int32_t pieces;
    int32_t gap;  // the piece of one cell that stands for an empty one, or -1
};

struct BeamSettings {
    std::vector<int64_t> least, most;  // uses of each piece
    std::vector<double> prices;        // what a state gains by each use of a piece
    std::vector<double> distances;     // of each cell from where the tiling is to end; far cells are filled first
    size_t width;                      // at the start. The beam widens towards the end, where it needs luck
    size_t last_width;
    uint64_t seed;
};

struct BeamResult {
    std::vector<std::pair<int32_t, int32_t>> placements;  // of the best state: each one's shape, and its first cell
    std::vector<int32_t> options;                         // the same, if the beam has a cover
    bool is_solved = false;
    int32_t cells_left = 0;
    std::vector<double> tallies;  // for each piece; see Beam::run and Beam::pilot
    int64_t steps = 0;
};

class Beam {
public:
    // With a cover, whose items are the cells and then the pieces, only its options may be laid.
    Beam(Packing packing, const Cover* cover, Poller& poller);

    // A tally is the share of the last states that still lacked the piece.
    BeamResult run(const BeamSettings& settings, Poller& poller) const;
    // A run that may use pieces again, and stops short of the end. A tally is how often the piece would have fitted
    // well.
    BeamResult pilot(const BeamSettings& settings, Poller& poller) const;

    int32_t cells() const { return packing_.places.size(); }
    int32_t pieces() const { return packing_.pieces; }

private:
    friend class BeamRun;
    friend class SmallRegions;

    static constexpr int kWindowBits = 20;
    static constexpr int kRoomUnit = 256;  // a room of 1, in the tables
    static constexpr int16_t kNoRoom = -100 * kRoomUnit;

    struct Anchored {
        int32_t shape;
        int32_t piece;
        uint32_t first_entry;  // its own cells, from the shape's first on; and then the windows that it changes
        uint16_t size;
        uint16_t entries;
    };

    // All that depends on the center's phase.
    struct Phase {
        int32_t place = -1;           // of some cell that has it
        std::vector<int32_t> window;  // the steps to those cells
        std::vector<int32_t> slots;   // the steps; those that a shape may cover come first
        size_t covered_slots = 0;
        std::vector<Anchored> anchored;
        std::vector<uint32_t> entries;  // a slot, above the kWindowBits bits that the shape sets in its window
        size_t lines = 0;               // that hold a bit for each anchored shape
        std::vector<Line> users;        // for each covered slot, the anchored shapes that cover it
    };

    // What random placements on the empty board show of a piece.
    struct Piece {
        std::vector<std::pair<int, int32_t>> shapes;  // anchored at their first cells: a phase, and an index there
        int32_t size = 0;
        int32_t variance = 0;  // the greatest square of its dark cells less its light ones
        bool has_hole = false;
    };

    // A state has a word for each cell: its phase above its window, which together index `rooms_`; or else this.
    uint32_t filled_word() const { return (uint32_t(phases_.size() + 1) << window_bits_) - 1; }

    int32_t cell_at(int32_t center, int32_t step) const { return packing_.number_at[packing_.places[center] + step]; }
    int phase_of(int32_t cell) const { return packing_.phase_at[packing_.places[cell]]; }

    // Writes the cells of a placement. False if they are not all empty, or if the puzzle does not allow it.
    bool find_cells(const uint32_t* words, int32_t center, const Anchored& anchored, std::vector<int32_t>& cells) const;
    uint64_t hash_of(int32_t piece, const std::vector<int32_t>& cells) const;

    void choose_window(Phase& phase, const std::vector<std::vector<int32_t>>& anchored_steps, size_t most_bits);
    void add_entries(Phase& phase, const std::vector<std::vector<int32_t>>& anchored_steps, Poller& poller);
    void add_rooms(const Phase& phase, const std::vector<std::vector<int32_t>>& anchored_steps);
    void set_up_empty_board();
    void color_cells();
    void try_pieces(Poller& poller);

    const Packing packing_;
    const bool has_cover_;
    std::unordered_map<uint64_t, int32_t> options_;  // the cover's, by their hashes
    std::vector<Phase> phases_;
    int window_bits_ = 0;
    std::vector<int16_t> rooms_;
    std::vector<uint32_t> empty_board_;
    std::vector<int8_t> colors_;  // 1 and -1 in turn, if the cells can be checkered, and otherwise 0
    std::vector<Piece> pieces_;
    size_t smallest_piece_ = SIZE_MAX;  // other than the gap
};

// Finds the small regions of empty cells that a placement walls off.
class SmallRegions {
public:
    static constexpr size_t kLargest = 20;

    explicit SmallRegions(const Beam& beam) : beam_(beam), filled_(beam.filled_word()), visits_(beam.cells()) {}

    // Calls `visit` with the cells and the size of each, until it returns false. Returns whether it never did.
    template <class Visit>
    bool all_beside(const uint32_t* words, const std::vector<int32_t>& laid, size_t largest, Visit&& visit) {
        const int64_t own = ++stamp_;
        for (int32_t cell : laid) visits_[cell] = own;
        for (int32_t cell : laid)
            for (int32_t start : beam_.packing_.neighbors[cell]) {
                if (words[start] == filled_ || visits_[start] >= own) continue;
                const size_t size = flood(words, start, own, std::min(largest, kLargest));
                if (size && !visit(region_, size)) return false;
            }
        return true;
    }

private:
    // The region's size, or 0 if it is large. One that runs into a region seen before is part of that large one.
    size_t flood(const uint32_t* words, int32_t start, int64_t own, size_t largest) {
        size_t size = 1;
        region_[0] = start;
        visits_[start] = ++stamp_;
        for (size_t i = 0; i < size; ++i)
            for (int32_t next : beam_.packing_.neighbors[region_[i]]) {
                if (words[next] == filled_ || visits_[next] == own || visits_[next] == stamp_) continue;
                if (visits_[next] > own || size >= largest) return 0;
                visits_[next] = stamp_;
                region_[size++] = next;
            }
        return size <= largest ? size : 0;
    }

    const Beam& beam_;
    const uint32_t filled_;
    std::vector<int64_t> visits_;
    int64_t stamp_ = 0;
    int32_t region_[kLargest];
};

}  // namespace xomino
