// Three things cut the search short.
//
// The covering bound. Each unsatisfied check needs a further column. If no free column of a check has more than m
// unsatisfied checks, the check is given the share 1/m. No column's shares add up to more than 1, so the sum of all
// shares is a lower bound on the columns that are still needed.
//
// To find every m at once, the syndrome is kept in many permuted copies. A check's columns stand in *slots*. For each
// slot there is a *free plane*, whose bit i says that the column in that slot of check i may still be taken; and a
// *neighbor plane* for each other check of that column, whose bit i is that other check's syndrome. Taking a column
// is then an XOR into the planes, and the bound is a few operations on whole planes, with no branch.
//
// Symmetry breaking during search (Gent and Smith). Once the search has left a cluster, no word that is still of
// interest contains it, nor any of its images under the symmetries.
//
// Trivial words. A word that holds more than half of a trivial word gets lighter if that is added to it.
//
// The last two are both *quotas*: sets of columns, each with a load, of which a word may take only so much.
#include "codes/clusters.hpp"

#include <algorithm>

namespace xomino {
namespace {

using Plane = Vector<uint64_t, 32>;
using Span = SparseRows::Span;

constexpr size_t kMostToggleBytes = 16 << 20;
constexpr int kLevels = 4;             // m is told exactly up to so many, and is otherwise taken to be the most
constexpr int64_t kWhole = 27720;      // a share of 1, which 1 to 12 divide
constexpr int kNoPlanes = -1;          // for `Others`: only the number of unsatisfied checks bounds the search
constexpr int kManyOthers = 0;         // for `Others`: their number is not known at compile time
constexpr int kMostSymmetricSize = 4;  // the images of larger clusters are seldom met, and many to watch

XOMINO_INLINE int count_ones(const Plane& plane) {
    return __builtin_popcountll(plane[0]) + __builtin_popcountll(plane[1]) + __builtin_popcountll(plane[2]) +
           __builtin_popcountll(plane[3]);
}

// Sets of columns, each column with a load, and for each set the load that a word may still take of it.
class Quotas {
public:
    struct Member {
        int32_t index;  // of a column, in a quota's list; of a quota, in a column's
        int64_t load;
    };

    explicit Quotas(size_t columns) : of_column_(columns), starts_{0} {}

    size_t size() const { return room_.size(); }

    void add_member(int32_t column, int64_t load) {
        of_column_[column].push_back({int32_t(size()), load});
        members_.push_back({column, load});
    }

    // Ends the quota whose members were just added.
    void close(int64_t room) {
        int64_t heaviest = 0;
        for (size_t i = starts_.back(); i < members_.size(); ++i) heaviest = std::max(heaviest, members_[i].load);
        starts_.push_back(members_.size());
        room_.push_back({room, heaviest});
    }

    void shrink_to(size_t count) {
        for (; members_.size() > starts_[count]; members_.pop_back()) of_column_[members_.back().index].pop_back();
        starts_.resize(count + 1);
        room_.resize(count);
    }

    // Calls `ban` for each column that then no longer fits.
    template <class Ban>
    XOMINO_INLINE void take(int32_t column, Ban&& ban) {
        for (const Member& quota : of_column_[column]) {
            room_[quota.index].left -= quota.load;
            if (room_[quota.index].left < room_[quota.index].heaviest) enforce(quota.index, ban);
        }
    }

    XOMINO_INLINE void put_back(int32_t column) {
        for (const Member& quota : of_column_[column]) room_[quota.index].left += quota.load;
    }

    template <class Ban>
    XOMINO_INLINE void enforce(size_t quota, Ban&& ban) {
        for (size_t i = starts_[quota]; i < starts_[quota + 1]; ++i)
            if (members_[i].load > room_[quota].left) ban(members_[i].index);
    }

private:
    struct Room {
        int64_t left;
        int64_t heaviest;  // of its members
    };

    std::vector<std::vector<Member>> of_column_;
    std::vector<Member> members_;
    std::vector<size_t> starts_;
    std::vector<Room> room_;
};

}  // namespace

// One thread's depth-first search. `Others` is one less than the most checks of a column.
template <int Others>
class ClusterWalk {
    using Chunk = ClusterSearch::Chunk;
    static constexpr bool kHasPlanes = Others != kNoPlanes;
    static constexpr int kOwnLevels = Others > 0 && Others < kLevels ? Others : kLevels;

    // The search at one cluster. The planes of the cluster at depth d are the d-th of `planes_`.
    struct Frame {
        int64_t cost = 0;
        int unsatisfied = 0;
        Span branches{};    // the columns that are still to be tried
        int32_t taken = 0;  // the one whose cluster is being searched
        size_t bans = 0;    // how many there were before this cluster
        size_t quotas = 0;
        bool keeps_quotas = true;  // whether the quotas know of all its columns
    };

public:
    ClusterWalk(const ClusterSearch& search, const ClusterJob& job, Poller& poller)
        : search_(search),
          code_(search.code_),
          job_(job),
          poller_(poller),
          others_(Others > 0 ? Others : search.most_checks_ - 1),
          chunk_planes_(kHasPlanes ? search.width_ * (others_ + 1) : 0),
          stride_(search.chunks_ * (1 + chunk_planes_)),
          is_free_(code_.checks.width, 1),
          quotas_(code_.checks.width) {
        const int64_t depth = std::min<int64_t>(job.split_ceiling / search.least_cost_, code_.checks.width) + 2;
        frames_.resize(depth);
        planes_.resize(depth * stride_);
        for (int level = 0; level <= kOwnLevels; ++level)
            share_[level] = kWhole / (level < kOwnLevels ? level + 1 : std::max(level + 1, search.most_checks_));
        add_trivial_words();
        set_up_empty_cluster();
    }

    XOMINO_INLINE ClusterOutcome run() {
        if (frames_[0].unsatisfied) {
            frames_[0].branches = code_.checks[tightest_check(0)];
            descend();
        }
        for (int32_t orbit = 0; orbit < code_.roots.height() && !has_enough(); ++orbit) {
            const Span roots = code_.roots[orbit];
            frames_[0].branches = {roots.first, roots.first + 1};
            descend();
            for (int32_t column : roots) ban(0, column);
        }
        return std::move(outcome_);
    }

private:
    XOMINO_INLINE Plane* syndrome(int depth) { return reinterpret_cast<Plane*>(planes_.data() + depth * stride_); }

    // For each slot of the checks in this chunk: its free plane, and then its neighbor planes.
    XOMINO_INLINE Plane* slots(int depth, size_t chunk) {
        return syndrome(depth) + search_.chunks_ + chunk * chunk_planes_;
    }

    XOMINO_INLINE int others() const { return Others > 0 ? Others : others_; }

    static XOMINO_INLINE uint64_t& word_of(Plane* plane, int32_t check) {
        return reinterpret_cast<Chunk*>(plane)->word[check % 256 / 64];
    }

    XOMINO_INLINE bool is_unsatisfied(int depth, int32_t check) {
        return word_of(syndrome(depth) + check / 256, check) >> check % 64 & 1;
    }

    bool has_enough() const { return outcome_.words.size() >= job_.most_words; }

    void add_trivial_words() {
        for (int32_t index = 0; index < code_.trivial_words.height(); ++index) {
            int64_t total = 0;
            for (int32_t column : code_.trivial_words[index]) {
                quotas_.add_member(column, code_.ranks[column]);
                total += code_.ranks[column];
            }
            quotas_.close(total / 2);
        }
    }

    void set_up_empty_cluster() {
        for (int32_t check = 0; check < code_.checks.height(); ++check) {
            const uint64_t bit = uint64_t{1} << check % 64;
            if (code_.syndrome[check]) word_of(syndrome(0) + check / 256, check) |= bit;
            frames_[0].unsatisfied += code_.syndrome[check];
            if (!kHasPlanes) continue;
            Plane* plane = slots(0, check / 256);
            for (int32_t column : code_.checks[check]) {
                word_of(plane, check) |= bit;
                Plane* neighbor = plane;
                for (int32_t other : search_.columns_[column])
                    if (other != check) word_of(++neighbor, check) |= code_.syndrome[other] ? bit : 0;
                plane += others() + 1;
            }
        }
        for (size_t quota = 0; quota < quotas_.size(); ++quota)
            quotas_.enforce(quota, [&](int32_t column) { ban(0, column); });
    }

    // The column may not join the cluster at this depth, nor any that grows from it.
    XOMINO_INLINE void ban(int depth, int32_t column) {
        if (!is_free_[column]) return;
        is_free_[column] = 0;
        banned_.push_back(column);
        if constexpr (kHasPlanes) {
            for (int64_t i = search_.columns_.starts[column]; i < search_.columns_.starts[column + 1]; ++i) {
                const uint32_t check = search_.columns_.columns[i];
                word_of(slots(depth, check / 256) + search_.slots_[i] * (others() + 1), check) &=
                    ~(uint64_t{1} << check % 64);
            }
        }
    }

    XOMINO_INLINE void descend() {
        for (int depth = 0; !has_enough();) {
            Frame& frame = frames_[depth];
            if (frame.branches.size()) {
                frame.taken = *frame.branches.first++;
                if (!is_free_[frame.taken]) continue;
                ban(depth, frame.taken);  // for its own cluster, which has it already, and for the later branches
                if (grow(depth)) ++depth;
                else ban_images(depth);
                continue;
            }
            if (depth-- == 0) return;
            poller_.spend(stride_ * 8);
            for (; banned_.size() > frame.bans; banned_.pop_back()) is_free_[banned_.back()] = 1;
            if (quotas_.size() > frame.quotas) quotas_.shrink_to(frame.quotas);
            if (frame.keeps_quotas) quotas_.put_back(frames_[depth].taken);
            ban_images(depth);
        }
    }

    // Takes the frame's column. Gives whether the larger cluster is to be searched, and if so, sets its frame up.
    XOMINO_INLINE bool grow(int depth) {
        const Frame& frame = frames_[depth];
        const int32_t column = frame.taken;
        const Span checks = search_.columns_[column];
        const int64_t cost = frame.cost + code_.costs[column];
        // Until the split, every share must see the same clusters, whatever its own ceiling.
        const int64_t budget = (depth < job_.split_size ? job_.split_ceiling : job_.ceiling) - cost;
        if (budget < 0) return false;
        ++outcome_.nodes;
        int unsatisfied = frame.unsatisfied + checks.size();
        for (int32_t check : checks) unsatisfied -= 2 * is_unsatisfied(depth, check);
        if (!unsatisfied) {
            if (cost <= job_.ceiling && (depth >= job_.split_size || job_.part == 0)) keep_if_wanted(depth + 1);
            return false;
        }
        const int64_t columns_left =
            std::min<int64_t>(search_.least_cost_ == 1 ? budget : budget / search_.least_cost_, code_.checks.width);
        if (unsatisfied > columns_left * search_.most_checks_) return false;

        const int64_t slack = columns_left * kWhole - toggle(depth, column);
        if (slack < 0) return false;
        if (depth + 1 == job_.split_size && numbered_++ % job_.parts != job_.part) return false;

        Frame& next = frames_[depth + 1];
        next.cost = cost;
        next.unsatisfied = unsatisfied;
        next.bans = banned_.size();
        next.quotas = quotas_.size();
        // Near the leaves, the quotas would take longer to keep than they save.
        next.keeps_quotas = frame.keeps_quotas && (depth < kMostSymmetricSize || slack >= kWhole);
        if (next.keeps_quotas) quotas_.take(column, [&](int32_t other) XOMINO_KERNEL { ban(depth + 1, other); });
        next.branches = code_.checks[tightest_check(depth + 1)];
        return true;
    }

    // Writes the planes of the cluster with this column, and gives its covering bound, in units of 1 / kWhole.
    XOMINO_INLINE int64_t toggle(int depth, int32_t column) {
        const size_t chunks = search_.chunks_;
        if constexpr (!kHasPlanes) {
            std::copy_n(planes_.begin() + depth * stride_, chunks, planes_.begin() + (depth + 1) * stride_);
            for (int32_t check : search_.columns_[column])
                word_of(syndrome(depth + 1) + check / 256, check) ^= uint64_t{1} << check % 64;
            return 0;
        } else {
            const int width = search_.width_;
            const Plane* change =
                reinterpret_cast<const Plane*>(search_.toggles_.data()) + column * chunks * (1 + width * others());
            int64_t bound = 0;
            for (size_t chunk = 0; chunk < chunks; ++chunk) {
                const Plane unsatisfied = syndrome(depth + 1)[chunk] = syndrome(depth)[chunk] ^ *change++;
                const Plane* from = slots(depth, chunk);
                Plane* to = slots(depth + 1, chunk);
                // reaches[k]: some free column of the check has at least k other checks that are unsatisfied.
                Plane reaches[kOwnLevels + 1] = {};
                for (int slot = 0; slot < width; ++slot) {
                    Plane at_least[kOwnLevels + 1] = {* to++ = *from++};
                    for (int other = 0; other < others(); ++other) {
                        const Plane neighbor = *to++ = *from++ ^ *change++;
#pragma GCC unroll 4
                        for (int k = kOwnLevels; k > 0; --k) at_least[k] |= at_least[k - 1] & neighbor;
                    }
#pragma GCC unroll 5
                    for (int k = 0; k <= kOwnLevels; ++k) reaches[k] |= at_least[k];
                }
                if (any_bit(unsatisfied & ~reaches[0])) return INT64_MAX / 2;
                bound += count_ones(unsatisfied) * kWhole;
#pragma GCC unroll 4
                for (int k = 1; k <= kOwnLevels; ++k)
                    bound -= count_ones(unsatisfied & reaches[k]) * (share_[k - 1] - share_[k]);
            }
            return bound;
        }
    }

    // An unsatisfied check with the fewest free columns.
    XOMINO_INLINE int32_t tightest_check(int depth) {
        int32_t best = 0;
        int fewest = INT32_MAX;
        for (size_t chunk = 0; chunk < search_.chunks_; ++chunk) {
            Plane candidates = syndrome(depth)[chunk];
            if (!any_bit(candidates)) continue;
            int score = 0;
            if constexpr (kHasPlanes) score = keep_tightest(slots(depth, chunk), candidates);
            for (int word = 0; word < 4; ++word)
                for (uint64_t rest = candidates[word]; rest; rest &= rest - 1) {
                    const int32_t check = chunk * 256 + word * 64 + __builtin_ctzll(rest);
                    if constexpr (!kHasPlanes) score = code_.checks[check].size();
                    if (score < fewest) {
                        fewest = score;
                        best = check;
                    }
                    if constexpr (kHasPlanes) break;
                }
        }
        return best;
    }

    // Narrows the candidates to those with the fewest free columns, and gives that number. All are counted at once.
    XOMINO_INLINE int keep_tightest(const Plane* plane, Plane& candidates) {
        constexpr int kBits = 6;
        Plane count[kBits] = {};
        for (int slot = 0; slot < search_.width_; ++slot, plane += others() + 1) {
            Plane carry = *plane;
#pragma GCC unroll 6
            for (int bit = 0; bit < kBits - 1; ++bit) {
                const Plane next = count[bit] & carry;
                count[bit] ^= carry;
                carry = next;
            }
            count[kBits - 1] |= carry;
        }
        int score = 0;
#pragma GCC unroll 6
        for (int bit = kBits - 1; bit >= 0; --bit) {
            const Plane without = candidates & ~count[bit];
            const uint64_t are_any = -uint64_t{any_bit(without)};
            candidates &= ~(count[bit] & are_any);
            score |= ~are_any & 1 << bit;
        }
        return score;
    }

    // The frame's branch has been searched, so no word of interest contains an image of that cluster.
    XOMINO_INLINE void ban_images(int depth) {
        if (depth == 0 && code_.roots.height()) return;  // the whole orbit is about to be banned
        if (depth < kMostSymmetricSize && code_.symmetries.height() && frames_[depth].branches.size())
            add_images(depth);
    }

    void add_images(int depth) {
        const auto is_in_cluster = [&](int32_t column) {
            return std::any_of(&frames_[0], &frames_[depth], [&](const Frame& frame) { return frame.taken == column; });
        };
        for (int32_t index = 0; index < code_.symmetries.height(); ++index) {
            const int32_t* const image = code_.symmetries[index].begin();
            int64_t room = depth;
            bool can_be_met = true;
            for (int i = 0; i <= depth; ++i) {
                const int32_t column = image[frames_[i].taken];
                if (is_in_cluster(column)) --room;
                else can_be_met &= is_free_[column];
            }
            if (!can_be_met) continue;
            if (room < 0) {  // the cluster itself holds the image, so the remaining branches are of no interest
                frames_[depth].branches = {};
                return;
            }
            for (int i = 0; i <= depth; ++i)
                if (const int32_t column = image[frames_[i].taken]; !is_in_cluster(column))
                    quotas_.add_member(column, 1);
            quotas_.close(room);
            quotas_.enforce(quotas_.size() - 1, [&](int32_t column) { ban(depth, column); });
        }
    }

    void keep_if_wanted(int size) {
        std::vector<int32_t> word, flipped;
        for (int i = 0; i < size; ++i) {
            word.push_back(frames_[i].taken);
            for (int32_t observable : search_.observed_by_[word.back()]) flipped.push_back(observable);
        }
        std::sort(flipped.begin(), flipped.end());
        bool is_wanted = !code_.observables.height() || flipped.size() % 2;
        for (size_t i = 0; i + 1 < flipped.size(); i += 2) is_wanted |= flipped[i] != flipped[i + 1];
        if (is_wanted) outcome_.words.push_back(std::move(word));
    }

    const ClusterSearch& search_;
    const SparseCode& code_;
    const ClusterJob job_;
    Poller& poller_;
    const int others_;
    const size_t chunk_planes_;   // the free and neighbor planes of one chunk
    const size_t stride_;         // all the planes of one cluster
    int64_t share_[kLevels + 1];  // of a check, by how many other unsatisfied checks its best column has
    std::vector<Frame> frames_;
    std::vector<Chunk> planes_;
    std::vector<uint8_t> is_free_;
    std::vector<int32_t> banned_;
    Quotas quotas_;
    int64_t numbered_ = 0;
    ClusterOutcome outcome_;
};

ClusterSearch::ClusterSearch(SparseCode code)
    : code_(std::move(code)),
      columns_(code_.checks.transposed()),
      slots_(columns_.columns.size()),
      observed_by_(code_.observables.transposed()),
      least_cost_(*std::min_element(code_.costs.begin(), code_.costs.end())),
      chunks_(std::max(1, (code_.checks.height() + 255) / 256)) {
    std::vector<int64_t> next_entry = columns_.starts;  // of each column, whose checks are in rising order
    for (int32_t check = 0; check < code_.checks.height(); ++check) {
        int32_t slot = 0;
        for (int32_t column : code_.checks[check]) slots_[next_entry[column]++] = slot++;
    }
    for (int32_t check = 0; check < code_.checks.height(); ++check)
        width_ = std::max(width_, code_.checks[check].size());
    for (int32_t column = 0; column < columns_.height(); ++column)
        most_checks_ = std::max(most_checks_, columns_[column].size());
    const double bytes = double(columns_.height()) * chunks_ * (1 + width_ * (most_checks_ - 1.0)) * sizeof(Chunk);
    if (most_checks_ > 1 && bytes <= kMostToggleBytes) build_planes();
}

void ClusterSearch::build_planes() {
    const size_t others = most_checks_ - 1, per_chunk = 1 + width_ * others;
    toggles_.resize(columns_.height() * chunks_ * per_chunk);
    for (int32_t column = 0; column < columns_.height(); ++column) {
        const auto flip = [&](int32_t check, size_t plane) {
            toggles_[(column * chunks_ + check / 256) * per_chunk + plane].word[check % 256 / 64] ^= uint64_t{1}
                                                                                                     << check % 64;
        };
        // Each check that the column changes is a neighbor of the other checks of each of its columns.
        for (int32_t changed : columns_[column]) {
            flip(changed, 0);
            for (int32_t shared : code_.checks[changed]) {
                const Span checks = columns_[shared];
                const int place = std::find(checks.begin(), checks.end(), changed) - checks.begin();
                for (int i = 0; i < checks.size(); ++i)
                    if (i != place)
                        flip(checks.first[i], 1 + slots_[columns_.starts[shared] + i] * others + place - (place > i));
            }
        }
    }
}

namespace {

template <int Others>
ClusterOutcome walk(const ClusterSearch& search, const ClusterJob& job, Poller& poller) {
    ClusterWalk<Others> own(search, job, poller);
    ClusterOutcome outcome;
    dispatch([&](auto) XOMINO_KERNEL { outcome = own.run(); });
    return outcome;
}

}  // namespace

ClusterOutcome ClusterSearch::run(const ClusterJob& job, Poller& poller) const {
    if (toggles_.empty()) return walk<kNoPlanes>(*this, job, poller);
    if (most_checks_ == 3) return walk<2>(*this, job, poller);
    if (most_checks_ == 4) return walk<3>(*this, job, poller);
    return walk<kManyOthers>(*this, job, poller);
}

}  // namespace xomino
