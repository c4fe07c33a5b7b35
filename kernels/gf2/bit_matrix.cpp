// Gauss-Jordan elimination by the Method of Four Russians (as in Albrecht, Bard and Hart's M4RI):
// 64 pivots at a time, applied to every row through eight tables of 256 sums each, or by GFNI.
#include "gf2/bit_matrix.hpp"

#include <utility>

#include "gf2/gfni.hpp"

namespace xomino {
namespace {

// The pivots found in one word of the rows.
struct Panel {
    uint64_t pivots = 0;   // the bits that hold a pivot
    uint64_t reduced[64];  // by pivot bit: that word of the reduced pivot row
    uint64_t recipe[64];   // by pivot bit: which of the chosen rows add up to it
    size_t chosen[64];
    int size = 0;

    // Chooses the row if its word is independent of those chosen so far.
    void offer(size_t row, uint64_t word) {
        uint64_t sources = uint64_t{1} << size;
        for (uint64_t rest = word & pivots; rest; rest &= rest - 1) {
            word ^= reduced[__builtin_ctzll(rest)];
            sources ^= recipe[__builtin_ctzll(rest)];
        }
        if (!word) return;
        const int pivot = __builtin_ctzll(word);
        for (uint64_t rest = pivots; rest; rest &= rest - 1) {
            const int other = __builtin_ctzll(rest);
            if (reduced[other] >> pivot & 1) reduced[other] ^= word, recipe[other] ^= sources;
        }
        reduced[pivot] = word, recipe[pivot] = sources;
        pivots |= uint64_t{1} << pivot;
        chosen[size++] = row;
    }
};

// Adds to each row the pivot rows that its key picks.
template <int Bytes, int kParts = 64 / Bytes>
XOMINO_INLINE void add_picked_by_tables(Vector<uint64_t, Bytes>* rows, const std::vector<uint64_t>& keys,
                                        const Panel& panel, const Vector<uint64_t, Bytes> (*pivot_rows)[kParts],
                                        Vector<uint64_t, Bytes>* tables) {
    using V = Vector<uint64_t, Bytes>;
    for (int byte = 0; byte < 8; ++byte) {
        V* const table = tables + byte * 256 * kParts;
        for (int p = 0; p < kParts; ++p) table[p] = V{};
        for (int bit = 0; bit < 8 && panel.pivots >> (8 * byte) >> bit; ++bit)
            for (int low = 0; low < 1 << bit; ++low)
                for (int p = 0; p < kParts; ++p)
                    table[((1 << bit) + low) * kParts + p] = table[low * kParts + p] ^ pivot_rows[8 * byte + bit][p];
    }

    const size_t height = keys.size();
    const uint64_t* const key_of = keys.data();
    for (size_t row = 0; row < height; ++row) {
        const uint64_t key = key_of[row];
        if (!key) continue;
        V sum[kParts];
        for (int p = 0; p < kParts; ++p) sum[p] = rows[row * kParts + p];
        for (int byte = 0; byte < 8; ++byte)
            for (int p = 0; p < kParts; ++p) sum[p] ^= tables[(byte * 256 + (key >> 8 * byte & 255)) * kParts + p];
        for (int p = 0; p < kParts; ++p) rows[row * kParts + p] = sum[p];
    }
}

// Clears the panel's pivot columns in one strip. The chosen rows stand from row `first` on.
template <int Bytes>
XOMINO_INLINE void clear_strip(Line* strip, const std::vector<uint64_t>& keys, const Panel& panel, size_t first,
                               Line* scratch) {
    using V = Vector<uint64_t, Bytes>;
    constexpr int kParts = 64 / Bytes;
    V* const rows = reinterpret_cast<V*>(strip);

    alignas(64) V pivot_rows[64][kParts] = {};
    V seen = {};
    for (uint64_t rest = panel.pivots; rest; rest &= rest - 1) {
        const int bit = __builtin_ctzll(rest);
        for (uint64_t sources = panel.recipe[bit]; sources; sources &= sources - 1)
            for (int p = 0; p < kParts; ++p)
                pivot_rows[bit][p] ^= rows[(first + __builtin_ctzll(sources)) * kParts + p];
        for (int p = 0; p < kParts; ++p) seen |= pivot_rows[bit][p];
    }
    if (!any_bit(seen)) return;

    if (!add_picked_by_gfni(strip, keys.data(), keys.size(), reinterpret_cast<const Line*>(pivot_rows)))
        add_picked_by_tables<Bytes>(rows, keys, panel, pivot_rows, reinterpret_cast<V*>(scratch));
    size_t row = first;
    for (uint64_t rest = panel.pivots; rest; rest &= rest - 1, ++row)
        for (int p = 0; p < kParts; ++p) rows[row * kParts + p] = pivot_rows[__builtin_ctzll(rest)][p];
}

}  // namespace

std::vector<int32_t> BitMatrix::eliminate(size_t words, Poller& poller) {
    std::vector<int32_t> pivots;
    std::vector<uint64_t> keys(rows_);
    const std::unique_ptr<Line[]> scratch(new Line[8 * 256]);
    for (size_t index = 0; index < words && pivots.size() < rows_; ++index) {
        const size_t rank = pivots.size();
        Panel panel;
        for (size_t row = rank; row < rows_ && panel.size < 64; ++row) panel.offer(row, word(row, index));
        poller.spend(rows_ * 8);
        if (!panel.size) continue;

        for (size_t s = index / 8; s < strips_; ++s)
            for (int i = 0; i < panel.size; ++i) std::swap(strip(s)[rank + i], strip(s)[panel.chosen[i]]);
        for (size_t row = 0; row < rows_; ++row) keys[row] = word(row, index) & panel.pivots;
        for (size_t s = index / 8; s < strips_; ++s) {
            dispatch([&](auto width)
                         XOMINO_KERNEL { clear_strip<width()>(strip(s), keys, panel, rank, scratch.get()); });
            poller.spend(rows_ * 16);
        }
        for (uint64_t rest = panel.pivots; rest; rest &= rest - 1) pivots.push_back(index * 64 + __builtin_ctzll(rest));
    }
    return pivots;
}

}  // namespace xomino
