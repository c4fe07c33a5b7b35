// Linear algebra modulo any k up to 2^62, prime or not.
#pragma once

#include <functional>

#include "common/peeling.hpp"

namespace xomino {

// Dense, by rows.
struct Matrix {
    size_t height = 0, width = 0;
    std::vector<uint64_t> entries;
    uint64_t* operator[](size_t row) { return entries.data() + row * width; }
    const uint64_t* operator[](size_t row) const { return entries.data() + row * width; }
};

// Brings the rows to Howell form (Storjohann and Mulders): echelon form in which each pivot divides the
// modulus, and every combination that starts with zeros is one of the rows that do. Returns the pivot columns.
std::vector<int32_t> howell_form(Matrix& rows, uint64_t modulus, Poller& poller);

// Subtracts rows in Howell form from `vector` until its entry at each pivot is below that pivot.
void reduce(uint64_t* vector, const uint64_t* rows, size_t width, const std::vector<int32_t>& pivots, uint64_t modulus);

// A sparse system, peeled on its invertible coefficients.
class ModularPeeling {
public:
    ModularPeeling(SparseRows rows, std::vector<uint64_t> values, uint64_t modulus, Poller& poller);

    const Peeling& peeling() const { return peeling_; }
    const SparseRows& rows() const { return rows_; }

    // For `count` settings of the symbols side by side, writes every variable, and what each leftover
    // row then exceeds its side by. Null `sides` are all zero.
    void chase(const uint64_t* symbols, size_t count, const uint64_t* sides, uint64_t* variables, uint64_t* excess,
               Poller& poller) const;

private:
    SparseRows rows_;
    std::vector<uint64_t> values_, factors_;  // factors_: minus the inverse of each step's coefficient
    uint64_t modulus_;
    Peeling peeling_;
};

// The words start + Σ z_i·basis[i], with 0 <= z_i < modulus / basis[i][pivots[i]]. Each row is zero at the
// pivots before its own. A word costs the sum of its entries times the weights; or if `pays_once`, of the weights
// of its entries that are not 0.
struct Coset {
    Matrix basis;
    std::vector<int32_t> pivots;
    std::vector<uint64_t> start, weights;
    uint64_t modulus;
    bool pays_once;
    uint64_t most_paid() const { return pays_once ? 1 : modulus - 1; }  // times that an entry pays its weight
    uint64_t order(size_t row) const { return modulus / basis[row][pivots[row]]; }
};

using Cost = unsigned __int128;
// Takes a word that costs less than the limit, and returns the limit from now on.
using WordSink = std::function<Cost(const std::vector<uint64_t>& word)>;

// Visits the words below `limit` among those whose pivots alone cost at most `budget`. Returns how many it tried.
uint64_t walk_coset(const Coset& coset, Cost budget, Cost limit, const WordSink& sink, Poller& poller);

constexpr uint64_t kMostScannedStates = 16;
// Visits all words below `limit`, by a transform. Every word must cost less than 2^31 - 1.
void scan_coset(const Coset& coset, Cost limit, const WordSink& sink, Poller& poller);

}  // namespace xomino
