// How far the pieces of an assembly can slide.
#include <algorithm>

#include "sliding/sliding.hpp"

namespace xomino {
namespace {

constexpr size_t kMostMeetingsKept = 1 << 18;

}  // namespace

size_t Assembly::Piece::place(const Cell& cell) const {
    size_t place = 0;
    for (int axis = 0; axis < 3; ++axis) place = place * (high[axis] - low[axis] + 1) + (cell[axis] - low[axis]);
    return place;
}

bool Assembly::Piece::holds(const Cell& cell) const {
    for (int axis = 0; axis < 3; ++axis)
        if (cell[axis] < low[axis] || cell[axis] > high[axis]) return false;
    return body[place(cell)];
}

size_t Assembly::MeetingHash::operator()(const Meeting& meeting) const {
    return hash_of(meeting.data(), meeting.size());
}

Assembly::Assembly(const std::vector<std::vector<Cell>>& pieces, const std::vector<std::vector<uint8_t>>& phases,
                   std::vector<Track> tracks)
    : tracks_(std::move(tracks)) {
    for (size_t index = 0; index < pieces.size(); ++index) {
        const std::vector<Cell>& cells = pieces[index];
        Piece& piece = pieces_.emplace_back(Piece{cells[0], cells[0], {}, {}});
        for (const Cell& cell : cells)
            for (int axis = 0; axis < 3; ++axis) {
                piece.low[axis] = std::min(piece.low[axis], cell[axis]);
                piece.high[axis] = std::max(piece.high[axis], cell[axis]);
            }
        piece.body.resize(piece.place(piece.high) + 1);
        for (const Cell& cell : cells) piece.body[piece.place(cell)] = true;
        for (const Track& track : tracks_) {
            std::vector<Cell>& front = piece.fronts.emplace_back();
            for (size_t i = 0; i < cells.size(); ++i)
                for (const Cell& onward : track.entered[phases[index][i] & 1])
                    if (!piece.holds(moved(cells[i], onward))) front.push_back(moved(cells[i], onward));
        }
    }
}

int32_t Assembly::room(const Piece& piece, const Piece& other, Cell offset, size_t track, Poller& poller) const {
    const Cell& step = tracks_[track].step;
    const int axis = step[0] ? 0 : step[1] ? 1 : 2;
    for (int32_t steps = 0; piece.low[axis] + offset[axis] <= other.high[axis]; ++steps) {
        poller.spend(8 * piece.fronts[track].size());
        for (const Cell& cell : piece.fronts[track])
            if (other.holds(moved(cell, offset))) return steps;
        offset = moved(offset, step);
    }
    return kEndless;
}

Assembly::Rooms Assembly::rooms(int32_t piece, int32_t other, const Cell& offset, Poller& poller) {
    const Meeting meeting{piece, other, offset[0], offset[1], offset[2]};
    if (const auto found = known_.find(meeting); found != known_.end()) return found->second;
    Rooms rooms{};
    for (size_t track = 0; track < tracks_.size(); ++track)
        rooms[track] = room(pieces_[piece], pieces_[other], offset, track, poller);
    if (known_.size() >= kMostMeetingsKept) known_.clear();
    return known_[meeting] = rooms;
}

}  // namespace xomino
