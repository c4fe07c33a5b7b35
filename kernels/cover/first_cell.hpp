// The tables of the searches that always cover the first empty cell. The cells are a cover's first items, all exact,
// in a good order for this. What fits at a cell is not tested but looked up, a byte of the state at a time.
//
// window  The cells from the first empty one on, as far as an option can reach: a bit for each.
// stock   How often each other item (each piece) may still be covered, as bit fields in a word or two.
// state   A window and a stock. With the place of the first empty cell, it decides how a cover can be finished.
// batch   Up to 64 of the options that start at one cell, so that those that fit are the bits of one word.
// move    What taking an option does to a state: the window's bits to set, and the stock to subtract.
// quad    Four batches side by side, in one vector.
#pragma once

#include <array>

#include "common/simd.hpp"
#include "cover/cover.hpp"

namespace xomino {

using WideStock = unsigned __int128;

template <int W, class StockBits>
struct State {
    using Stock = StockBits;
    static constexpr int kWords = W, kSize = W + sizeof(Stock) / 8;  // words in the window, and in the state

    uint64_t filled[W];  // from the first empty cell on
    Stock stock;         // how often each other item may still be covered

    XOMINO_INLINE bool operator==(const State& other) const {
        Stock differ = stock ^ other.stock;
        for (int w = 0; w < W; ++w) differ |= filled[w] ^ other.filled[w];
        return !differ;
    }
    XOMINO_INLINE uint64_t hash() const {
        uint64_t sum = uint64_t(stock) * 0x9e3779b97f4a7c15;
        if constexpr (sizeof(Stock) > 8) sum = (sum ^ sum >> 29 ^ uint64_t(stock >> 64)) * 0xbf58476d1ce4e5b9;
        for (int w = 0; w < W; ++w) sum = (sum ^ sum >> 29 ^ filled[w]) * 0xbf58476d1ce4e5b9;
        return (sum ^ sum >> 32) * 0x94d049bb133111eb;
    }
    // Moves the window on, or back, by fewer than 64 cells. The cells that come into it are empty.
    XOMINO_INLINE void shift_on(int cells) {
        for (int w = 0; w < W; ++w)
            filled[w] = filled[w] >> cells | (w + 1 < W ? filled[w + 1] << 1 << (63 - cells) : 0);
    }
    void shift_back(int cells) {
        for (int w = W - 1; w >= 0; --w) filled[w] = filled[w] << cells | (w ? filled[w - 1] >> 1 >> (63 - cells) : 0);
    }
    // Moves on to the first empty cell, and returns how far that is.
    XOMINO_INLINE int advance() {
        int skipped = 0;
        for (; skipped < 64 * W && __builtin_expect(!~filled[0], 0); skipped += 64)
            for (int w = 0; w < W; ++w) filled[w] = w + 1 < W ? filled[w + 1] : 0;
        const int shift = __builtin_ctzll(~filled[0]);
        shift_on(shift);
        return skipped + shift;
    }
};

class FirstCell {
public:
    static constexpr int kMostWords = 8;  // in a window
    static constexpr int kSteps = 3;      // distances between neighbors, in the cells' order, that pruning looks at

    // Null if the cover has colors, an option with no cell, or a state too large. `neighbors`, which may be
    // empty, is as for find_orphaning(). Only `first_options` may be a search's first option, and no
    // other option may hold an item that all of those share.
    static std::unique_ptr<FirstCell> build(const Cover& cover, int32_t cells, const SparseRows& neighbors,
                                            const std::vector<int32_t>& first_options, Poller& poller);

    // Depth first, remembering states that led nowhere.
    void search(const Search& search, size_t memo_bytes, Outcome& outcome, Poller& poller) const;
    // Knuth's estimate of that search's nodes at each depth, from random descents.
    std::vector<double> estimate(const std::vector<int32_t>& first_options, int64_t ceiling, int descents,
                                 Poller& poller) const;

    // Counts breadth first, merging equal states. Each start is a first option (or -1) and what its solutions
    // count for. Returns the count's 64-bit digits, the lowest first. It ignores costs.
    std::vector<uint64_t> count_by_frontier(const std::vector<std::pair<int32_t, uint64_t>>& starts,
                                            const Search& search, size_t memo_bytes, Outcome& outcome,
                                            Poller& poller) const;

    // What is known when this is the first empty cell. Bit i of a mask is about the cell i further on.
    struct Cell {
        uint32_t first_batch, end_batch;  // its options, the cheapest first, 64 to a batch
        WideStock spent, kept;            // stock bits that must be clear by now, and stock that still matters
        uint64_t needs_neighbor;          // cells that no option covers without a neighbor
        uint64_t joined[kSteps];          // cells whose neighbor lies steps_[i] further on
    };

    int32_t cells() const { return cells_.size() - 1; }
    const Cell& cell(int32_t index) const { return cells_[index]; }
    int32_t option(uint32_t batch, int bit) const { return options_[moves_of_[batch] + bit]; }
    int32_t options() const { return cover_->options.height(); }
    int stock_fields() const {
        return std::count_if(units_.begin(), units_.end(), [](WideStock unit) { return unit; });
    }

    // A cell's moves are those from its first up to the next cell's first.
    uint32_t first_move(int32_t at) const { return moves_of_[cells_[at].first_batch]; }
    template <class S>
    XOMINO_INLINE const uint64_t* move(uint32_t index) const {
        return moves_.data() + size_t(index) * S::kSize;
    }
    int64_t cost(int32_t option) const { return cover_->costs[option]; }

    // Calls `run` with a State of the type that this cover needs.
    template <class Run>
    void with_state(Run&& run) const {
        if (stock_words_ == 2) run(State<2, WideStock>{});
        else if (words_ == 1) run(State<1, uint64_t>{});
        else if (words_ == 2) run(State<2, uint64_t>{});
        else run(State<kMostWords, uint64_t>{});
    }

    // The state after `first_option`, with its window at cell 0. False if that leads nowhere.
    template <class S>
    bool lay_first(int32_t first_option, S& state) const {
        state = {{}, typename S::Stock(full_stock_)};
        if (first_option >= 0)
            for (int32_t item : cover_->options[first_option]) {
                if (item < cells()) state.filled[item / 64] |= uint64_t{1} << item % 64;
                else if (cover_->upper[item] == 0) return false;
                else state.stock -= units_[item - cells()];
            }
        return !is_impossible_;
    }

    // The same with its window at the first empty cell, which it returns; or -1.
    template <class S>
    int32_t start(int32_t first_option, S& state) const {
        if (!lay_first(first_option, state)) return -1;
        const int32_t at = state.advance();
        return prune_and_normalize(state, at) ? at : -1;
    }

    // Which options of the batch fit.
    template <class S>
    XOMINO_INLINE uint64_t fitting(const S& state, uint32_t batch) const {
        const uint32_t* table = tables_of_.data() + size_t(batch) * (filled_bytes_ + stock_bytes_);
        const uint64_t* const entries = tables_.data();
        uint64_t fits = ~uint64_t{0};
        for_bytes(state, [&](int place, uint8_t byte) XOMINO_KERNEL { fits &= entries[table[place] + byte]; });
        for (size_t i = 0; i < counters_.size(); ++i)
            fits &=
                state.stock & typename S::Stock(counters_[i]) ? ~uint64_t{0} : spared_[batch * counters_.size() + i];
        return fits;
    }

    // The tables again, four batches side by side, for cells with many options. They take a millisecond to build.
    class Quads {
    public:
        using Fits = Vector<uint64_t, 32>;
        explicit Quads(const FirstCell& first_cell);

        // Which options fit, of the cell's batches from 4·quad on.
        template <class S>
        XOMINO_INLINE Fits fitting(const S& state, int32_t at, uint32_t quad) const {
            const size_t index = first_quads_[at] + quad;
            const uint32_t* table = tables_of_.data() + index * (first_cell_.filled_bytes_ + first_cell_.stock_bytes_);
            const Fits* const entries = reinterpret_cast<const Fits*>(tables_.data());
            Fits fits = ~Fits{};
            first_cell_.for_bytes(state,
                                  [&](int place, uint8_t byte) XOMINO_KERNEL { fits &= entries[table[place] + byte]; });
            for (size_t i = 0; i < first_cell_.counters_.size(); ++i)
                fits &= load<Fits>(&spared_[4 * (index * first_cell_.counters_.size() + i)]) |
                        -uint64_t((state.stock & typename S::Stock(first_cell_.counters_[i])) != 0);
            return fits;
        }
        uint32_t count(int32_t at) const { return first_quads_[at + 1] - first_quads_[at]; }

    private:
        const FirstCell& first_cell_;
        std::vector<Line> tables_;
        std::vector<uint32_t> tables_of_, first_quads_{0};
        std::vector<uint64_t> spared_;
    };
    bool suits_quads() const { return moves_of_.size() > cells_.size() * 5 / 4 && tables_.size() < 1 << 22; }

    // Takes an option that fits, and leaves the window where it is. `bit` may run on into the cell's next batches.
    template <class S>
    XOMINO_INLINE void lay(S& state, uint32_t batch, int bit) const {
        const uint64_t* const words = move<S>(moves_of_[batch] + bit);
        for (int w = 0; w < S::kWords; ++w) state.filled[w] |= words[w];
        state.stock -= load<typename S::Stock>(words + S::kWords);
    }

    // The same, and moves `at` to the next empty cell. False if that is plainly a dead end.
    template <class S>
    XOMINO_INLINE bool take(S& state, int32_t& at, uint32_t batch, int bit) const {
        lay(state, batch, bit);
        at += state.advance();
        return prune_and_normalize(state, at);
    }

    // Whether an empty cell of the window from `at` on is cut off from all others.
    template <class S>
    XOMINO_INLINE bool has_lone_cell(const S& state, int32_t at) const {
        const Cell& next = cells_[at];
        const uint64_t filled = state.filled[0], beyond = S::kWords > 1 ? state.filled[S::kWords > 1] : 0;
        uint64_t alone = ~filled & next.needs_neighbor;
        for (int i = 0; i < kSteps; ++i) {
            const uint64_t pairs = ~(filled | filled >> steps_[i] | beyond << (64 - steps_[i])) & next.joined[i];
            alone &= ~(pairs | pairs << steps_[i]);
        }
        return alone;
    }

    // Clears the stock that no longer matters from `at` on, so that more states are equal. False if a piece is left
    // that can no longer be placed.
    template <class S>
    XOMINO_INLINE bool normalize_stock(S& state, int32_t at) const {
        const bool is_alive = !(state.stock & typename S::Stock(cells_[at].spent));
        state.stock &= cells_[at].kept;
        return is_alive;
    }

    // Whether a full board has also met the lower bounds of items with a range.
    bool meets_lower_bounds(WideStock stock) const {
        for (const auto& [field, most] : ranges_)
            if ((stock & field) > most) return false;
        return true;
    }

private:
    // Visits the bytes of the state that the tables depend on: the window's, and then the stock's.
    template <class S, class Visit>
    XOMINO_INLINE void for_bytes(const S& state, Visit&& visit) const {
        int place = 0;
        for (int w = 0; w < S::kWords; ++w)
            for (uint64_t filled = state.filled[w]; place < std::min(8 * w + 8, filled_bytes_); filled >>= 8)
                visit(place++, filled);
        for (auto stock = state.stock; place < filled_bytes_ + stock_bytes_; stock >>= 8) visit(place++, stock);
    }

    // False if the state is plainly a dead end. Both tests are always made, since a branch would cost more.
    template <class S>
    XOMINO_INLINE bool prune_and_normalize(S& state, int32_t at) const {
        const bool is_connected = !has_lone_cell(state, at);
        return is_connected & normalize_stock(state, at);
    }

    bool lay_out_stock(const std::vector<std::vector<int32_t>>& options_at, const std::vector<int32_t>& first_options,
                       int most_bits);
    void add_move(int32_t option, int32_t at, uint64_t bit, uint64_t* cell_users, uint64_t* stock_users);
    void fill_tables(const std::vector<std::vector<int32_t>>& options_at, Poller& poller);
    void join_cells(const SparseRows& neighbors);

    const Cover* cover_;
    bool is_impossible_ = false;
    int words_, stock_words_, filled_bytes_, stock_bytes_;
    int steps_[kSteps] = {1, 1, 1};
    std::vector<Cell> cells_;  // and one more, for the full board
    WideStock full_stock_ = 0;
    std::vector<WideStock> units_;     // for each other item, one of it in the stock; 0 if it limits nothing
    std::vector<WideStock> counters_;  // the stock's fields of several bits
    std::vector<std::pair<WideStock, WideStock>> ranges_;  // a field, and the most that may be left in it
    std::vector<uint64_t> tables_;     // for each value of one byte of the state, the options of a batch that it allows
    std::vector<uint64_t> spared_;     // for each batch and counter, the options that still fit when the counter is 0
    std::vector<uint64_t> moves_;      // State::kSize words for each move
    std::vector<uint32_t> tables_of_;  // for each batch and byte of the state, where its table starts
    std::vector<uint32_t> moves_of_;   // for each batch, the index of its first move
    std::vector<int32_t> options_;     // for each move, its option in the cover
};

}  // namespace xomino
