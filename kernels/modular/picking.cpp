// Settles the rows in turn. A column is picked, or passed over for good, at its first row, so a row must be right
// before the search leaves it. And each time that a row wraps round, k of all that the columns add is lost: the
// search turns back as soon as the picks that are left cannot add as much as the rows still need.
#include "modular/picking.hpp"

#include <algorithm>
#include <utility>

namespace xomino {
namespace {

struct Enough {};

class Picker {
public:
    Picker(const Picking& picking, const PickSink& sink, const std::function<void(uint64_t)>& progress, Poller& poller)
        : picking_(picking),
          sink_(sink),
          progress_(progress),
          poller_(poller),
          rows_(picking.sides.size()),
          needs_(picking.sides),
          left_(picking.most),
          reaches_(left_.size()),
          runs_at_(rows_ + 1) {
        needs_.push_back(0);  // one more row, which needs nothing, has the columns that change no other
        for (int32_t column = 0; column < picking.columns.height(); ++column) add_to_runs(column);
        mark_last_runs();
    }

    uint64_t run() {
        int64_t slack = 0;
        for (size_t group = 0; group < left_.size(); ++group) slack += reaches_[group] * left_[group];
        for (int32_t need : needs_) slack -= need;
        try {
            if (slack >= 0) settle(0, 0, 0, slack);
        } catch (const Enough&) {
        }
        return solutions_;
    }

private:
    static constexpr uint64_t kNodesAReport = 1 << 24;

    // Columns side by side, of one group and with one first row.
    struct Run {
        int32_t group, first, end;
        bool is_last = false;  // of its group
    };

    void add_to_runs(int32_t column) {
        const auto& columns = picking_.columns;
        const int32_t group = picking_.groups[column];
        int64_t sum = 0;
        for (int64_t entry = columns.starts[column]; entry < columns.starts[column + 1]; ++entry)
            sum += picking_.amounts[entry];
        reaches_[group] = std::max(reaches_[group], sum);
        auto& runs = runs_at_[columns[column].size() ? *columns[column].begin() : rows_];
        if (runs.empty() || runs.back().group != group) runs.push_back({group, column, column});
        ++runs.back().end;
    }

    void mark_last_runs() {
        std::vector<uint8_t> is_seen(left_.size());
        for (auto runs = runs_at_.rbegin(); runs != runs_at_.rend(); ++runs)
            for (auto run = runs->rbegin(); run != runs->rend(); ++run)
                run->is_last = !std::exchange(is_seen[run->group], true);
    }

    // Picks from this run of the row on, and not before column `from`. `slack` is the most that the picks that are
    // left can add, less what the rows need.
    void settle(int32_t row, size_t next_run, int32_t from, int64_t slack) {
        for (; row <= rows_; ++row, next_run = 0) {
            for (; next_run < runs_at_[row].size(); ++next_run) {
                const Run& run = runs_at_[row][next_run];
                if (!left_[run.group]) continue;
                for (int32_t column = std::max(from, run.first); column < run.end; ++column)
                    pick(row, next_run, column, slack);
                if (!run.is_last) continue;
                slack -= reaches_[run.group] * left_[run.group];
                if (slack < 0 || picking_.most[run.group] - left_[run.group] < picking_.least[run.group]) return;
            }
            if (needs_[row]) return;
        }
        ++solutions_;
        if (sink_ && !sink_(picked_)) throw Enough();
    }

    void pick(int32_t row, size_t run, int32_t column, int64_t slack) {
        const int32_t group = picking_.groups[column], k = picking_.modulus;
        const int64_t first = picking_.columns.starts[column], end = picking_.columns.starts[column + 1];
        const int32_t *const rows = picking_.columns.columns.data(), *const amounts = picking_.amounts.data();
        int32_t* const needs = needs_.data();
        poller_.spend(4 * (end - first) + 8);
        if (++nodes_ % kNodesAReport == 0) progress_(solutions_);

        slack -= reaches_[group];
        for (int64_t i = first; i < end; ++i) slack += amounts[i] - (needs[rows[i]] < amounts[i] ? k : 0);
        if (slack < 0) return;
        for (int64_t i = first; i < end; ++i) needs[rows[i]] += (needs[rows[i]] < amounts[i] ? k : 0) - amounts[i];
        --left_[group], picked_.push_back(column);
        settle(row, run, column, slack);
        ++left_[group], picked_.pop_back();
        for (int64_t i = first; i < end; ++i) needs[rows[i]] += amounts[i] - (needs[rows[i]] + amounts[i] >= k ? k : 0);
    }

    const Picking& picking_;
    const PickSink& sink_;
    const std::function<void(uint64_t)>& progress_;
    Poller& poller_;
    const int32_t rows_;
    std::vector<int32_t> needs_, left_, picked_;
    std::vector<int64_t> reaches_;  // for each group, the most that one of its columns adds to all rows
    std::vector<std::vector<Run>> runs_at_;
    uint64_t solutions_ = 0, nodes_ = 0;
};

}  // namespace

uint64_t search_picks(const Picking& picking, const PickSink& sink, const std::function<void(uint64_t)>& progress,
                      Poller& poller) {
    return Picker(picking, sink, progress, poller).run();
}

}  // namespace xomino
