// How far one piece can slide before it hits another. That depends only on their poses and their offset, so one table
// serves every state of every assembly.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "common/numbering.hpp"
#include "common/stop.hpp"

namespace xomino {

using Cell = std::array<int32_t, 3>;

inline Cell moved(const Cell& cell, const Cell& by, int32_t times = 1) {
    return {cell[0] + times * by[0], cell[1] + times * by[1], cell[2] + times * by[2]};
}

// The `==` of arrays may call memcmp, which is slow for three numbers.
inline bool same(const Cell& one, const Cell& other) {
    return one[0] == other[0] && one[1] == other[1] && one[2] == other[2];
}

constexpr uint64_t kOddFactor = 0x9e3779b97f4a7c15;

// Mixes one more number into a hash, whose high bits are the good ones.
inline uint64_t hashed(uint64_t hash, uint64_t number) { return (hash ^ hash >> 32 ^ number) * kOddFactor; }

// A cell as one word, for hashing. Cells that are very far apart may share it.
inline uint64_t packed(const Cell& cell) {
    return uint64_t(cell[0]) + (uint64_t(cell[1]) << 21) + (uint64_t(cell[2]) << 42);
}

// One direction of sliding. The other way needs no track, since only the pieces' relative places matter.
struct Track {
    Cell step;                                 // its first number that is not 0 is positive
    std::array<std::vector<Cell>, 2> entered;  // by a cell's phase: from it to the cells that it enters in one step
};

// A piece in space.
struct Body {
    int32_t pose;
    Cell corner;  // the lowest of its bounding box
};

// A pose is a shape in one orientation, wherever it lies.
class Poses {
public:
    static constexpr int32_t kEndless = INT32_MAX;
    static constexpr size_t kMostTracks = 4;
    using Rooms = std::array<int32_t, kMostTracks>;  // by track, the steps that a piece can take before it hits another

    // The rooms of two bodies in short, as one bit for each track and relation of the one to the other.
    using Contact = uint16_t;
    enum Relation { kHitsAtOnce, kHitAtOnceBy, kHitsEver, kHitEverBy, kRelations };
    static size_t bit_of(size_t track, Relation relation) { return track * kRelations + relation; }
    static size_t reversed(size_t bit) { return bit ^ 1; }  // the same fact, as the other body sees it

    explicit Poses(std::vector<Track> tracks) : tracks_(std::move(tracks)) {}

    const std::vector<Track>& tracks() const { return tracks_; }

    // `phases` has a number for each cell.
    Body body_of(std::vector<Cell> cells, const std::vector<uint8_t>& phases);
    Cell high_corner(const Body& body) const { return moved(body.corner, poses_[body.pose].high); }
    size_t cell_count(const Body& body) const { return poses_[body.pose].cell_count; }

    // The steps that the one body can take along the track before it hits the other.
    int32_t room(const Body& one, const Body& other, size_t track, Poller& poller) {
        return rooms({one.pose, other.pose, moved(one.corner, other.corner, -1)}, poller)[0][track];
    }

    // This is the search's inner loop. Nearly every meeting fits in 48 bits, and then shares a word of a small cache
    // with its contact: 12 bits for each pose, and 8 for each number of the offset.
    Contact contact(const Body& one, const Body& other, Poller& poller) {
        const Cell offset = moved(one.corner, other.corner, -1);
        const uint32_t x = offset[0] + 128, y = offset[1] + 128, z = offset[2] + 128;
        if ((x | y | z) >> 8 | (one.pose | other.pose) >> 12) return contact_of({one.pose, other.pose, offset}, poller);
        const uint64_t key = uint64_t(one.pose << 12 | other.pose) << 24 | x << 16 | y << 8 | z;
        const uint64_t entry = contacts_[slot_of(key)];
        if (entry >> 16 == key && entry) return entry;
        return cache_contact(key, {one.pose, other.pose, offset}, poller);
    }

private:
    struct Pose {
        Cell high;  // the corner of its box that lies opposite the origin
        size_t cell_count;
        std::vector<bool> filled;               // over the box
        std::vector<std::vector<Cell>> fronts;  // by track: the cells that it enters in one step

        size_t place(const Cell& cell) const;
        bool holds(const Cell& cell) const;
    };
    struct Meeting {
        int32_t pose, other;
        Cell offset;

        bool operator==(const Meeting& it) const {
            return pose == it.pose && other == it.other && same(offset, it.offset);
        }
        uint64_t hash() const { return hashed(hashed(0, uint64_t(pose) << 32 | other), packed(offset)); }
    };

    Pose pose_of(const std::vector<Cell>& cells, const std::vector<uint8_t>& phases) const;
    int32_t measure(const Pose& pose, const Pose& other, Cell offset, size_t track, Poller& poller) const;
    size_t slot_of(uint64_t key) const { return hashed(0, key) >> (64 - contact_bits_); }
    Contact contact_of(const Meeting& meeting, Poller& poller);
    Contact cache_contact(uint64_t key, const Meeting& meeting, Poller& poller);
    // The rooms of the one against the other, and of the other against the one. Valid until the next call.
    const std::array<Rooms, 2>& rooms(const Meeting& meeting, Poller& poller) {
        const size_t number = meetings_.number_of(meeting);
        return number < rooms_.size() ? rooms_[number] : add_rooms(meeting, poller);
    }
    const std::array<Rooms, 2>& add_rooms(const Meeting& meeting, Poller& poller);

    std::vector<Track> tracks_;
    std::vector<Pose> poses_;
    std::map<std::pair<std::vector<Cell>, std::vector<uint8_t>>, int32_t> pose_numbers_;
    Numbering<Meeting> meetings_;
    std::vector<std::array<Rooms, 2>> rooms_;  // by a meeting's number
    int contact_bits_ = 10;
    std::vector<uint64_t> contacts_ = std::vector<uint64_t>(size_t{1} << contact_bits_);
};

}  // namespace xomino
