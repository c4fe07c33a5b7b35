// A stage, and its matrix. transfer_count.cpp describes the method.
#pragma once

#include "common/numbering.hpp"
#include "cover/first_cell.hpp"

namespace xomino::transfer {

constexpr int kLongestStage = 32;

inline int bit_length(uint64_t value) { return value ? 64 - __builtin_clzll(value) : 0; }

// The cells from `from` up to `to`. A state before it is a window from `from` on, and one after it from `to` on.
template <class S>
struct Stage {
    int32_t from = 0;
    int32_t to = 0;
    S touched{};  // the window's bits that are local; and the whole stock

    // The longest stage that touches at most so many bits, or else that of one cell.
    static Stage at(const FirstCell& first_cell, int32_t from, int most_bits) {
        Stage stage{from, from, {{}, ~typename S::Stock{0}}};
        while (stage.to < std::min(first_cell.cells(), from + kLongestStage)) {
            S reached{{1}, 0};
            for (uint32_t move = first_cell.first_move(stage.to); move < first_cell.first_move(stage.to + 1); ++move)
                for (int w = 0; w < S::kWords; ++w) reached.filled[w] |= first_cell.move<S>(move)[w];
            reached.shift_back(stage.to - from);
            S both = stage.touched;
            int bits = 0;
            for (int w = 0; w < S::kWords; ++w) bits += __builtin_popcountll(both.filled[w] |= reached.filled[w]);
            if (bits > most_bits && stage.to > from) break;
            stage.touched = both;
            ++stage.to;
        }
        return stage;
    }
};

// Tells from the local part of a state after a stage whether some empty cell can no longer be covered.
class DeadCells {
public:
    DeadCells() = default;

    template <class S>
    DeadCells(const FirstCell& first_cell, const Stage<S>& stage) {
        S touched = stage.touched;
        touched.shift_on(stage.to - stage.from);
        known_ = touched.filled[0];
        for (int offset = 0; offset < std::min(bit_length(known_), first_cell.cells() - stage.to); ++offset) {
            const int32_t at = stage.to + offset;
            for (uint32_t move = first_cell.first_move(at); move < first_cell.first_move(at + 1); ++move) {
                const uint64_t cells = first_cell.move<S>(move)[0] << offset & known_;
                for (uint64_t rest = cells; rest; rest &= rest - 1) options_[__builtin_ctzll(rest)].push_back(cells);
            }
        }
        for (auto& options : options_)  // the likeliest to fit come first
            std::sort(options.begin(), options.end(),
                      [](uint64_t a, uint64_t b) { return __builtin_popcountll(a) < __builtin_popcountll(b); });
    }

    bool has_one(uint64_t filled) const {
        for (uint64_t empty = known_ & ~filled; empty;) {
            const auto& options = options_[__builtin_ctzll(empty)];
            const auto fit = std::find_if(options.begin(), options.end(), [&](uint64_t o) { return !(o & filled); });
            if (fit == options.end()) return true;
            empty &= ~*fit;
        }
        return false;
    }

private:
    uint64_t known_ = 0;
    std::vector<uint64_t> options_[64];  // for each known cell: the known cells of each option that covers it
};

// A row for each local part before a stage. It has an entry for each way to cover the stage's empty cells.
template <class S, class Key>
class StageMatrix {
public:
    struct Entry {
        uint32_t result;  // the number of the local part after the stage
        uint32_t exponent;
    };

    StageMatrix(const FirstCell& first_cell, const std::vector<uint32_t>& exponents, const Stage<S>& stage,
                const std::vector<Key>& locals, bool drops_dead_cells, Poller& poller)
        : first_cell_(first_cell), exponents_(exponents), end_(stage.to), poller_(poller) {
        if (drops_dead_cells) dead_cells_ = DeadCells(first_cell, stage);
        for (const Key& local : locals) {
            add_entries(local.unpacked(), stage.from, 0);
            if (entries_.size() > INT32_MAX) throw std::bad_alloc();
            starts_.push_back(entries_.size());
        }
    }

    const Entry* row(uint32_t local) const { return entries_.data() + starts_[local]; }
    size_t entries() const { return entries_.size(); }
    const std::vector<Key>& results() const { return results_.keys(); }
    uint32_t highest_exponent() const { return highest_exponent_; }

    // A count after the stage is a sum of at most so many counts before it.
    uint64_t longest_sum() const { return terms_.empty() ? 0 : *std::max_element(terms_.begin(), terms_.end()); }

private:
    void add_entries(S state, int32_t at, uint32_t exponent) {
        for (; at < end_ && state.filled[0] & 1; ++at) state.shift_on(1);
        if (!first_cell_.normalize_stock(state, at)) return;
        if (at == end_) return add_entry(state, exponent);
        poller_.spend(64);
        const FirstCell::Cell& cell = first_cell_.cell(at);
        for (uint32_t batch = cell.first_batch; batch < cell.end_batch; ++batch)
            for (uint64_t fits = first_cell_.fitting(state, batch); fits; fits &= fits - 1) {
                const int bit = __builtin_ctzll(fits);
                S next = state;
                first_cell_.lay(next, batch, bit);
                add_entries(next, at, exponents_.empty() ? 0 : exponent + exponents_[first_cell_.option(batch, bit)]);
            }
    }

    void add_entry(const S& state, uint32_t exponent) {
        const uint32_t result = results_.number_of(Key::of(state));
        if (result == terms_.size()) terms_.push_back(0);
        else if (!terms_[result]) return;  // it was found dead before
        if (!terms_[result] && dead_cells_.has_one(state.filled[0])) return;
        ++terms_[result];
        entries_.push_back({result, exponent});
        highest_exponent_ = std::max(highest_exponent_, exponent);
    }

    const FirstCell& first_cell_;
    const std::vector<uint32_t>& exponents_;
    const int32_t end_;
    Poller& poller_;
    DeadCells dead_cells_;
    Numbering<Key> results_;
    std::vector<uint32_t> terms_;  // for each result, how many entries have it
    std::vector<uint32_t> starts_{0};
    std::vector<Entry> entries_;
    uint32_t highest_exponent_ = 0;
};

}  // namespace xomino::transfer
