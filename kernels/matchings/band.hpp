// Gaussian elimination of a banded matrix modulo a prime, and the entries of its inverse within the band.
//
// Columns are eliminated in order. A row is *live* from its first column until it serves as a pivot. Only live rows
// are held, so the work for a column is the square of the band's width.
#pragma once

#include <vector>

#include "common/peeling.hpp"
#include "common/stop.hpp"
#include "matchings/prime_field.hpp"

namespace xomino {

using Residues = std::vector<uint64_t>;

// A square matrix whose entries are 1 or -1. Entries in the same place add up.
struct SignedBand {
    // No row may be empty, and the rows must be in the order of their first columns.
    SignedBand(SparseRows rows, std::vector<uint8_t> is_negative);

    size_t size() const { return rows.width; }

    SparseRows rows;
    std::vector<uint8_t> is_negative;  // for each entry
    std::vector<size_t> entered;       // entered[c] rows have their first column before c
    std::vector<size_t> reach;         // the rows that start at column c or earlier all end before reach[c]
};

// What the elimination of one column did.
struct BandPivot {
    size_t place;      // among the live rows
    uint64_t inverse;  // of the pivot
    Residues row;      // the rest of the pivot's row, divided by the pivot
    Residues column;   // the entry of each other live row, divided by the pivot
};

class BandElimination {
public:
    BandElimination(const SignedBand& band, PrimeField field)
        : band_(&band), field_(field), determinant_(field.one()) {}

    // Eliminates the next column. Returns false if it has no pivot, so that the determinant is 0.
    bool advance(BandPivot& pivot, Poller& poller);
    size_t column() const { return column_; }
    uint64_t determinant() const { return field_.to_plain(determinant_); }  // once all columns are eliminated

private:
    void admit_rows();

    const SignedBand* band_;
    PrimeField field_;
    uint64_t determinant_;
    size_t column_ = 0;
    std::vector<Residues> live_;  // each from the current column on
};

uint64_t determinant(const SignedBand& band, uint64_t prime, Poller& poller);

// A whole elimination, kept as its state at every `stride`-th column. The prime must not divide the determinant.
struct BandFactorization {
    BandFactorization(const SignedBand& band, uint64_t prime, size_t stride, Poller& poller);

    const SignedBand& band;
    PrimeField field;
    size_t stride;
    std::vector<BandElimination> checkpoints;
};

// The part of the inverse that belongs to the live rows and their columns, as it moves from the last column to the
// first by the recurrences of Takahashi, Fagan and Chen. It presents the rows one by one, the last first.
class InverseWindow {
public:
    explicit InverseWindow(const BandFactorization& factors) : factors_(factors), column_(factors.band.size()) {}

    // Moves to the previous row. The first call moves to the last row.
    void previous_row(Poller& poller);
    // An entry of the current row, times its cofactor, over the determinant. It is in Montgomery's form.
    uint64_t share(size_t entry) const;
    // Goes on as if the matrix had neither the current row nor this entry's column. The share must not be 0.
    void remove(size_t entry, Poller& poller);

private:
    void previous_column(Poller& poller);

    const BandFactorization& factors_;
    size_t column_;
    size_t rows_seen_ = 0;
    std::vector<BandPivot> pivots_;  // from the last checkpoint up to the current column
    std::vector<Residues> live_;     // the transposed inverse: for each live row, from the current column on
};

}  // namespace xomino
