#include "sliding/poses.hpp"

#include <algorithm>

namespace xomino {
namespace {

constexpr size_t kMostMeetingsKept = 1 << 18;
constexpr size_t kSlotsAContact = 4;

}  // namespace

size_t Poses::Pose::place(const Cell& cell) const {
    return (size_t(cell[0]) * (high[1] + 1) + cell[1]) * (high[2] + 1) + cell[2];
}

bool Poses::Pose::holds(const Cell& cell) const {
    for (int axis = 0; axis < 3; ++axis)
        if (cell[axis] < 0 || cell[axis] > high[axis]) return false;
    return filled[place(cell)];
}

Body Poses::body_of(std::vector<Cell> cells, const std::vector<uint8_t>& phases) {
    Cell corner = cells[0];
    for (const Cell& cell : cells)
        for (int axis = 0; axis < 3; ++axis) corner[axis] = std::min(corner[axis], cell[axis]);
    for (Cell& cell : cells) cell = moved(cell, corner, -1);
    if (const auto known = pose_numbers_.find({cells, phases}); known != pose_numbers_.end())
        return {known->second, corner};
    const int32_t number = poses_.size();
    poses_.push_back(pose_of(cells, phases));
    pose_numbers_[{cells, phases}] = number;
    return {number, corner};
}

Poses::Pose Poses::pose_of(const std::vector<Cell>& cells, const std::vector<uint8_t>& phases) const {
    Pose pose{{}, cells.size(), {}, {}};
    for (const Cell& cell : cells)
        for (int axis = 0; axis < 3; ++axis) pose.high[axis] = std::max(pose.high[axis], cell[axis]);
    pose.filled.resize(pose.place(pose.high) + 1);
    for (const Cell& cell : cells) pose.filled[pose.place(cell)] = true;
    for (const Track& track : tracks_) {
        std::vector<Cell>& front = pose.fronts.emplace_back();
        for (size_t i = 0; i < cells.size(); ++i)
            for (const Cell& onward : track.entered[phases[i] & 1])
                if (!pose.holds(moved(cells[i], onward))) front.push_back(moved(cells[i], onward));
    }
    return pose;
}

int32_t Poses::measure(const Pose& pose, const Pose& other, Cell offset, size_t track, Poller& poller) const {
    const Cell& step = tracks_[track].step;
    // Boxes that are apart along an axis on which the piece does not move stay apart. A triangle's way may bulge by 1.
    const int32_t bulge = tracks_[track].entered[0].size() > 1;
    for (int axis = 0; axis < 3; ++axis)
        if (!step[axis] && (offset[axis] - bulge > other.high[axis] || offset[axis] + bulge + pose.high[axis] < 0))
            return kEndless;
    const int axis = step[0] ? 0 : step[1] ? 1 : 2;
    for (int32_t steps = 0; offset[axis] <= other.high[axis]; ++steps) {
        poller.spend(8 * pose.fronts[track].size());
        for (const Cell& cell : pose.fronts[track])
            if (other.holds(moved(cell, offset))) return steps;
        offset = moved(offset, step);
    }
    return kEndless;
}

Poses::Contact Poses::contact_of(const Meeting& meeting, Poller& poller) {
    const auto& [forth, back] = rooms(meeting, poller);
    Contact contact = 0;
    for (size_t track = 0; track < tracks_.size(); ++track) {
        contact |= (forth[track] == 0) << bit_of(track, kHitsAtOnce);
        contact |= (back[track] == 0) << bit_of(track, kHitAtOnceBy);
        contact |= (forth[track] != kEndless) << bit_of(track, kHitsEver);
        contact |= (back[track] != kEndless) << bit_of(track, kHitEverBy);
    }
    return contact;
}

Poses::Contact Poses::cache_contact(uint64_t key, const Meeting& meeting, Poller& poller) {
    const Contact contact = contact_of(meeting, poller);
    if (kSlotsAContact * rooms_.size() > contacts_.size()) {
        contacts_ = std::vector<uint64_t>(2 * contacts_.size());
        ++contact_bits_;
    }
    contacts_[slot_of(key)] = key << 16 | contact;
    return contact;
}

// The meeting has just got the next number.
const std::array<Poses::Rooms, 2>& Poses::add_rooms(const Meeting& meeting, Poller& poller) {
    const auto forget = [&] {
        meetings_ = {};
        rooms_.clear();
    };
    if (rooms_.size() >= kMostMeetingsKept) {
        forget();
        meetings_.number_of(meeting);
    }
    try {
        const Pose &pose = poses_[meeting.pose], &other = poses_[meeting.other];
        std::array<Rooms, 2> rooms{};
        for (size_t track = 0; track < tracks_.size(); ++track) {
            rooms[0][track] = measure(pose, other, meeting.offset, track, poller);
            rooms[1][track] = measure(other, pose, moved({}, meeting.offset, -1), track, poller);
        }
        return rooms_.emplace_back(rooms);
    } catch (...) {
        forget();  // or the numbers and the rooms would be out of step
        throw;
    }
}

}  // namespace xomino
