// One descent of the beam of beam.hpp, a piece at a time.
//
// The *imbalance* of some cells is their dark ones less their light ones, on a checkerboard. The pieces that are left
// must make up the imbalance of the empty cells. Each leans either way, so their sum is about normal, and a state is
// ranked lower by the odds against that.
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "beam/beam.hpp"

namespace xomino {

class BeamRun {
    using Anchored = Beam::Anchored;
    using Phase = Beam::Phase;

public:
    BeamRun(const Beam& beam, const BeamSettings& settings, bool is_pilot, Poller& poller)
        : beam_(beam),
          settings_(settings),
          is_pilot_(is_pilot),
          poller_(poller),
          cells_(beam.cells()),
          gap_(beam.packing_.gap),
          filled_(beam.filled_word()),
          stride_(cells_ + beam.pieces()),
          prices_(settings.prices.begin(), settings.prices.end()),
          order_(cells_),
          regions_(beam),
          random_(mixed(settings.seed)),
          tallies_(beam.pieces()) {
        // A gap would otherwise earn back the penalty of the cell that it fills.
        if (gap_ >= 0) prices_[gap_] = kRoomWeight * Beam::kNoRoom;
        std::iota(order_.begin(), order_.end(), 0);
        std::stable_sort(order_.begin(), order_.end(),
                         [&](int32_t a, int32_t b) { return settings.distances[a] > settings.distances[b]; });
    }

    BeamResult run() {
        start();
        for (int tries = 1; !is_pilot_; ++tries) {
            if (!lay_pieces_with_holes()) return failure();
            if (can_balance()) break;
            if (tries == kTriesToBalance || links_.empty()) return failure();
            start();  // gaps elsewhere may have other colors
        }
        for (;; std::swap(states_, children_)) {
            width_ = width_at(states_.summaries[0].cells_left);
            if (is_pilot_ && states_.summaries[0].cells_left < kLeftByPilot * cells_) return result(0);
            for (size_t parent = 0; parent < states_.size(); ++parent) {
                if (states_.summaries[parent].cells_left) dispatch([&](auto) XOMINO_KERNEL { expand(parent); });
                else if (!lacks_a_piece(parent)) return result(parent);
            }
            if (is_pilot_) tally_candidates();
            choose_children();
            if (!children_.size()) return failure();
        }
    }

private:
    static constexpr size_t kCandidatesAPlace = 3;  // some of the best turn out to be dead ends, or equal
    static constexpr float kRoomWeight = 0.3f / Beam::kRoomUnit;
    static constexpr float kDistanceWeight = 0.5f * Beam::kRoomUnit;  // against room, in the choice of the center
    static constexpr float kNoise = 0.1f;
    static constexpr double kWideningPower = 1.5;
    static constexpr int kLeastRoom = -12 * Beam::kRoomUnit;  // of a cell that has any
    static constexpr float kLeastVariance = 0.1f;             // keeps the odds finite when no piece is left
    static constexpr int kEntriesBetweenTests = 12;           // of whether a placement's room is already too low
    static constexpr int kTriesToBalance = 8;
    static constexpr double kLeftByPilot = 0.1;
    static constexpr float kLowest = -std::numeric_limits<float>::infinity();

    struct Summary {
        float score;
        int32_t cells_left;
        int32_t passed;  // so many of the cells in `order_` are known to be filled
        uint64_t hash;
        int32_t imbalance;  // of the empty cells
        float variance;     // the sum over the pieces left
    };
    struct States {
        std::vector<Summary> summaries;
        std::vector<uint32_t> rows;  // for each state: a word for each cell, and then the uses left of each piece
        size_t size() const { return summaries.size(); }
    };
    struct Link {
        int32_t parent;
        int32_t center;
        int32_t anchored;  // an index in the center's phase
    };
    struct Candidate {
        float rank;  // the score, less the odds against its imbalance, with some noise
        float score;
        Link link;
        bool operator<(const Candidate& other) const { return rank > other.rank; }
    };

    const Anchored& anchored_of(const Link& link) const {
        return beam_.phases_[beam_.phase_of(link.center)].anchored[link.anchored];
    }

    void start() {
        Summary summary{0, cells_, 0, 0, std::accumulate(beam_.colors_.begin(), beam_.colors_.end(), 0), 0};
        states_.rows = beam_.empty_board_;
        for (int32_t piece = 0; piece < beam_.pieces(); ++piece) {
            const int64_t most = std::min<int64_t>(settings_.most[piece], cells_);
            states_.rows.push_back(is_pilot_ && most && piece != gap_ ? cells_ : most);
            summary.variance += float(states_.rows.back()) * beam_.pieces_[piece].variance;
        }
        states_.summaries = {summary};
        links_.clear();
    }

    // Turning a piece of an even size over to the other colors changes the imbalance by a multiple of 4. So if all the
    // pieces left are of such sizes and are all needed, they fix the imbalance modulo 4.
    bool can_balance() const {
        int64_t imbalance = states_.summaries[0].imbalance;
        for (int32_t piece = 0; piece < beam_.pieces(); ++piece) {
            const int64_t left = states_.rows[cells_ + piece];
            if (left && (beam_.pieces_[piece].size % 2 || settings_.least[piece] < settings_.most[piece])) return true;
            imbalance += left * std::lround(std::sqrt(beam_.pieces_[piece].variance));
        }
        return imbalance % 4 == 0;
    }

    bool lay_pieces_with_holes() {
        for (int32_t piece = 0; piece < beam_.pieces(); ++piece)
            for (int64_t copy = 0; beam_.pieces_[piece].has_hole && copy < settings_.least[piece]; ++copy)
                if (!lay_around_hole(piece)) return false;
        return true;
    }

    // The beam would find no place for such a piece. It goes round a hole of the board, or else round gaps of its own.
    bool lay_around_hole(int32_t piece) {
        uint32_t* const row = states_.rows.data();
        std::vector<int32_t> gaps, chosen_gaps;
        std::pair<size_t, uint64_t> best{SIZE_MAX, 0};
        Link chosen{};
        for (int32_t center = 0; center < cells_; ++center)
            for (const auto& [phase, index] : beam_.pieces_[piece].shapes) {
                const Link link{0, center, index};
                if (beam_.phase_of(center) != phase || !beam_.find_cells(row, center, anchored_of(link), laid_))
                    continue;
                spend(32);
                gaps.clear();
                regions_.all_beside(row, laid_, beam_.smallest_piece_ - 1, [&](const int32_t* region, size_t size) {
                    gaps.insert(gaps.end(), region, region + size);
                    return true;
                });
                const std::pair rank{gaps.size(), random_ = mixed(random_)};
                if (rank > best || gaps.size() > (gap_ < 0 ? 0 : row[cells_ + gap_])) continue;
                if (!std::all_of(gaps.begin(), gaps.end(),
                                 [&](int32_t cell) { return beam_.packing_.may_be_empty[cell]; }))
                    continue;
                best = rank;
                chosen = link;
                chosen_gaps = gaps;
            }
        if (best.first == SIZE_MAX) return false;
        lay_at_start(chosen);
        for (int32_t cell : chosen_gaps)
            for (const auto& [phase, index] : beam_.pieces_[gap_].shapes)
                if (beam_.phase_of(cell) == phase) lay_at_start({0, cell, index});
        return true;
    }

    void lay_at_start(const Link& link) {
        if (!beam_.find_cells(states_.rows.data(), link.center, anchored_of(link), laid_)) return;
        lay(link, states_.rows.data(), states_.summaries[0]);
        links_.push_back({link});
    }

    size_t width_at(int32_t cells_left) const {
        const double width = settings_.width * std::pow(1.0 * cells_ / std::max(cells_left, 1), kWideningPower) / 2;
        return std::clamp<double>(width, settings_.width, settings_.last_width);
    }

    bool lacks(size_t state, int32_t piece) const {
        const int64_t most = std::min<int64_t>(settings_.most[piece], cells_);
        return most - states_.rows[state * stride_ + cells_ + piece] < settings_.least[piece];
    }

    bool lacks_a_piece(size_t state) const {
        for (int32_t piece = 0; piece < beam_.pieces(); ++piece)
            if (lacks(state, piece)) return true;
        return false;
    }

    // The empty cell with the least room, among those that are far from the end.
    XOMINO_INLINE int32_t choose_center(const uint32_t* words, Summary& summary) const {
        while (words[order_[summary.passed]] == filled_) ++summary.passed;
        int32_t center = -1;
        float least = std::numeric_limits<float>::infinity();
        for (int32_t place = summary.passed; place < cells_; ++place) {
            const int32_t cell = order_[place];
            const float nearness = -kDistanceWeight * settings_.distances[cell];
            if (nearness + kLeastRoom > least) break;
            const float value = nearness + beam_.rooms_[words[cell]];
            if (value < least && words[cell] != filled_) {
                least = value;
                center = cell;
            }
        }
        return center;
    }

    // Offers each placement that covers the state's center.
    XOMINO_INLINE void expand(size_t parent) {
        const uint32_t* const words = &states_.rows[parent * stride_];
        const uint32_t* const uses_left = words + cells_;
        const int32_t center = choose_center(words, states_.summaries[parent]);
        const Phase& phase = beam_.phases_[beam_.phase_of(center)];
        around_.resize(phase.slots.size());
        blocked_.assign(phase.lines, Line{});
        for (size_t slot = 0; slot < phase.slots.size(); ++slot) {
            const int32_t cell = beam_.cell_at(center, phase.slots[slot]);
            const uint32_t word = cell < 0 ? filled_ : words[cell];
            around_[slot] = {word, beam_.rooms_[word], cell < 0 ? int16_t{0} : int16_t{beam_.colors_[cell]}};
            if (word != filled_ || slot >= phase.covered_slots) continue;
            using V = Vector<uint64_t, 64>;
            const V* const users = reinterpret_cast<const V*>(&phase.users[slot * phase.lines]);
            V* const blocked = reinterpret_cast<V*>(blocked_.data());
            for (size_t line = 0, lines = phase.lines; line < lines; ++line) blocked[line] |= users[line];
        }
        int64_t tried = 0;
        for (size_t first = 0; first < phase.anchored.size(); first += 64)
            for (uint64_t fits = ~blocked_[first / 512].word[first % 512 / 64]; fits; fits &= fits - 1) {
                const size_t index = first + __builtin_ctzll(fits);
                if (index >= phase.anchored.size() || !uses_left[phase.anchored[index].piece]) continue;
                offer(phase, {int32_t(parent), center, int32_t(index)});
                ++tried;
            }
        spend(2 * tried + phase.slots.size() / 4 + phase.covered_slots * phase.lines / 32);
    }

    XOMINO_INLINE void offer(const Phase& phase, const Link& link) {
        constexpr uint32_t kWindow = (1 << Beam::kWindowBits) - 1;
        const Anchored& anchored = phase.anchored[link.anchored];
        const Summary& summary = states_.summaries[link.parent];
        const uint32_t* entry = &phase.entries[anchored.first_entry];
        const uint32_t* const end = entry + anchored.entries;
        const Around* const around = around_.data();
        const int16_t* const rooms = beam_.rooms_.data();
        int32_t room = 0;
        int32_t imbalance = 0;
        for (const uint32_t* const own_end = entry + anchored.size; entry < own_end; ++entry) {
            room -= around[*entry >> Beam::kWindowBits].room;
            imbalance += around[*entry >> Beam::kWindowBits].color;
        }
        const float unbalanced = summary.imbalance - imbalance;
        const float odds =
            unbalanced * unbalanced / (2 * std::max(0.f, summary.variance - imbalance * imbalance) + kLeastVariance);
        const float priced = summary.score + prices_[anchored.piece];
        // No other cell gains room, so the sum can be given up as soon as it is too low.
        const float needed = (threshold_ - kNoise + odds - priced) / kRoomWeight;
        while (entry < end) {
            if (room < needed) return;
            for (const uint32_t* const stop = std::min(entry + kEntriesBetweenTests, end); entry < stop; ++entry) {
                const Around& other = around[*entry >> Beam::kWindowBits];
                room += rooms[other.word | (*entry & kWindow)] - other.room;
            }
        }
        if (room < needed) return;
        if (beam_.has_cover_ || anchored.piece == gap_)
            if (!beam_.find_cells(&states_.rows[link.parent * stride_], link.center, anchored, laid_)) return;
        random_ = mixed(random_);
        const float score = priced + kRoomWeight * room;
        candidates_.push_back({score - odds + kNoise * (random_ >> 40) / (1 << 24), score, link});
        if (candidates_.size() >= 2 * kCandidatesAPlace * width_ && !is_pilot_) keep_best_candidates();
    }

    // Each step of a pilot shares out 1 among the pieces, by a softmax of its candidates' scores.
    void tally_candidates() {
        float best = kLowest;
        for (const Candidate& candidate : candidates_) best = std::max(best, candidate.score);
        double total = 0;
        for (const Candidate& candidate : candidates_) total += std::exp(candidate.score - best);
        for (const Candidate& candidate : candidates_)
            tallies_[anchored_of(candidate.link).piece] += std::exp(candidate.score - best) / total;
    }

    void keep_best_candidates() {
        const size_t most = is_pilot_ ? 16 * width_ : kCandidatesAPlace * width_;
        if (candidates_.size() <= most) return;
        std::nth_element(candidates_.begin(), candidates_.begin() + most, candidates_.end());
        threshold_ = candidates_[most].rank;
        candidates_.resize(most);
    }

    void choose_children() {
        keep_best_candidates();
        std::sort(candidates_.begin(), candidates_.end());
        children_.summaries.clear();
        children_.rows.resize(std::max(children_.rows.size(), std::min(width_, candidates_.size()) * stride_));
        seen_.assign(size_t{4} << (63 - __builtin_clzll(candidates_.size() + 1)), 0);
        links_.emplace_back();
        for (size_t i = 0; i < candidates_.size() && children_.size() < width_; ++i) add_child(candidates_[i]);
        if (!children_.size()) links_.pop_back();
        candidates_.clear();
        threshold_ = kLowest;
    }

    void add_child(const Candidate& candidate) {
        const Link& link = candidate.link;
        const uint32_t* const parent = &states_.rows[link.parent * stride_];
        Summary summary = states_.summaries[link.parent];
        beam_.find_cells(parent, link.center, anchored_of(link), laid_);
        spend(16 + stride_ / 128);
        if (!is_new(summary.hash + beam_.hash_of(anchored_of(link).piece, laid_))) return;
        if (!regions_.all_beside(parent, laid_, SmallRegions::kLargest,
                                 [&](const int32_t*, size_t size) { return can_make(parent + cells_, size); }))
            return;
        uint32_t* const row = &children_.rows[children_.size() * stride_];
        std::copy_n(parent, stride_, row);
        if (!lay(link, row, summary)) return;
        summary.score = candidate.score;
        children_.summaries.push_back(summary);
        links_.back().push_back(link);
    }

    // Lays the placement whose cells are `laid_`. False if that leaves a cell that nothing can cover.
    bool lay(const Link& link, uint32_t* row, Summary& summary) const {
        const Phase& phase = beam_.phases_[beam_.phase_of(link.center)];
        const Anchored& anchored = anchored_of(link);
        for (int32_t cell : laid_) {
            row[cell] = filled_;
            summary.imbalance -= beam_.colors_[cell];
        }
        --row[cells_ + anchored.piece];
        summary.variance = std::max(0.f, summary.variance - beam_.pieces_[anchored.piece].variance);
        summary.cells_left -= anchored.size;
        summary.hash += beam_.hash_of(anchored.piece, laid_);
        const bool has_gaps_left = gap_ >= 0 && row[cells_ + gap_];
        bool is_alive = true;
        for (size_t i = anchored.size; i < anchored.entries; ++i) {
            const uint32_t entry = phase.entries[anchored.first_entry + i];
            const int32_t cell = beam_.cell_at(link.center, phase.slots[entry >> Beam::kWindowBits]);
            if (cell < 0) continue;
            row[cell] |= entry & ((1 << Beam::kWindowBits) - 1);
            if (beam_.rooms_[row[cell]] == Beam::kNoRoom)
                is_alive &= has_gaps_left && beam_.packing_.may_be_empty[cell];
        }
        return is_alive;
    }

    // Two states with one hash count as equal, which at worst loses one.
    bool is_new(uint64_t hash) {
        size_t slot = hash >> 20 & (seen_.size() - 1);
        while (seen_[slot] && seen_[slot] != hash) slot = (slot + 1) & (seen_.size() - 1);
        return std::exchange(seen_[slot], hash) != hash;
    }

    // Whether the sizes of some of the pieces that are left add up to this.
    bool can_make(const uint32_t* uses_left, size_t size) const {
        uint64_t sums = 1;
        for (int32_t piece = 0; piece < beam_.pieces() && !(sums >> size & 1); ++piece) {
            const size_t own = beam_.pieces_[piece].size;
            for (size_t copies = 1; own && copies <= uses_left[piece] && copies * own <= size; ++copies)
                sums |= sums << own;
        }
        return sums >> size & 1;
    }

    void spend(int64_t steps) {
        steps_ += steps;
        poller_.spend(steps * 32);
    }

    BeamResult result(int32_t state) {
        BeamResult result;
        result.cells_left = states_.summaries[state].cells_left;
        result.is_solved = !result.cells_left && !is_pilot_ && !lacks_a_piece(state);
        result.tallies = tallies_;
        result.steps = steps_;
        for (size_t level = links_.size(); level--; state = links_[level][state].parent) {
            const Link& link = links_[level][state];
            const Anchored& anchored = anchored_of(link);
            beam_.find_cells(beam_.empty_board_.data(), link.center, anchored, laid_);
            result.placements.emplace_back(anchored.shape, laid_[0]);
            if (beam_.has_cover_) result.options.push_back(beam_.options_.at(beam_.hash_of(anchored.piece, laid_)));
        }
        return result;
    }

    BeamResult failure() {
        size_t fullest = 0;
        for (size_t state = 0; state < states_.size(); ++state) {
            if (states_.summaries[state].cells_left < states_.summaries[fullest].cells_left) fullest = state;
            for (int32_t piece = 0; piece < beam_.pieces() && !is_pilot_; ++piece)
                tallies_[piece] += double(lacks(state, piece)) / states_.size();
        }
        return result(fullest);
    }

    // What the center's slot holds in the state that is being expanded.
    struct Around {
        uint32_t word;
        int16_t room;
        int16_t color;
    };

    const Beam& beam_;
    const BeamSettings& settings_;
    const bool is_pilot_;
    Poller& poller_;
    const int32_t cells_;
    const int32_t gap_;
    const uint32_t filled_;
    const size_t stride_;
    std::vector<float> prices_;
    std::vector<int32_t> order_;  // the cells, from the farthest
    SmallRegions regions_;
    uint64_t random_;
    std::vector<double> tallies_;
    size_t width_ = 0;
    States states_;
    States children_;
    std::vector<std::vector<Link>> links_;  // by level and state
    std::vector<Candidate> candidates_;
    float threshold_ = kLowest;  // a candidate of a lower rank is of no use
    std::vector<uint64_t> seen_;
    std::vector<Around> around_;
    std::vector<Line> blocked_;  // a bit for each anchored shape
    std::vector<int32_t> laid_;
    int64_t steps_ = 0;
};

BeamResult Beam::run(const BeamSettings& settings, Poller& poller) const {
    return BeamRun(*this, settings, false, poller).run();
}

BeamResult Beam::pilot(const BeamSettings& settings, Poller& poller) const {
    return BeamRun(*this, settings, true, poller).run();
}

}  // namespace xomino
