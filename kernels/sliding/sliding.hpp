// Takes an assembly apart by sliding, after Bill Cutler: how far each piece can go before it hits each other one
// gives the sets that can move, and a breadth-first search over the offsets finds the first set that comes free.
#pragma once

#include <array>
#include <optional>
#include <unordered_map>
#include <vector>

#include "common/stop.hpp"

namespace xomino {

using Cell = std::array<int32_t, 3>;

// One direction of sliding. The other way needs no track, since only the pieces' relative places matter.
struct Track {
    Cell step;                                 // its first number that is not 0 is positive
    std::array<std::vector<Cell>, 2> entered;  // by a cell's phase: from it to the cells that it enters in one step
};

struct Slide {
    std::vector<int32_t> pieces;
    int32_t track, steps;  // negative steps go the other way
};

class Assembly {
public:
    static constexpr int32_t kEndless = INT32_MAX;
    static constexpr size_t kMostTracks = 4;
    using Rooms = std::array<int32_t, kMostTracks>;

    // `phases` has a number for each cell of each piece.
    Assembly(const std::vector<std::vector<Cell>>& pieces, const std::vector<std::vector<uint8_t>>& phases,
             std::vector<Track> tracks);

    const std::vector<Track>& tracks() const { return tracks_; }
    size_t size() const { return pieces_.size(); }

    // By track, the steps that a piece can take before it hits another, when it has moved by `offset` against that.
    Rooms rooms(int32_t piece, int32_t other, const Cell& offset, Poller& poller);

private:
    struct Piece {
        Cell low, high;                         // the corners of its box
        std::vector<bool> body;                 // over the box
        std::vector<std::vector<Cell>> fronts;  // by track: the cells that it enters in one step

        size_t place(const Cell& cell) const;
        bool holds(const Cell& cell) const;
    };
    using Meeting = std::array<int32_t, 5>;  // two pieces and an offset
    struct MeetingHash {
        size_t operator()(const Meeting& meeting) const;
    };

    int32_t room(const Piece& piece, const Piece& other, Cell offset, size_t track, Poller& poller) const;

    std::vector<Piece> pieces_;
    std::vector<Track> tracks_;
    std::unordered_map<Meeting, Rooms, MeetingHash> known_;
};

// The fewest slides after which some of these pieces can leave for good, and then the first step by which they do.
// Nothing if there is no such way. It throws bad_alloc when its states would take more than `most_bytes`.
std::optional<std::vector<Slide>> first_split(Assembly& assembly, const std::vector<int32_t>& part,
                                              const std::vector<Cell>& offsets, size_t most_bytes, Poller& poller);

inline Cell moved(const Cell& cell, const Cell& by, int32_t times = 1) {
    return {cell[0] + times * by[0], cell[1] + times * by[1], cell[2] + times * by[2]};
}

// FNV-1a, over whole numbers.
inline size_t hash_of(const int32_t* numbers, size_t count) {
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < count; ++i) hash = (hash ^ uint32_t(numbers[i])) * 0x100000001b3;
    return hash ^ hash >> 32;
}

}  // namespace xomino
