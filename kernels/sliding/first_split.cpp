// The breadth-first search of sliding.hpp. Here a piece goes by its place in the part that is searched.
#include <algorithm>
#include <deque>
#include <unordered_set>

#include "sliding/sliding.hpp"

namespace xomino {
namespace {

constexpr size_t kBytesAState = 160;  // besides its offsets

enum class Role : uint8_t { open, moves, stays };
using Roles = std::vector<Role>;

struct State {
    std::vector<Cell> offsets;  // the first piece's never changes
    const State* parent;
    int32_t track, steps;  // of the move from the parent
};

struct SameOffsets {
    size_t operator()(const State* state) const { return hash_of(state->offsets[0].data(), 3 * state->offsets.size()); }
    bool operator()(const State* one, const State* other) const { return one->offsets == other->offsets; }
};

class SplitSearch {
public:
    SplitSearch(Assembly& assembly, const std::vector<int32_t>& part, size_t most_bytes, Poller& poller)
        : assembly_(assembly), part_(part), size_(part.size()), poller_(poller) {
        const size_t table_bytes = size_ * size_ * sizeof(Assembly::Rooms);
        if (table_bytes > most_bytes) throw std::bad_alloc();
        most_states_ = (most_bytes - table_bytes) / (kBytesAState + size_ * sizeof(Cell));
        rooms_.resize(size_ * size_);
    }

    std::optional<std::vector<Slide>> run(const std::vector<Cell>& offsets) {
        visit({offsets, nullptr, 0, 0});
        for (size_t next = 0; next < states_.size(); ++next) {
            const State& state = states_[next];
            measure(state);
            if (std::optional<Slide> exit = smallest_exit()) return path(state, std::move(*exit));
            for (size_t track = 0; track < assembly_.tracks().size(); ++track)
                try_moves(state, track, Roles(size_, Role::open));
        }
        return std::nullopt;
    }

private:
    int32_t room(size_t piece, size_t other, size_t track) const { return rooms_[piece * size_ + other][track]; }

    // Fills `rooms_` for this state.
    void measure(const State& state) {
        for (size_t piece = 0; piece < size_; ++piece) {
            poller_.spend(64 * size_);
            for (size_t other = 0; other < size_; ++other) {
                if (other == piece) continue;
                const Cell offset = moved(state.offsets[piece], state.offsets[other], -1);
                rooms_[piece * size_ + other] = assembly_.rooms(part_[piece], part_[other], offset, poller_);
            }
        }
    }

    // Gives the piece a role, and the same to all that then have no choice: what a moving piece would hit within
    // so many steps moves too, and what would hit a staying piece stays. Returns how many got the role.
    size_t assign(Roles& roles, size_t first, Role role, size_t track, int32_t steps) {
        std::vector<size_t> bound{first};
        roles[first] = role;
        for (size_t next = 0; next < bound.size(); ++next) {
            poller_.spend(4 * size_);
            for (size_t piece = bound[next], other = 0; other < size_; ++other) {
                if (roles[other] != Role::open) continue;
                if ((role == Role::moves ? room(piece, other, track) : room(other, piece, track)) >= steps) continue;
                roles[other] = role;
                bound.push_back(other);
            }
        }
        return bound.size();
    }

    // The fewest pieces that can slide away for ever. Those that may stay while all others go can leave backwards.
    std::optional<Slide> smallest_exit() {
        std::optional<Slide> best;
        size_t fewest = size_;
        for (size_t piece = 0; piece < size_ && fewest > 1; ++piece) {
            for (size_t track = 0; track < assembly_.tracks().size(); ++track)
                for (const Role role : {Role::moves, Role::stays}) {
                    Roles roles(size_, Role::open);
                    if (const size_t count = assign(roles, piece, role, track, Assembly::kEndless); count < fewest) {
                        fewest = count;
                        best = Slide{pieces_with(roles, role), int32_t(track), role == Role::moves ? 1 : -1};
                    }
                }
            if (!best) break;  // any exit has the first piece on one of its two sides
        }
        return best;
    }

    // Goes through every way of deciding the open pieces. No choice can contradict an earlier one.
    void try_moves(const State& state, size_t track, const Roles& roles) {
        const size_t open = std::find(roles.begin(), roles.end(), Role::open) - roles.begin();
        if (open == size_) return slide(state, track, roles);
        for (const Role role : {Role::stays, Role::moves}) {
            Roles decided = roles;
            assign(decided, open, role, track, 1);
            try_moves(state, track, decided);
        }
    }

    // Visits each state in which the moving pieces have slid by one step or more.
    void slide(const State& state, size_t track, const Roles& roles) {
        int32_t most = Assembly::kEndless;
        for (size_t piece = 0; piece < size_; ++piece)
            for (size_t other = 0; other < size_ && roles[piece] == Role::moves; ++other)
                if (roles[other] == Role::stays) most = std::min(most, room(piece, other, track));
        if (most == Assembly::kEndless) return;                // all move, or none
        const int32_t way = roles[0] == Role::stays ? 1 : -1;  // the first piece keeps its place
        for (int32_t steps = 1; steps <= most; ++steps) {
            State next{state.offsets, &state, int32_t(track), way * steps};
            for (size_t piece = 0; piece < size_; ++piece)
                if (roles[piece] != roles[0])
                    next.offsets[piece] = moved(next.offsets[piece], assembly_.tracks()[track].step, next.steps);
            visit(std::move(next));
        }
    }

    // Queues the state, unless it has been seen.
    void visit(State state) {
        poller_.spend(16 * size_);
        if (seen_.count(&state)) return;
        if (states_.size() >= most_states_) throw std::bad_alloc();
        seen_.insert(&states_.emplace_back(std::move(state)));
    }

    std::vector<int32_t> pieces_with(const Roles& roles, Role role) const {
        std::vector<int32_t> pieces;
        for (size_t piece = 0; piece < size_; ++piece)
            if (roles[piece] == role) pieces.push_back(part_[piece]);
        return pieces;
    }

    std::vector<Slide> path(const State& last, Slide exit) const {
        std::vector<Slide> slides{std::move(exit)};
        for (const State* state = &last; state->parent; state = state->parent) {
            Slide& slide = slides.emplace_back(Slide{{}, state->track, state->steps});
            for (size_t piece = 0; piece < size_; ++piece)
                if (state->offsets[piece] != state->parent->offsets[piece]) slide.pieces.push_back(part_[piece]);
        }
        std::reverse(slides.begin(), slides.end());
        return slides;
    }

    Assembly& assembly_;
    const std::vector<int32_t>& part_;
    const size_t size_;
    Poller& poller_;
    size_t most_states_;
    std::vector<Assembly::Rooms> rooms_;  // of the state in hand, by piece and other piece
    std::deque<State> states_;            // in the order of the search; a deque never moves them
    std::unordered_set<const State*, SameOffsets, SameOffsets> seen_;
};

}  // namespace

std::optional<std::vector<Slide>> first_split(Assembly& assembly, const std::vector<int32_t>& part,
                                              const std::vector<Cell>& offsets, size_t most_bytes, Poller& poller) {
    return SplitSearch(assembly, part, most_bytes, poller).run(offsets);
}

}  // namespace xomino
