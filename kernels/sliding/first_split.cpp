#include "sliding/first_split.hpp"

#include <algorithm>
#include <utility>

#include "sliding/piece_set.hpp"

namespace xomino {
namespace {

constexpr size_t kContactBits = Poses::kMostTracks * Poses::kRelations;
constexpr size_t kUsualStates = 32;
constexpr size_t kBytesAState = 96;  // besides its corners
constexpr size_t kGrowth = 3;        // a vector that grows needs so many times the room of what it holds

// The places of the pieces that a search has reached, in the order in which it did.
class States {
public:
    struct Arrival {
        size_t parent;
        Cell by;  // of the move from the parent
    };

    explicit States(size_t pieces) : pieces_(pieces) {
        corners_.reserve(kUsualStates * pieces);
        arrivals_.reserve(kUsualStates);
    }

    size_t size() const { return arrivals_.size(); }
    const Cell* corners(size_t state) const { return &corners_[state * pieces_]; }
    const Arrival& arrival(size_t state) const { return arrivals_[state]; }

    // Adds the state, unless it has been seen.
    void add(const std::vector<Cell>& corners, const Arrival& arrival) {
        uint64_t hash = 0;
        for (const Cell& corner : corners) hash = (hash + packed(corner)) * kOddFactor;
        corners_.insert(corners_.end(), corners.begin(), corners.end());
        if (seen_.number_of({this, size(), hashed(hash, 0)}) == size()) arrivals_.push_back(arrival);
        else corners_.resize(size() * pieces_);
    }

private:
    struct Key {
        const States* states;
        size_t state;
        uint64_t own_hash;

        uint64_t hash() const { return own_hash; }
        bool operator==(const Key& other) const {
            const Cell* own = states->corners(state);
            return own_hash == other.own_hash &&
                   std::equal(own, own + states->pieces_, states->corners(other.state), same);
        }
    };

    const size_t pieces_;
    std::vector<Cell> corners_;
    std::vector<Arrival> arrivals_;
    Numbering<Key> seen_;
};

template <class Set>
class SplitSearch {
public:
    SplitSearch(Poses& poses, const std::vector<Body>& bodies, size_t most_bytes, Poller& poller)
        : poses_(poses),
          bodies_(bodies),
          size_(bodies.size()),
          tracks_(poses.tracks().size()),
          poller_(poller),
          none_(size_),
          all_(size_),
          states_(size_) {
        const size_t table_bytes = size_ * size_ * (sizeof(Poses::Contact) + kContactBits / 8);
        if (table_bytes > most_bytes) throw std::bad_alloc();
        states_that_fit_ = (most_bytes - table_bytes) / (kBytesAState + kGrowth * size_ * sizeof(Cell));
        contacts_.resize(size_ * size_);
        related_.resize(size_ * kContactBits, none_);
        for (size_t piece = 0; piece < size_; ++piece) all_.flip(piece);
        next_.reserve(size_);
        for (const Body& body : bodies) next_.push_back(body.corner);
        shifts_.resize(size_);
    }

    std::optional<std::vector<Slide>> run() {
        states_.add(next_, {0, {}});
        for (state_ = 0; state_ < states_.size(); ++state_) {
            measure();
            for (size_t track = 0; track < tracks_; ++track) is_rigid_[track] = is_rigid(track);
            if (std::optional<Slide> exit = smallest_exit()) return path(std::move(*exit));
            for (size_t track = 0; track < tracks_; ++track)
                if (!is_rigid_[track]) try_moves(track, none_, none_, all_);
        }
        return std::nullopt;
    }

private:
    Set& related(size_t piece, size_t bit) { return related_[piece * kContactBits + bit]; }

    // Brings the bodies and their relations to the state in hand. Pairs that have moved alike keep theirs.
    void measure() {
        for (size_t piece = 0; piece < size_; ++piece) {
            poller_.spend(64 * size_);
            const Cell& corner = states_.corners(state_)[piece];
            shifts_[piece] = moved(corner, bodies_[piece].corner, -1);
            bodies_[piece].corner = corner;
            for (size_t other = 0; other < piece; ++other) {
                if (state_ && same(shifts_[piece], shifts_[other])) continue;
                const Poses::Contact contact = poses_.contact(bodies_[piece], bodies_[other], poller_);
                const Poses::Contact before = std::exchange(contacts_[piece * size_ + other], contact);
                for (unsigned changed = contact ^ before; changed; changed &= changed - 1) {
                    const size_t bit = __builtin_ctz(changed);
                    related(piece, bit).flip(other);
                    related(other, Poses::reversed(bit)).flip(piece);
                }
            }
        }
    }

    // Takes out of `open`, and returns, the first piece and all that a chain of the relation leads to.
    Set closure(size_t first, Poses::Relation relation, size_t track, Set& open) {
        poller_.spend(size_ * (4 + size_ / 16));
        Set bound = none_, newest = none_;
        newest.flip(first);
        open.flip(first);
        while (!newest.is_empty()) {
            bound.add(newest);
            if (open.is_empty()) break;
            Set reached = none_;
            newest.for_each([&](size_t piece) { reached.add(related(piece, Poses::bit_of(track, relation))); });
            newest = none_;
            newest.take(open, reached);
        }
        return bound;
    }

    // Whether the pieces can move along the track only all together, as is usual.
    bool is_rigid(size_t track) {
        for (const Poses::Relation relation : {Poses::kHitsAtOnce, Poses::kHitAtOnceBy}) {
            Set open = all_;
            closure(0, relation, track, open);
            if (!open.is_empty()) return false;
        }
        return true;
    }

    // The fewest pieces that can slide away for ever. Those that may stay while all others go can leave backwards.
    std::optional<Slide> smallest_exit() {
        size_t fewest = size_;
        Set leaving = none_;
        Cell by{};
        for (size_t piece = 0; piece < size_ && fewest > 1; ++piece) {
            for (size_t track = 0; track < tracks_; ++track)
                for (const int32_t way : {1, -1}) {
                    if (is_rigid_[track]) continue;
                    Set open = all_;
                    const Poses::Relation relation = way > 0 ? Poses::kHitsEver : Poses::kHitEverBy;
                    const Set bound = closure(piece, relation, track, open);
                    if (open.is_empty() || bound.size() >= fewest) continue;
                    fewest = bound.size();
                    leaving = bound;
                    by = moved({}, poses_.tracks()[track].step, way);
                }
            if (fewest == size_) return std::nullopt;  // any exit has the first piece on one of its two sides
        }
        Slide exit{{}, by};
        leaving.for_each([&](size_t piece) { exit.pieces.push_back(piece); });
        return exit;
    }

    // Goes through every way of deciding the open pieces. What a moving piece would hit moves too, and what would hit a
    // staying piece stays, so no choice can contradict an earlier one.
    void try_moves(size_t track, const Set& moving, const Set& staying, const Set& open) {
        if (open.is_empty()) return slide(track, moving, staying);
        Set still_open = open;
        Set decided = closure(open.first(), Poses::kHitAtOnceBy, track, still_open);
        decided.add(staying);
        try_moves(track, moving, decided, still_open);
        still_open = open;
        decided = closure(open.first(), Poses::kHitsAtOnce, track, still_open);
        decided.add(moving);
        try_moves(track, decided, staying, still_open);
    }

    // The steps that the moving pieces can take: at least one, and not endless, as the state has no exit.
    int32_t room(size_t track, const Set& moving, const Set& staying) {
        int32_t most = Poses::kEndless;
        moving.for_each([&](size_t piece) {
            if (most == 1) return;
            Set ahead = none_, others = staying;
            ahead.take(others, related(piece, Poses::bit_of(track, Poses::kHitsEver)));
            ahead.for_each([&](size_t other) {
                if (most > 1) most = std::min(most, poses_.room(bodies_[piece], bodies_[other], track, poller_));
            });
        });
        return most;
    }

    // Adds each state in which the moving pieces have slid by one step or more.
    void slide(size_t track, const Set& moving, const Set& staying) {
        if (moving.is_empty() || staying.is_empty()) return;
        const int32_t most = room(track, moving, staying);
        // The first piece keeps its place, so if it is among the moving ones, the others go backwards.
        const Set& shifted = staying.has(0) ? moving : staying;
        const Cell step = moved({}, poses_.tracks()[track].step, staying.has(0) ? 1 : -1);
        for (size_t piece = 0; piece < size_; ++piece) next_[piece] = bodies_[piece].corner;
        for (int32_t steps = 1; steps <= most; ++steps) {
            poller_.spend(size_ * (16 + size_ / 4));
            shifted.for_each([&](size_t piece) { next_[piece] = moved(next_[piece], step); });
            states_.add(next_, {state_, moved({}, step, steps)});
            if (states_.size() > states_that_fit_) throw std::bad_alloc();
        }
    }

    std::vector<Slide> path(Slide exit) const {
        std::vector<Slide> slides{std::move(exit)};
        for (size_t state = state_; state; state = states_.arrival(state).parent) {
            const auto& [parent, by] = states_.arrival(state);
            Slide& slide = slides.emplace_back(Slide{{}, by});
            for (size_t piece = 0; piece < size_; ++piece)
                if (!same(states_.corners(state)[piece], states_.corners(parent)[piece])) slide.pieces.push_back(piece);
        }
        std::reverse(slides.begin(), slides.end());
        return slides;
    }

    Poses& poses_;
    std::vector<Body> bodies_;  // in the state in hand
    const size_t size_, tracks_;
    Poller& poller_;
    size_t states_that_fit_;
    Set none_, all_;
    States states_;
    size_t state_ = 0;                      // the one in hand
    std::vector<Poses::Contact> contacts_;  // by piece and earlier piece
    std::vector<Set> related_;              // by piece and bit of a contact: the pieces with which it has that bit
    std::array<bool, Poses::kMostTracks> is_rigid_{};
    std::vector<Cell> shifts_;  // of each piece, from the state that was in hand before
    std::vector<Cell> next_;    // the corners of a state that is being made
};

}  // namespace

std::optional<std::vector<Slide>> first_split(Poses& poses, const std::vector<Body>& bodies, size_t most_bytes,
                                              Poller& poller) {
    if (bodies.size() <= 64) return SplitSearch<SmallPieceSet>(poses, bodies, most_bytes, poller).run();
    return SplitSearch<LargePieceSet>(poses, bodies, most_bytes, poller).run();
}

}  // namespace xomino
