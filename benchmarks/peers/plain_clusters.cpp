// The baseline for a code's distance: the search by connected clusters of Dumer, Kovalev and Pryadko, with no symmetry,
// and no bound but the number of unsatisfied checks.
#include <algorithm>
#include <bitset>
#include <chrono>
#include <cstdint>
#include <vector>

namespace {

using Clock = std::chrono::steady_clock;
using Checks = std::bitset<512>;
using Logicals = std::bitset<256>;

struct Search {
    std::vector<std::vector<int>> columns_of_check;
    std::vector<Checks> checks_of_column;
    std::vector<Logicals> logicals_of_column;
    std::vector<char> is_banned;
    std::vector<int> bans;
    size_t most_checks = 0;
    Clock::time_point deadline;
    uint64_t nodes = 0;
    bool is_late = false;

    // Whether adding one of the candidates, and then at most `left` more columns, can make a logical operator.
    bool branch(const std::vector<int>& candidates, const Checks& syndrome, const Logicals& flipped, size_t left) {
        const size_t earlier_bans = bans.size();
        bool is_found = false;
        for (int column : candidates) {
            if (is_banned[column] || is_found || is_late) continue;
            is_banned[column] = 1;
            bans.push_back(column);
            if (++nodes % (1 << 20) == 0) is_late = Clock::now() > deadline;
            const Checks next = syndrome ^ checks_of_column[column];
            const size_t unsatisfied = next.count();
            if (unsatisfied > left * most_checks) continue;
            const Logicals now = flipped ^ logicals_of_column[column];
            is_found = unsatisfied ? branch(columns_of_check[next._Find_first()], next, now, left - 1) : now.any();
        }
        for (; bans.size() > earlier_bans; bans.pop_back()) is_banned[bans.back()] = 0;
        return is_found;
    }
};

}  // namespace

// Whether a logical operator of at most this weight exists: 1 or 0, or -1 if the time ran out.
extern "C" int has_operator(const uint8_t* checks, int height, const uint8_t* logicals, int logical_count, int length,
                            int weight, double seconds) {
    Search search;
    search.columns_of_check.resize(height);
    search.checks_of_column.resize(length);
    search.logicals_of_column.resize(length);
    search.is_banned.resize(length);
    search.deadline = Clock::now() + std::chrono::milliseconds(int64_t(1000 * seconds));
    std::vector<int> all;
    for (int column = 0; column < length; ++column) {
        all.push_back(column);
        for (int check = 0; check < height; ++check)
            if (checks[check * length + column]) {
                search.columns_of_check[check].push_back(column);
                search.checks_of_column[column].set(check);
            }
        for (int logical = 0; logical < logical_count; ++logical)
            search.logicals_of_column[column].set(logical, logicals[logical * length + column]);
        search.most_checks = std::max(search.most_checks, search.checks_of_column[column].count());
    }
    const bool is_found = search.branch(all, {}, {}, weight - 1);
    return search.is_late ? -1 : is_found;
}
