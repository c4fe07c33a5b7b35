// A sum is a *head*, which is enumerated depth first, and a *tail* of up to three later rows, which comes from a table.
//
// Most sums are far too heavy, and one limb is enough to see that. A bit that only one row has is *private*, as a pivot
// is, and those add a known least weight to every sum. A word's *fold* is the XOR of its limbs without the private
// bits. Folding is linear and never adds a 1, so a sum whose fold has too many ones is too heavy. That takes one XOR
// and one population count, for eight tails at a time.
#include "gf2/light_sums.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace xomino {
namespace {

constexpr int kLongestTail = 3;
constexpr double kMostTails = 40'000;  // their folds then stay in the second-level cache
constexpr int kDealtHeadRows = 3;      // the heads' first rows, by which the sums are dealt out to parts
constexpr size_t kBlock = 32;          // tails whose folds are tested together

double choose(int count, int size) { return size ? choose(count - 1, size - 1) * count / size : 1; }

class LightestSum {
    using Tail = std::array<int32_t, kLongestTail>;

public:
    LightestSum(const Sums& sums, int64_t ceiling, Poller& poller)
        : sums_(sums), count_(sums.rows.count), length_(sums.rows.length), ceiling_(ceiling), poller_(poller) {
        if (sums.size > 1) fold_rows();
        int folded_tail_size = 1;
        while (folded_tail_size < std::min(kLongestTail, sums.size - 1) &&
               choose(count_, folded_tail_size + 1) <= kMostTails)
            ++folded_tail_size;
        if (uses_folds_) tail_size_ = folded_tail_size;
        // The parts may have different ceilings, so that only some use folds. All must still deal the sums out alike.
        dealt_rows_ = std::min(sums.size - folded_tail_size, kDealtHeadRows);
        head_size_ = sums.size - tail_size_;
        chosen_.assign(sums.size, -1);
        heads_.resize((head_size_ + 2) * length_);
        std::copy_n(sums.start, length_, heads_.begin());
        if (uses_folds_) list_tails();
    }

    template <int Bytes>
    XOMINO_INLINE std::optional<WeightedSum> run() {
        if (!dealt_rows_ && sums_.part) return {};
        int64_t dealt = 0;
        for (int depth = 0; depth >= 0;) {
            if (depth == head_size_) {
                if (uses_folds_) try_folded_tails<Bytes>();
                else try_single_rows<Bytes>();
                --depth;
            } else if (++chosen_[depth] > count_ - (sums_.size - depth)) {
                --depth;
            } else if (depth + 1 != dealt_rows_ || dealt++ % sums_.parts == sums_.part) {
                add(head(depth), chosen_[depth], head(depth + 1));
                if (uses_folds_) head_folds_[depth + 1] = head_folds_[depth] ^ row_folds_[chosen_[depth]];
                chosen_[depth + 1] = chosen_[depth];
                ++depth;
            }
        }
        return best_;
    }

private:
    // The sum of the start and the first so many chosen rows.
    XOMINO_INLINE uint64_t* head(int rows) { return heads_.data() + rows * length_; }

    XOMINO_INLINE int first_tail_row() const { return head_size_ ? chosen_[head_size_ - 1] + 1 : 0; }

    XOMINO_INLINE void add(const uint64_t* word, int row, uint64_t* sum) const {
        using V = Vector<uint64_t, 64>;
        const uint64_t* const added = sums_.rows[row];
        for (size_t limb = 0; limb < length_; limb += 8) {
            const V line = load<V>(word + limb) ^ load<V>(added + limb);
            __builtin_memcpy(sum + limb, &line, sizeof line);
        }
    }

    void fold_rows() {
        std::vector<uint64_t> seen(sums_.start, sums_.start + length_);
        std::vector<uint64_t> shared = seen;
        for (int row = 0; row < count_; ++row)
            for (size_t limb = 0; limb < length_; ++limb) {
                shared[limb] |= seen[limb] & sums_.rows[row][limb];
                seen[limb] |= sums_.rows[row][limb];
            }
        const auto fold = [&](const uint64_t* word) {
            uint64_t folded = 0;
            for (size_t limb = 0; limb < length_; ++limb) folded ^= word[limb] & shared[limb];
            return folded;
        };
        std::vector<int64_t> private_weights(count_);
        uint64_t varying = 0;
        for (int row = 0; row < count_; ++row) {
            row_folds_.push_back(fold(sums_.rows[row]));
            varying |= row_folds_.back();
            for (size_t limb = 0; limb < length_; ++limb)
                if (const uint64_t own = sums_.rows[row][limb] & ~shared[limb])
                    private_weights[row] += int64_t{__builtin_popcountll(own)} << sums_.shifts[limb];
        }
        std::sort(private_weights.begin(), private_weights.end());
        private_weight_ = std::accumulate(private_weights.begin(), private_weights.begin() + sums_.size, int64_t{0});
        head_folds_.assign(sums_.size, fold(sums_.start));
        // The ones of a fold are about binomial. The test pays if the ceiling lies two deviations below their mean.
        const double bits = __builtin_popcountll(varying);
        uses_folds_ = ceiling_ - private_weight_ <= bits / 2 - std::sqrt(bits);
    }

    // In lexicographic order, so that the tails that may follow a head are the last so many.
    void list_tails() {
        Tail tail{};
        std::iota(tail.begin(), tail.begin() + tail_size_, 0);
        for (int place = 0; place >= 0;) {
            if (size_t(tail[0]) == first_tails_.size()) first_tails_.push_back(tails_.size());
            tails_.push_back(tail);
            tail_folds_.push_back(0);
            for (int i = 0; i < tail_size_; ++i) tail_folds_.back() ^= row_folds_[tail[i]];
            for (place = tail_size_ - 1; place >= 0 && tail[place] == count_ - tail_size_ + place;) --place;
            if (place >= 0) std::iota(tail.begin() + place, tail.begin() + tail_size_, tail[place] + 1);
        }
        // The last block reads past the end. It finds a copy of the last fold there, which seldom passes the test.
        tail_folds_.resize(tails_.size() + kBlock, tail_folds_.back());
    }

    template <int Bytes>
    XOMINO_INLINE void try_folded_tails() {
        using V = Vector<uint64_t, Bytes>;
        const uint64_t head_fold = head_folds_[head_size_];
        const uint64_t* const folds = tail_folds_.data();
        const size_t first = first_tails_[first_tail_row()];
        const size_t end = tails_.size();
        poller_.spend(end - first + 32);
        uint64_t allowed = ceiling_ - private_weight_;
        for (size_t block = first; block < end; block += kBlock) {
            // A difference has its sign bit set just if that fold passes.
            uint64_t signs = 0;
            if constexpr (Bytes == 64) {
                V lanes = {};
#pragma GCC unroll 4
                for (size_t i = 0; i < kBlock; i += 8)
                    lanes |= count_bits(load<V>(folds + block + i) ^ head_fold) - (allowed + 1);
                signs = any_bit(lanes >> 63);
            } else {
#pragma GCC unroll 32
                for (size_t i = 0; i < kBlock; ++i)
                    signs |= __builtin_popcountll(folds[block + i] ^ head_fold) - (allowed + 1);
                signs >>= 63;
            }
            if (__builtin_expect(!signs, 1)) continue;
            for (size_t index = block; index < std::min(block + kBlock, end); ++index)
                if (__builtin_popcountll(folds[index] ^ head_fold) <= ceiling_ - private_weight_)
                    try_tail<Bytes>(tails_[index]);
            allowed = ceiling_ - private_weight_;
        }
    }

    template <int Bytes>
    XOMINO_INLINE void try_tail(const Tail& tail) {
        const uint64_t* sum = head(head_size_);
        for (int i = 0; i < tail_size_ - 1; ++i) {
            add(sum, tail[i], head(head_size_ + 1));
            sum = head(head_size_ + 1);
        }
        std::copy_n(tail.begin(), tail_size_ - 1, chosen_.begin() + head_size_);
        try_last_row<Bytes>(sum, tail[tail_size_ - 1]);
    }

    template <int Bytes>
    XOMINO_INLINE void try_single_rows() {
        const uint64_t* const sum = head(head_size_);
        poller_.spend((count_ - first_tail_row()) * 32);
        for (int row = first_tail_row(); row < count_; ++row) try_last_row<Bytes>(sum, row);
    }

    template <int Bytes>
    XOMINO_INLINE void try_last_row(const uint64_t* sum, int row) {
        int64_t weight = 0;
        for (size_t limb = 0; limb < length_ && weight <= ceiling_; limb += 16)
            weight += distance<Bytes>(sum + limb, sums_.rows[row] + limb, sums_.shifts + limb,
                                      std::min<size_t>(16, length_ - limb));
        if (weight > ceiling_) return;
        chosen_.back() = row;
        if (labels_cancel()) return;
        best_ = WeightedSum{weight, chosen_};
        ceiling_ = weight - 1;
    }

    bool labels_cancel() const {
        for (size_t limb = 0; limb < sums_.labels.length; ++limb) {
            uint64_t label = 0;
            for (int32_t row : chosen_) label ^= sums_.labels[row][limb];
            if (label) return false;
        }
        return sums_.labels.length > 0;
    }

    const Sums sums_;
    const int count_;
    const size_t length_;
    int64_t ceiling_;
    Poller& poller_;
    int head_size_ = 0;
    int tail_size_ = 1;
    int dealt_rows_ = 0;
    std::vector<int32_t> chosen_;
    std::vector<uint64_t> heads_;  // and one more word, in which a tail is added up
    std::optional<WeightedSum> best_;

    bool uses_folds_ = false;
    int64_t private_weight_ = 0;  // that every sum has at least
    std::vector<uint64_t> row_folds_;
    std::vector<uint64_t> head_folds_;
    std::vector<uint64_t> tail_folds_;
    std::vector<Tail> tails_;
    std::vector<size_t> first_tails_;  // for each row, the first tail that starts with it
};

}  // namespace

std::optional<WeightedSum> lightest_sum(const Sums& sums, int64_t ceiling, Poller& poller) {
    std::optional<WeightedSum> best;
    if (size_t(sums.size) > sums.rows.count) return best;
    LightestSum search(sums, ceiling, poller);
    dispatch([&](auto width) XOMINO_KERNEL { best = search.template run<width()>(); });
    return best;
}

// All the sums of the first rows stand in a table, limb by limb. A Gray code goes through the sums of the others.
void weight_histogram(const uint64_t* start, Words rows, const uint64_t* shifts, int64_t* counts, Poller& poller) {
    const size_t tabled_rows = std::min<size_t>(rows.count, 8);
    const size_t entries = size_t{1} << tabled_rows;
    std::vector<size_t> used;  // the limbs that are no padding
    std::vector<uint64_t> table;
    for (size_t limb = 0; limb < rows.length; ++limb) {
        uint64_t seen = start[limb];
        for (size_t row = 0; row < rows.count; ++row) seen |= rows[row][limb];
        if (!seen) continue;
        used.push_back(limb);
        table.resize(used.size() * entries);
        uint64_t* const own = &table[table.size() - entries];
        for (size_t entry = 1; entry < entries; ++entry)
            own[entry] = own[entry & (entry - 1)] ^ rows[__builtin_ctzll(entry)][limb];
    }
    std::vector<uint64_t> word(start, start + rows.length);
    dispatch([&](auto) XOMINO_KERNEL {
        for (uint64_t step = 0; step < uint64_t{1} << (rows.count - tabled_rows); ++step) {
            if (step)
                for (size_t limb : used) word[limb] ^= rows[tabled_rows + __builtin_ctzll(step)][limb];
            uint64_t weights[256] = {};
            for (size_t i = 0; i < used.size(); ++i) {
                const uint64_t* const own = &table[i * entries];
                const uint64_t limb = word[used[i]];
                const uint64_t shift = shifts[used[i]];
                for (size_t entry = 0; entry < entries; ++entry)
                    weights[entry] += uint64_t(__builtin_popcountll(own[entry] ^ limb)) << shift;
            }
            for (size_t entry = 0; entry < entries; ++entry) ++counts[weights[entry]];
            poller.spend(entries * (used.size() + 2));
        }
    });
}

}  // namespace xomino
