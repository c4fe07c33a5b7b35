// Solves a sparse system by peeling it, and eliminating the dense core that is left over the symbols.
#include "gf2/gf2_system.hpp"

#include <algorithm>

namespace xomino {

// Given the symbols' values, works out all others. A value may be many bits, chased side by side.
template <class Value>
XOMINO_INLINE void Gf2System::chase(Value* values, const uint8_t* b) const {
    for (const auto [row, variable] : peeling_.steps) {
        Value sum = values[variable];  // cancels against itself in the row
        if constexpr (std::is_same_v<Value, uint8_t>) sum ^= b[row];
        for (int32_t other : rows_[row]) sum ^= values[other];
        values[variable] = sum;
    }
}

// Chases 256 symbols at a time, so memory is 32 bytes a variable however many symbols there are.
void Gf2System::fill_core(Poller& poller) {
    using Bits = Vector<uint64_t, 32>;
    std::vector<Line> storage(width() / 2 + 1);
    Bits* const values = reinterpret_cast<Bits*>(storage.data());
    const std::vector<int32_t>& symbols = peeling_.symbols;
    for (size_t first = 0; first < symbols.size(); first += 256) {
        const size_t count = std::min<size_t>(256, symbols.size() - first);
        for (size_t i = 0; i < count; ++i) values[symbols[first + i]][i / 64] = uint64_t{1} << i % 64;
        dispatch([&](auto) XOMINO_KERNEL { chase(values, nullptr); });
        for (size_t i = 0; i < core_.rows(); ++i) {
            Bits sum = {};
            for (int32_t variable : rows_[peeling_.leftovers[i]]) sum ^= values[variable];
            for (size_t w = 0; w * 64 < count; ++w) core_.word(i, first / 64 + w) = sum[w];
        }
        for (size_t i = 0; i < count; ++i) values[symbols[first + i]] = Bits{};
        poller.spend(rows_.columns.size() * 4);
    }
}

Gf2System::Gf2System(SparseRows rows, size_t max_core_bytes, Poller& poller)
    : rows_(std::move(rows)), peeling_(peel(rows_, nullptr, poller)), symbol_words_((core_size() + 63) / 64) {
    const size_t leftovers = peeling_.leftovers.size(), words = symbol_words_ + (leftovers + 63) / 64;
    if (leftovers * words * 8 > max_core_bytes) throw std::bad_alloc();
    core_ = BitMatrix(leftovers, words);
    if (leftovers) fill_core(poller);
    for (size_t i = 0; i < leftovers; ++i) core_.flip(i, symbol_words_ * 64 + i);
    pivots_ = core_.eliminate(symbol_words_, poller);
    auto pivot = pivots_.begin();
    for (int32_t symbol = 0; symbol < core_size(); ++symbol) {
        if (pivot != pivots_.end() && *pivot == symbol) ++pivot;
        else free_symbols_.push_back(symbol);
    }
}

// The right-hand side of each row of the reduced core. Leaves the chase from all-zero symbols in `x`.
std::vector<uint8_t> Gf2System::reduced_sides(const uint8_t* b, uint8_t* x) const {
    std::fill_n(x, width(), 0);
    chase(x, b);
    const size_t leftovers = core_.rows();
    std::vector<uint8_t> sides(leftovers);
    std::vector<uint64_t> missed((leftovers + 63) / 64), sums(leftovers);
    for (size_t i = 0; i < leftovers; ++i) {
        uint64_t sum = b[peeling_.leftovers[i]];
        for (int32_t variable : rows_[peeling_.leftovers[i]]) sum ^= x[variable];
        missed[i / 64] |= sum << i % 64;
    }
    for (size_t w = 0; w < missed.size(); ++w)
        for (size_t i = 0; i < leftovers; ++i) sums[i] ^= core_.word(i, symbol_words_ + w) & missed[w];
    for (size_t i = 0; i < leftovers; ++i) sides[i] = __builtin_parityll(sums[i]);
    return sides;
}

bool Gf2System::solve(const uint8_t* b, uint8_t* x) const {
    const std::vector<uint8_t> sides = reduced_sides(b, x);
    if (std::find(sides.begin() + pivots_.size(), sides.end(), 1) != sides.end()) return false;
    for (size_t i = 0; i < pivots_.size(); ++i) x[peeling_.symbols[pivots_[i]]] = sides[i];
    chase(x, b);
    return true;
}

bool Gf2System::refute(const uint8_t* b, uint8_t* y) const {
    std::vector<uint8_t> residue(width());
    const std::vector<uint8_t> sides = reduced_sides(b, residue.data());
    const size_t failed = std::find(sides.begin() + pivots_.size(), sides.end(), 1) - sides.begin();
    if (failed == sides.size()) return false;

    // Add up the leftovers that make the failed row, then cancel their variables in reverse order.
    std::fill(residue.begin(), residue.end(), 0);
    std::fill_n(y, height(), 0);
    const auto add = [&](int32_t row) {
        y[row] = 1;
        for (int32_t variable : rows_[row]) residue[variable] ^= 1;
    };
    for (size_t i = 0; i < core_.rows(); ++i)
        if (core_.bit(failed, symbol_words_ * 64 + i)) add(peeling_.leftovers[i]);
    for (auto step = peeling_.steps.rbegin(); step != peeling_.steps.rend(); ++step)
        if (residue[step->variable]) add(step->row);
    return true;
}

void Gf2System::null_word(int32_t index, uint64_t* columns) const {
    std::fill_n(columns, width(), 0);
    for (int32_t bit = 0; bit < 64 && index * 64 + bit < nullity(); ++bit) {
        const int32_t symbol = free_symbols_[index * 64 + bit];
        columns[peeling_.symbols[symbol]] |= uint64_t{1} << bit;
        for (size_t i = 0; i < pivots_.size(); ++i)
            columns[peeling_.symbols[pivots_[i]]] |= uint64_t{core_.bit(i, symbol)} << bit;
    }
    chase(columns, nullptr);
}

}  // namespace xomino
