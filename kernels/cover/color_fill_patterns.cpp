// The automaton that tells whether one color's joints can still be completed.
//
// Telling only that color from all others relaxes the cover: an option becomes a *pattern*, with a bit for each of its
// joints, and the stocks that share a pattern in some cell merge into a *class*. Every solution is one of the relaxed
// cover too, whose states are few enough to list.
#include <numeric>
#include <unordered_map>

#include "cover/color_fill_tables.hpp"

namespace xomino::color_fill {
namespace {

constexpr int64_t kMostStates = 1 << 16;
constexpr int kUsedBits = 64 - kFrontierBits;

class Relaxation {
public:
    Relaxation(Tables& tables, Poller& poller) : tables_(tables), poller_(poller), moves_(tables.levels.size()) {}

    void build(uint32_t color) {
        if (!list_moves(color)) return;
        next_.assign(kPatterns * (kFree + 1), kDead);
        std::fill(next_.begin() + kPatterns * kFree, next_.end(), kFree);
        seen_.resize(moves_.size());
        const int32_t start = state_of(0, 0, 0);
        if (states_ > kMostStates) return;
        tables_.next_state = std::move(next_);
        tables_.first_state = start;
    }

private:
    struct Move {
        int pattern;
        int32_t group;                  // its class
        uint64_t needs, checked, sets;  // bits of the frontier
    };

    int32_t root_of(int32_t stock) {
        while (class_of_[stock] != stock) stock = class_of_[stock] = class_of_[class_of_[stock]];
        return stock;
    }

    // False if the classes are too many to tell what has been used in kUsedBits.
    bool list_moves(uint32_t color) {
        class_of_.resize(tables_.stocks.size());
        std::iota(class_of_.begin(), class_of_.end(), 0);
        for (size_t depth = 0; depth < moves_.size(); ++depth) {
            Level& level = tables_.levels[depth];
            std::array<int32_t, kPatterns> stock_of;
            stock_of.fill(-1);
            for (Candidate& candidate : level.candidates) {
                for (int side = 0; side < kJoints; ++side)
                    candidate.pattern |= ((candidate.gives >> 8 * side & 0xff) == color) << side;
                int32_t& first = stock_of[candidate.pattern];
                if (first < 0) {
                    first = candidate.stock;
                    moves_[depth].push_back(move_of(level, candidate));
                }
                class_of_[root_of(candidate.stock)] = root_of(first);
            }
        }
        left_.resize(class_of_.size());
        weights_.resize(class_of_.size());
        for (size_t stock = 0; stock < class_of_.size(); ++stock) left_[root_of(stock)] += tables_.stocks[stock];
        for (auto& moves : moves_)
            for (Move& move : moves) move.group = root_of(move.group);
        uint64_t weight = 1;
        for (size_t group = 0; group < left_.size(); ++group) {
            weights_[group] = weight;
            weight *= left_[group] + 1;
            if (weight > uint64_t(1) << kUsedBits) return false;
        }
        return true;
    }

    static Move move_of(const Level& level, const Candidate& candidate) {
        Move move{candidate.pattern, candidate.stock, 0, 0, 0};
        for (int side = 0; side < kJoints; ++side) {
            const bool has_color = candidate.pattern >> side & 1;
            move.checked |= level.read_bits[side];
            move.needs |= has_color * level.read_bits[side];
            move.sets |= has_color * level.written_bits[side];
        }
        return move;
    }

    // The number of the state, or kDead if the relaxed cover cannot be completed from it.
    int32_t state_of(size_t depth, uint64_t used, uint64_t frontier) {
        if (depth == moves_.size()) return kFree;
        if (states_ > kMostStates) return kDead;  // the automaton is given up
        const auto [entry, is_new] = seen_[depth].try_emplace(frontier << kUsedBits | used, kDead);
        if (!is_new) return entry->second;
        ++states_;
        poller_.spend(256);
        std::array<int32_t, kPatterns> next{};
        for (const Move& move : moves_[depth]) {
            if (!left_[move.group] || (frontier & move.checked) != move.needs) continue;
            --left_[move.group];
            next[move.pattern] =
                state_of(depth + 1, used + weights_[move.group], (frontier & tables_.levels[depth].kept) | move.sets);
            ++left_[move.group];
        }
        if (*std::max_element(next.begin(), next.end()) == kDead) return kDead;
        next_.insert(next_.end(), next.begin(), next.end());
        return entry->second = next_.size() / kPatterns - 1;  // only deeper maps have changed since `entry` was made
    }

    Tables& tables_;
    Poller& poller_;
    std::vector<std::vector<Move>> moves_;  // by depth
    std::vector<int32_t> class_of_, left_, next_;
    std::vector<uint64_t> weights_;
    std::vector<std::unordered_map<uint64_t, int32_t>> seen_;  // by depth
    int64_t states_ = 0;
};

}  // namespace

void add_automaton(Tables& tables, uint32_t color, Poller& poller) { Relaxation(tables, poller).build(color); }

}  // namespace xomino::color_fill
