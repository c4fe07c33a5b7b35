// One descent of the beam of beam.hpp, a piece at a time.
#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "cover/beam.hpp"

namespace xomino {

class BeamRun {
public:
    BeamRun(const Beam& beam, const BeamSettings& settings, Poller& poller)
        : beam_(beam),
          cover_(beam.cover_),
          settings_(settings),
          weights_(settings.weights.begin(), settings.weights.end()),
          smoothness_(settings.smoothness),
          poller_(poller),
          random_(mixed(settings.seed)),
          words_(cover_.options.width / 64 + 1),
          visits_(beam.cells()),
          gains_(beam.longest_ + 1) {
        for (int32_t item = 0; item < cover_.options.width; ++item)
            counter_of_.push_back(cover_.upper[item] > 1 ? counters_++ : -1);
    }

    BeamResult run() {
        start();
        for (;; std::swap(states_, children_)) {
            width_ = width_at(states_.summaries[0].cells_left);
            for (size_t parent = 0; parent < states_.size(); ++parent)
                if (states_.summaries[parent].at < beam_.cells()) expand(parent);
                else if (meets_lower_bounds(parent)) return solution(parent);
            choose_children();
            if (!children_.size()) return failure();
        }
    }

private:
    static constexpr size_t kCandidatesAPlace = 4;  // many of the best turn out to be dead ends, or equal
    static constexpr size_t kLargestRegion = 20;    // a larger one is not followed further
    static constexpr float kNoise = 0.3;

    struct Summary {
        float score;
        int32_t at, cells_left;  // `at` is the first empty cell
        uint64_t hash;
        int32_t imbalance;  // of the empty cells
        float variance;     // the sum over the pieces left
    };
    struct States {
        std::vector<Summary> summaries;
        std::vector<uint64_t> closed;  // a bit for each item that can take no more
        std::vector<int32_t> counts;   // for each item that can take several
        size_t size() const { return summaries.size(); }
    };
    struct Link {
        int32_t parent, option;
    };
    struct Candidate {
        float rank, score;  // the rank is the score, less the odds against its imbalance, with some noise
        Link link;
        int32_t imbalance;
        float variance;
        bool operator<(const Candidate& other) const { return rank > other.rank; }
    };

    static bool has(const uint64_t* bits, int32_t item) { return bits[item / 64] >> item % 64 & 1; }
    static void add(uint64_t* bits, int32_t item) { bits[item / 64] |= uint64_t{1} << item % 64; }

    void start() {
        states_ = {{{0, 0, beam_.cells(), 0, 0, 0}}, std::vector<uint64_t>(words_), std::vector<int32_t>(counters_)};
        for (int32_t item = 0; item < cover_.options.width; ++item) {
            if (!cover_.upper[item]) add(states_.closed.data(), item);
            if (item < beam_.cells()) states_.summaries[0].imbalance += beam_.colors_[item];
            else states_.summaries[0].variance += float(cover_.upper[item]) * beam_.variances_[item - beam_.cells()];
        }
    }

    size_t width_at(int32_t cells_left) const {
        const double into_ending = std::max(0.0, 1 - cells_left / (settings_.ending * beam_.cells()));
        return settings_.width *
               std::pow(double(settings_.last_width) / settings_.width, std::min(1.0, 2 * into_ending));
    }

    int64_t uses(const States& states, size_t index, int32_t item) const {
        if (counter_of_[item] >= 0) return states.counts[index * counters_ + counter_of_[item]];
        return cover_.upper[item] && has(&states.closed[index * words_], item);
    }

    bool meets_lower_bounds(size_t index) const {
        for (int32_t item = beam_.cells(); item < cover_.options.width; ++item)
            if (uses(states_, index, item) < cover_.lower[item]) return false;
        return true;
    }

    // Offers each option that fits at the state's first empty cell.
    void expand(size_t parent) {
        const uint64_t* const closed = &states_.closed[parent * words_];
        const Summary& summary = states_.summaries[parent];
        const int32_t cells = beam_.cells();
        int64_t steps = 0;
        gains_[0] = summary.score;
        for (int32_t index = beam_.roots_[summary.at]; index < beam_.roots_[summary.at + 1]; ++steps) {
            const Beam::Node& node = beam_.nodes_[index++];
            if (has(closed, node.item)) {
                index = node.skip;
                continue;
            }
            float gain = node.item < cells ? 0 : weights_[node.item - cells];
            if (node.item < cells) {
                int empty = 0;
                for (int32_t other : beam_.neighbors_[node.item]) empty += !has(closed, other);
                gain = -2 * smoothness_ * empty;
            }
            gains_[node.depth + 1] = gain += gains_[node.depth];
            if (node.option >= 0) offer(gain + smoothness_ * node.sides, parent, node);
        }
        spend(steps);
    }

    // The pieces left must make up the imbalance of the empty cells. Each leans either way, so their sum is about
    // normal.
    void offer(float score, int32_t parent, const Beam::Node& node) {
        if (score + kNoise <= threshold_) return;
        const int32_t imbalance = states_.summaries[parent].imbalance - node.imbalance;
        const float variance = std::max(0.f, states_.summaries[parent].variance - node.imbalance * node.imbalance);
        const float odds = float(imbalance) * imbalance / (2 * variance + 0.1f);
        random_ = mixed(random_);
        candidates_.push_back(
            {score - odds + kNoise * (random_ >> 40) / (1 << 24), score, {parent, node.option}, imbalance, variance});
        if (candidates_.size() >= 2 * kCandidatesAPlace * width_) keep_best_candidates();
    }

    void keep_best_candidates() {
        const size_t most = kCandidatesAPlace * width_;
        if (candidates_.size() <= most) return;
        std::nth_element(candidates_.begin(), candidates_.begin() + most, candidates_.end());
        threshold_ = candidates_[most].rank;
        candidates_.resize(most);
    }

    void choose_children() {
        keep_best_candidates();
        std::sort(candidates_.begin(), candidates_.end());
        children_.summaries.clear();
        children_.closed.resize(std::min(width_, candidates_.size()) * words_);
        children_.counts.resize(std::min(width_, candidates_.size()) * counters_);
        seen_.assign(size_t{4} << (63 - __builtin_clzll(candidates_.size() + 1)), 0);
        links_.emplace_back();
        for (size_t i = 0; i < candidates_.size() && children_.size() < width_; ++i) add_child(candidates_[i]);
        candidates_.clear();
        threshold_ = -std::numeric_limits<float>::infinity();
    }

    void add_child(const Candidate& candidate) {
        const auto [parent, option] = candidate.link;
        Summary summary = states_.summaries[parent];
        for (int32_t item : cover_.options[option]) summary.hash += mixed(item);
        spend(8);
        if (!is_new(summary.hash)) return;

        const size_t child = children_.size();
        uint64_t* const closed = &children_.closed[child * words_];
        int32_t* const counts = children_.counts.data() + child * counters_;
        std::copy_n(&states_.closed[parent * words_], words_, closed);
        std::copy_n(states_.counts.data() + parent * counters_, counters_, counts);
        for (int32_t item : cover_.options[option]) {
            const int32_t count = counter_of_[item] < 0 ? 1 : ++counts[counter_of_[item]];
            if (count > cover_.upper[item]) return;
            if (count == cover_.upper[item]) add(closed, beam_.place_of(item));
            summary.cells_left -= item < beam_.cells();
        }
        if (walls_off(child, option)) return;
        while (summary.at < beam_.cells() && has(closed, summary.at)) ++summary.at;
        summary.score = candidate.score, summary.imbalance = candidate.imbalance, summary.variance = candidate.variance;
        children_.summaries.push_back(summary);
        links_.back().push_back(candidate.link);
    }

    // Two states with one hash count as equal, which at worst loses one.
    bool is_new(uint64_t hash) {
        size_t slot = hash >> 20 & (seen_.size() - 1);
        while (seen_[slot] && seen_[slot] != hash) slot = (slot + 1) & (seen_.size() - 1);
        return std::exchange(seen_[slot], hash) != hash;
    }

    // Whether a small region beside the option has a size that the pieces left cannot make.
    bool walls_off(size_t child, int32_t option) {
        const uint64_t* const closed = &children_.closed[child * words_];
        const int64_t before = stamp_;
        for (int32_t item : cover_.options[option])
            for (int32_t start : item < beam_.cells() ? beam_.neighbors_[beam_.place_of(item)] : SparseRows::Span{})
                if (!has(closed, start) && visits_[start] <= before)
                    if (const size_t size = small_region(closed, start, before); size && !can_make(child, size))
                        return true;
        return false;
    }

    // Its size, or 0 if it is large. One that runs into a region seen after `before` is part of that large one.
    size_t small_region(const uint64_t* closed, int32_t start, int64_t before) {
        int32_t region[kLargestRegion] = {start};
        size_t size = 1;
        visits_[start] = ++stamp_;
        for (size_t i = 0; i < size; ++i, ++steps_)
            for (int32_t next : beam_.neighbors_[region[i]]) {
                if (has(closed, next) || visits_[next] == stamp_) continue;
                if (visits_[next] > before || size == kLargestRegion) return 0;
                visits_[next] = stamp_, region[size++] = next;
            }
        return size;
    }

    bool can_make(size_t child, size_t size) const {
        uint64_t sums = 1;
        const auto take = [&](uint64_t sizes, int64_t times) {
            for (times = std::min<int64_t>(times, size); times-- > 0;)
                for (uint64_t rest = sizes, before = sums; rest; rest &= rest - 1)
                    sums |= before << __builtin_ctzll(rest);
        };
        take(beam_.free_sizes_, size);
        for (int32_t item = beam_.cells(); item < cover_.options.width && !(sums >> size & 1); ++item)
            take(beam_.sizes_[item - beam_.cells()], cover_.upper[item] - uses(children_, child, item));
        return sums >> size & 1;
    }

    void spend(int64_t steps) {
        steps_ += steps;
        poller_.spend(steps * 16);
    }

    BeamResult solution(int32_t index) const {
        BeamResult result{{}, {}, 0, steps_};
        for (size_t level = links_.size(); level--; index = links_[level][index].parent)
            result.options.push_back(links_[level][index].option);
        return result;
    }

    BeamResult failure() const {
        BeamResult result{{}, std::vector<double>(beam_.pieces()), beam_.cells(), steps_};
        for (size_t index = 0; index < states_.size(); ++index) {
            result.cells_left = std::min(result.cells_left, states_.summaries[index].cells_left);
            for (int32_t item = beam_.cells(); item < cover_.options.width; ++item)
                result.unused[item - beam_.cells()] +=
                    double(uses(states_, index, item) < cover_.lower[item]) / states_.size();
        }
        return result;
    }

    const Beam& beam_;
    const Cover& cover_;
    const BeamSettings& settings_;
    const std::vector<float> weights_;
    const float smoothness_;
    size_t width_ = 0;
    Poller& poller_;
    uint64_t random_;
    const size_t words_;
    int32_t counters_ = 0;
    std::vector<int32_t> counter_of_;  // by item, or -1 where a bit will do
    States states_, children_;
    std::vector<std::vector<Link>> links_;  // by level and state
    std::vector<Candidate> candidates_;
    float threshold_ = -std::numeric_limits<float>::infinity();
    std::vector<uint64_t> seen_;
    std::vector<int64_t> visits_;
    std::vector<float> gains_;  // by depth in the trie
    int64_t stamp_ = 0, steps_ = 0;
};

BeamResult Beam::run(const BeamSettings& settings, Poller& poller) const {
    return BeamRun(*this, settings, poller).run();
}

}  // namespace xomino
