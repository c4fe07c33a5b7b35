// A dense matrix over GF(2) and its Gaussian elimination.
#pragma once

#include "common/simd.hpp"
#include "common/stop.hpp"

namespace xomino {

// Stored in strips of 512 columns, so that a pass over all rows of a strip reads memory in order.
class BitMatrix {
public:
    BitMatrix() = default;
    BitMatrix(size_t rows, size_t words) : rows_(rows), strips_((words + 7) / 8), lines_(rows * strips_) {}

    size_t rows() const { return rows_; }
    uint64_t& word(size_t row, size_t index) { return strip(index / 8)[row].word[index % 8]; }
    uint64_t word(size_t row, size_t index) const { return lines_[index / 8 * rows_ + row].word[index % 8]; }
    bool bit(size_t row, size_t column) const { return word(row, column / 64) >> column % 64 & 1; }
    void flip(size_t row, size_t column) { word(row, column / 64) ^= uint64_t{1} << column % 64; }

    // Brings the matrix to reduced row echelon form, taking pivots from the first `words` words of a
    // row only. Returns the pivot column of each leading row.
    std::vector<int32_t> eliminate(size_t words, Poller& poller);

private:
    Line* strip(size_t index) { return lines_.data() + index * rows_; }

    size_t rows_ = 0, strips_ = 0;
    std::vector<Line> lines_;
};

}  // namespace xomino
