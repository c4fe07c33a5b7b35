// The greedy ordering of peeling.hpp.
#include "common/peeling.hpp"

#include <deque>

namespace xomino {

SparseRows SparseRows::transposed() const {
    SparseRows result{std::vector<int64_t>(width + 2), std::vector<int32_t>(columns.size()), height()};
    for (int32_t column : columns) ++result.starts[column + 2];
    for (int32_t i = 0; i < width; ++i) result.starts[i + 2] += result.starts[i + 1];
    for (int32_t row = 0; row < height(); ++row)
        for (int32_t column : (*this)[row]) result.columns[result.starts[column + 1]++] = row;
    result.starts.pop_back();
    return result;
}

Peeling peel(const SparseRows& rows, const uint8_t* can_solve, Poller& poller) {
    const SparseRows rows_of = rows.transposed();
    Peeling peeling;
    peeling.steps.reserve(std::min(rows.height(), rows.width));
    std::vector<int32_t> unknowns(rows.height());
    std::vector<uint8_t> known(rows.width), solves(rows.height());
    std::deque<int32_t> singles;  // rows that had one unknown left when queued
    std::vector<int32_t> pairs;   // and those that had two

    const auto enqueue = [&](int32_t row) {
        if (unknowns[row] == 1) singles.push_back(row);
        if (unknowns[row] == 2) pairs.push_back(row);
    };
    const auto mark_known = [&](int32_t variable) {
        known[variable] = true;
        for (int32_t row : rows_of[variable]) --unknowns[row], enqueue(row);
        poller.spend(rows_of[variable].size() * 16);
    };
    for (int32_t row = 0; row < rows.height(); ++row) unknowns[row] = rows[row].size(), enqueue(row);

    for (int32_t next_row = 0;;) {
        for (; !singles.empty(); singles.pop_front()) {
            const int32_t row = singles.front();
            if (unknowns[row] != 1) continue;
            int64_t entry = rows.starts[row];
            while (known[rows.columns[entry]]) ++entry;
            if (can_solve && !can_solve[entry]) continue;
            solves[row] = true;
            peeling.steps.push_back({row, rows.columns[entry]});
            mark_known(rows.columns[entry]);
        }
        // Stuck: in a row that is nearly solved, the unknown that most rows wait for becomes a symbol.
        while (!pairs.empty() && unknowns[pairs.back()] != 2) pairs.pop_back();
        while (next_row < rows.height() && unknowns[next_row] == 0) ++next_row;
        if (next_row == rows.height()) break;
        int32_t symbol = -1;
        for (int32_t variable : rows[pairs.empty() ? next_row : pairs.back()])
            if (!known[variable] && (symbol < 0 || rows_of[variable].size() > rows_of[symbol].size()))
                symbol = variable;
        peeling.symbols.push_back(symbol);
        mark_known(symbol);
    }

    for (int32_t variable = 0; variable < rows.width; ++variable)
        if (!known[variable]) peeling.symbols.push_back(variable);
    for (int32_t row = 0; row < rows.height(); ++row)
        if (!solves[row]) peeling.leftovers.push_back(row);
    return peeling;
}

}  // namespace xomino
