// A sparse matrix A over GF(2), factored once to solve A·x = b for any number of b.
#pragma once

#include "common/peeling.hpp"
#include "gf2/bit_matrix.hpp"

namespace xomino {

class Gf2System {
public:
    // Throws std::bad_alloc rather than give the dense core more than `max_core_bytes`.
    Gf2System(SparseRows rows, size_t max_core_bytes, Poller& poller);

    int32_t height() const { return rows_.height(); }
    int32_t width() const { return rows_.width; }
    int32_t core_size() const { return peeling_.symbols.size(); }
    int32_t nullity() const { return free_symbols_.size(); }

    // Writes one solution to `x`, a byte for each variable, or returns false if there is none.
    bool solve(const uint8_t* b, uint8_t* x) const;
    // Writes y with y·A = 0 and y·b = 1, a byte for each row, or returns false if A·x = b is solvable.
    bool refute(const uint8_t* b, uint8_t* y) const;
    // Writes a word for each variable: its bits in vectors 64·index to 64·index + 63 of the null basis.
    void null_word(int32_t index, uint64_t* columns) const;

private:
    template <class Value>
    void chase(Value* values, const uint8_t* b) const;
    void fill_core(Poller& poller);
    std::vector<uint8_t> reduced_sides(const uint8_t* b, uint8_t* x) const;

    SparseRows rows_;
    Peeling peeling_;
    size_t symbol_words_ = 0;
    BitMatrix core_;  // the leftover rows over the symbols, reduced; then which leftovers each is the sum of
    std::vector<int32_t> pivots_, free_symbols_;
};

}  // namespace xomino
