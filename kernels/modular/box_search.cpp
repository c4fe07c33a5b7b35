// The branch and bound of box_search.hpp.
#include "modular/box_search.hpp"

#include <algorithm>
#include <numeric>

namespace xomino {
namespace {

struct Range {
    int64_t low, high;
};

class BoxSearch {
public:
    BoxSearch(const BoxProblem& problem, int64_t ceiling, const PointSink& sink, Poller& poller)
        : problem_(problem),
          size_(problem.upper.size()),
          ceiling_(ceiling),
          sink_(sink),
          poller_(poller),
          point_(size_) {}

    unsigned __int128 run() {
        std::vector<Range> stack;
        for (int64_t upper : problem_.upper) stack.push_back({0, upper});
        for (size_t boxes = 1; boxes;) {
            stack.resize((boxes + 1) * size_);
            Range* const box = stack.data() + --boxes * size_;
            if (!tighten(box)) continue;
            // The widest side is kept for last, where it is settled without branching.
            size_t widest = 0, next = size_;
            const auto span = [&](size_t f) { return box[f].high - box[f].low; };
            for (size_t f = 0; f < size_; ++f)
                if (span(f) > span(widest)) widest = f;
            for (size_t f = 0; f < size_; ++f)
                if (f != widest && span(f) && (next == size_ || span(f) > span(next))) next = f;
            if (next == size_) {
                visit_line(box, widest);
                continue;
            }
            if (span(widest) > 64 && span(widest) > span(next)) next = widest;
            // Halves the box. The cheaper half goes on top of the stack.
            Range* const sooner = std::copy_n(box, size_, box + size_) - size_;
            const int64_t middle = box[next].low + span(next) / 2;
            (problem_.costs[next] >= 0 ? sooner : box)[next].high = middle;
            (problem_.costs[next] >= 0 ? box : sooner)[next].low = middle + 1;
            boxes += 2;
        }
        return count_;
    }

private:
    // Narrows the box to low <= row·z <= high.
    bool narrow(Range* box, const int64_t* row, int64_t low, int64_t high, bool& changed) const {
        int64_t least = 0, most = 0;
        for (size_t f = 0; f < size_; ++f) {
            const int64_t a = row[f] * box[f].low, b = row[f] * box[f].high;
            least += std::min(a, b), most += std::max(a, b);
        }
        if (least > high || most < low) return false;
        if (least >= low && most <= high) return true;
        for (size_t f = 0; f < size_; ++f) {
            const int64_t size = std::abs(row[f]), spread = size * (box[f].high - box[f].low);
            const int64_t up = row[f] > 0 ? high - least : most - low, down = row[f] > 0 ? most - low : high - least;
            const Range old = box[f];
            if (up < spread) box[f].high = old.low + up / size, changed = true;
            if (down < spread) box[f].low = old.high - down / size, changed = true;
            if (box[f].low > box[f].high) return false;
        }
        return true;
    }

    // Narrows the box by the ceiling and by every row. False if it is empty. A few rounds get most of the gain.
    bool tighten(Range* box) {
        bool changed = true;
        for (int round = 0; changed && round < 4; ++round) {
            changed = false;
            poller_.spend((problem_.rows.size() + 1) * (size_ + 1) * 8);
            if (!narrow(box, problem_.costs.data(), INT64_MIN / 2, ceiling_, changed)) return false;
            for (size_t j = 0; j < problem_.rows.size(); ++j)
                if (!narrow(box, problem_.rows[j].data(), problem_.sides[j] - problem_.divisors[j] * problem_.most[j],
                            problem_.sides[j], changed))
                    return false;
        }
        return true;
    }

    // All of the box is one line. Its solutions are evenly spaced, so each row only thins them out.
    void visit_line(Range* box, size_t free) {
        if (!tighten(box)) return;
        for (size_t f = 0; f < size_; ++f) point_[f] = box[f].low;
        const int64_t last = size_ ? box[free].high - box[free].low : 0;
        int64_t offset = 0, period = 1;
        for (size_t j = 0; j < problem_.rows.size(); ++j) {
            const int64_t divisor = problem_.divisors[j], slope = size_ ? problem_.rows[j][free] : 0;
            if (divisor == 1) continue;
            const int64_t rest = problem_.sides[j] -
                                 std::inner_product(point_.begin(), point_.end(), problem_.rows[j].begin(), int64_t{0});
            // The points so far are offset + i·period. This row's remainder repeats after `cycle` of them.
            const int64_t cycle = divisor / std::gcd(divisor, int64_t(__int128{slope} * period % divisor));
            for (int64_t tries = 1; (rest - slope * offset) % divisor; ++tries) {
                if (tries == cycle || (offset += period) > last) return;
                poller_.spend(32);
            }
            period = std::min<__int128>(__int128{period} * cycle, last + 1);
        }
        const int64_t points = (last - offset) / period + 1;
        count_ += points;
        for (int64_t i = 0; sink_ && i < points; ++i) {
            if (size_)
                point_[free] = box[free].low + offset + period * (problem_.costs[free] >= 0 ? i : points - 1 - i);
            if (std::inner_product(point_.begin(), point_.end(), problem_.costs.begin(), int64_t{0}) > ceiling_) return;
            ceiling_ = sink_(point_);
            poller_.spend(1 << 12);
        }
    }

    const BoxProblem& problem_;
    const size_t size_;
    int64_t ceiling_;
    const PointSink& sink_;
    Poller& poller_;
    std::vector<int64_t> point_;
    unsigned __int128 count_ = 0;
};

}  // namespace

unsigned __int128 search_box(const BoxProblem& problem, int64_t ceiling, const PointSink& sink, Poller& poller) {
    return BoxSearch(problem, ceiling, sink, poller).run();
}

}  // namespace xomino
