// Orders a sparse linear system so that most rows solve one variable each. On a grid this is light chasing.
#pragma once

#include <vector>

#include "common/stop.hpp"

namespace xomino {

// Row i holds columns[starts[i]] up to columns[starts[i + 1]], each column once.
struct SparseRows {
    std::vector<int64_t> starts{0};
    std::vector<int32_t> columns;
    int32_t width = 0;

    struct Span {
        const int32_t *first, *last;
        const int32_t* begin() const { return first; }
        const int32_t* end() const { return last; }
        int32_t size() const { return last - first; }
    };
    int32_t height() const { return starts.size() - 1; }
    Span operator[](int32_t row) const { return {columns.data() + starts[row], columns.data() + starts[row + 1]}; }
    SparseRows transposed() const;
};

// An order in which to solve for the variables. A *symbol* is a variable that is carried along as an unknown.
struct Peeling {
    struct Step {
        int32_t row, variable;
    };
    std::vector<int32_t> symbols;    // the variables that no row solves
    std::vector<Step> steps;         // each row's other variables are symbols or come from earlier steps
    std::vector<int32_t> leftovers;  // the rows that solve nothing, and so constrain the symbols
};

// `can_solve` says for each entry whether its row may solve for it; null allows all.
Peeling peel(const SparseRows& rows, const uint8_t* can_solve, Poller& poller);

}  // namespace xomino
