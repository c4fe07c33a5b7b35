// Fewest options on bit sets, for covers of any size. Each item has the set of its options, so a node costs its open
// items times the words of a set. Whenever few options are still live they are numbered afresh, and the sets shrink.
#include <algorithm>
#include <deque>

#include "common/simd.hpp"
#include "cover/cover.hpp"

namespace xomino {
namespace {

constexpr int kLongest = 16;                 // words of a set, up to which the loops are unrolled
constexpr uint64_t kWaysWorthNarrowing = 6;  // below a node with fewer, the new sets would not repay their building
constexpr size_t kMostWords = 1 << 22;       // of all the sets of one numbering, and of a stack of nodes

struct OutOfNodes {};

// The words of a set of so many options, rounded up to a length that has its own loop.
int words_for(size_t options) {
    int words = 1;
    while (size_t(words) * 64 < options) words += words < kLongest ? words : 4;
    return words;
}

// Some of the cover's options, each with a bit. They go to the words in turn, so that setting one bit after another
// need not wait for the last.
struct Numbering {
    int words;
    std::vector<int32_t> options;
    std::vector<uint64_t> users;  // by item
    std::vector<uint64_t> sets;   // by depth: the live options, and those of the branching item not yet tried
};

// The item that counts the gaps, or -1. It may be covered several times, and each of its options has just one more
// item.
int32_t gap_item(const Cover& cover) {
    std::vector<int32_t> uses(cover.options.width), as_gap(cover.options.width);
    for (int32_t option = 0; option < cover.options.height(); ++option) {
        const auto items = cover.options[option];
        for (int32_t item : items) {
            ++uses[item];
            as_gap[item] += items.end() - items.begin() == 2;
        }
    }
    for (int32_t item = cover.options.width; item--;)
        if (cover.upper[item] > 1 && uses[item] && as_gap[item] == uses[item]) return item;
    return -1;
}

class Narrowing {
public:
    // With `levels` it samples: it takes one branch of each node, and adds up how many nodes that stands for.
    Narrowing(const Cover& cover, bool defers_gaps, const Search& search, Outcome& outcome, Poller& poller,
              std::vector<double>* levels)
        : cover_(cover), search_(search), outcome_(outcome), poller_(poller), levels_(levels) {
        if (defers_gaps) find_optional_items();
        std::vector<uint64_t> state(item_words_ = cover.options.width / 64 + 1);
        int exact = 0;
        for (int32_t item = 0; item < cover.options.width; ++item) {
            exact += cover.is_exact(item);
            state[item / 64] |= uint64_t{cover.is_exact(item)} << item % 64;
            const bool is_counted = cover.upper[item] > 1;
            counter_of_.push_back(is_counted ? state.size() : 0);
            if (is_counted) counted_.push_back(item), state.push_back(0);
        }
        stride_ = state.size();
        states_ = std::move(state);
        states_.resize((exact + 2) * stride_);
        paths_.resize(exact + 2);
        taken_.resize(exact + 2);

        Numbering& all = numberings_.emplace_back();
        for (int32_t option = 0; option < cover.options.height(); ++option) {
            const auto items = cover.options[option];
            if (std::all_of(items.begin(), items.end(), [&](int32_t item) { return cover.upper[item] > 0; }))
                all.options.push_back(option);
        }
        fill(all, 0);
    }

    // Searches all that holds this option; or all, for -1.
    void run(int32_t first_option, double weight) {
        Numbering& all = numberings_[0];
        weight_ = weight, root_ = first_option >= 0;
        if (root_) {
            if (!std::binary_search(all.options.begin(), all.options.end(), first_option)) return;
            if (!take<0>(all, first_option, 0)) return;
            paths_[1] = 0;
        }
        explore(0, root_);
    }

private:
    void find_optional_items() {
        gaps_ = gap_item(cover_);
        optional_.resize(cover_.options.width / 64 + 1);
        for (int32_t option = 0; option < cover_.options.height(); ++option) {
            const auto items = cover_.options[option];
            if (std::find(items.begin(), items.end(), gaps_) == items.end()) continue;
            for (int32_t item : items) optional_[item / 64] |= uint64_t{1} << item % 64;
        }
    }

    static uint64_t* live_at(Numbering& numbering, int words, int depth) {
        return numbering.sets.data() + size_t(depth) * 2 * words;
    }

    // Builds the sets for its options, all of which are live at this depth.
    XOMINO_INLINE void fill(Numbering& numbering, int depth) {
        const size_t size = numbering.options.size(), words = numbering.words = words_for(size);
        numbering.users.assign(cover_.options.width * words, 0);
        numbering.sets.resize(paths_.size() * 2 * words);
        uint64_t *const users = numbering.users.data(), *const live = live_at(numbering, words, depth);
        std::fill_n(live, words, 0);
        uint64_t bit = 1, word = 0;
        for (int32_t option : numbering.options) {
            for (int32_t item : cover_.options[option]) users[item * words + word] |= bit;
            live[word] |= bit;
            if (++word == words) word = 0, bit <<= 1;
        }
        poller_.spend(size * 16 + numbering.users.size());
    }

    // Searches below a node. `tier` says which numbering holds its options.
    void explore(size_t tier, int depth) {
        const auto run = [&](auto words) { dispatch([&](auto) XOMINO_KERNEL { descend<words()>(tier, depth); }); };
        switch (numberings_[tier].words) {
            case 1: return run(Width<1>{});
            case 2: return run(Width<2>{});
            case 4: return run(Width<4>{});
            case 8: return run(Width<8>{});
            case kLongest: return run(Width<kLongest>{});
            default: return run(Width<0>{});
        }
    }

    // W is the words of a set, or 0 for any number.
    template <int W>
    XOMINO_INLINE void descend(size_t tier, const int top) {
        Numbering& numbering = numberings_[tier];
        const int words = W ? W : numbering.words;
        for (int depth = branch<W>(tier, top) ? top : -1; depth >= top;) {
            uint64_t* const choices = live_at(numbering, words, depth) + words;
            int word = 0;
            while (word < words && !choices[word]) ++word;
            if (word == words) {
                --depth;
                continue;
            }
            const int32_t option = numbering.options[__builtin_ctzll(choices[word]) * words + word];
            choices[word] &= choices[word] - 1;
            if (!search_.count_node(outcome_)) throw OutOfNodes();
            poller_.spend(64 * words);
            if (take<W>(numbering, option, depth) && branch<W>(tier, depth + 1)) ++depth;
        }
    }

    // Makes the node below this depth. False if the option covers an item too often.
    template <int W>
    XOMINO_INLINE bool take(Numbering& numbering, int32_t option, int depth) {
        const int words = W ? W : numbering.words;
        const size_t stride = stride_;
        uint64_t* __restrict const state = &states_[(depth + 1) * stride];
        uint64_t* __restrict const live = live_at(numbering, words, depth + 1);
        const uint64_t* __restrict const users = numbering.users.data();
        for (size_t w = 0; w < stride; ++w) state[w] = state[w - stride];
        for (int w = 0; w < words; ++w) live[w] = live[w - 2 * words];
        for (uint32_t item : cover_.options[option]) {
            if (const int32_t counter = counter_of_[item]) {
                if (int64_t(++state[counter]) < cover_.upper[item]) continue;
                if (int64_t(state[counter]) > cover_.upper[item]) return false;
            }
            state[item / 64] &= ~(uint64_t{1} << item % 64);
            for (int w = 0; w < words; ++w) live[w] &= ~users[item * words + w];
        }
        taken_[depth] = option;
        if (depth - root_ < search_.split_depth) paths_[depth + 1] = mixed(paths_[depth] + option);
        return true;
    }

    // Looks at a new node, and says whether its choices are left for the caller to try.
    template <int W>
    XOMINO_INLINE bool branch(size_t tier, int depth) {
        if (!search_.enters(depth - root_, paths_[depth])) return false;
        Numbering& numbering = numberings_[tier];
        const int words = W ? W : numbering.words;
        const uint64_t* const state = &states_[depth * stride_];
        uint64_t* const live = live_at(numbering, words, depth);
        const bool has_gaps_left = gaps_ >= 0 && int64_t(state[counter_of_[gaps_]]) < cover_.upper[gaps_];
        const uint64_t least = has_gaps_left ? item_with_fewest_options<W, true>(numbering, depth)
                                             : item_with_fewest_options<W, false>(numbering, depth);
        if (!(least >> 32)) return false;
        if (least == UINT64_MAX) {
            if (meets_lower_bounds(state) && search_.reports(depth - root_)) report(depth);
            return false;
        }
        // Narrow when the sets are long, and at least half of their bits are dead.
        if ((W == 0 || W > 4) && least >> 32 >= kWaysWorthNarrowing && !levels_) {
            size_t size = 0;
            for (int w = 0; w < words; ++w) size += __builtin_popcountll(live[w]);
            if (size <= size_t(words) * 32) return narrow(tier, depth), false;
        }
        for (int w = 0; w < words; ++w) live[words + w] = live[w] & numbering.users[uint32_t(least) * words + w];
        if (levels_) sample(live + words, least >> 32, depth + 1);
        return true;
    }

    // The number of options of the open item with the fewest, and then that item. One with a single option will do.
    //
    // An item that may be left as a gap seems to have few options. But its gap rules almost nothing out, so a branch on
    // it repeats the whole search below. With `kDefersGaps`, it is chosen only if no other is left. Those that nothing
    // else can cover are only counted: if they outnumber the gaps that are left, the node is dead.
    template <int W, bool kDefersGaps>
    XOMINO_INLINE uint64_t item_with_fewest_options(Numbering& numbering, int depth) const {
        const int words = W ? W : numbering.words;
        const uint64_t *const live = live_at(numbering, words, depth), *const users = numbering.users.data();
        const uint64_t* const state = &states_[depth * stride_];
        const auto ways_of = [&](size_t item) XOMINO_KERNEL {
            uint64_t ways = 0;
            for (int w = 0; w < words; ++w) ways += __builtin_popcountll(live[w] & users[item * words + w]);
            return ways;
        };
        uint64_t least = UINT64_MAX;
        for (size_t i = 0; i < item_words_; ++i)
            for (uint64_t open = state[i] & (kDefersGaps ? ~optional_[i] : UINT64_MAX); open; open &= open - 1) {
                const size_t item = i * 64 + __builtin_ctzll(open);
                const uint64_t ways = ways_of(item);
                if (ways <= 1) return ways << 32 | item;
                least = std::min(least, ways << 32 | item);
            }
        if (!kDefersGaps) return least;

        for (int32_t item : counted_)
            if (int64_t(state[counter_of_[item]]) < cover_.lower[item] && !ways_of(item)) return 0;
        int64_t gaps_left = cover_.upper[gaps_] - state[counter_of_[gaps_]];
        uint64_t least_optional = UINT64_MAX;
        for (size_t i = 0; i < item_words_; ++i)
            for (uint64_t open = state[i] & optional_[i]; open; open &= open - 1) {
                const size_t item = i * 64 + __builtin_ctzll(open);
                const uint64_t ways = ways_of(item);
                gaps_left -= ways == 1;
                if (gaps_left < 0) return 0;
                least_optional = std::min(least_optional, ways << 32 | item);
            }
        return least == UINT64_MAX ? least_optional : least;
    }

    void report(int depth) {
        ++outcome_.solutions;
        if (search_.found) search_.found({taken_.begin(), taken_.begin() + depth});
    }

    bool meets_lower_bounds(const uint64_t* state) const {
        const auto is_met = [&](int32_t item) { return int64_t(state[counter_of_[item]]) >= cover_.lower[item]; };
        return std::all_of(counted_.begin(), counted_.end(), is_met);
    }

    // Searches below this node with only its live options.
    XOMINO_INLINE void narrow(size_t tier, int depth) {
        if (tier + 1 == numberings_.size()) numberings_.emplace_back();
        Numbering &wide = numberings_[tier], &narrow = numberings_[tier + 1];
        const uint64_t* const live = live_at(wide, wide.words, depth);
        narrow.options.clear();
        for (int w = 0; w < wide.words; ++w)
            for (uint64_t rest = live[w]; rest; rest &= rest - 1)
                narrow.options.push_back(wide.options[__builtin_ctzll(rest) * wide.words + w]);
        fill(narrow, depth);
        explore(tier + 1, depth);
    }

    // Keeps one of the choices, at random.
    void sample(uint64_t* choices, int64_t ways, size_t depth) {
        levels_->resize(std::max(levels_->size(), depth + 1));
        (*levels_)[depth] += weight_ = std::min(weight_ * ways, 1e200);
        int64_t skipped = (random_ = mixed(random_)) % ways;
        for (; ways; ++choices)
            for (uint64_t rest = *choices; rest; rest &= rest - 1, --ways)
                if (skipped--) *choices ^= rest & -rest;
    }

    const Cover& cover_;
    const Search& search_;
    Outcome& outcome_;
    Poller& poller_;
    std::vector<double>* const levels_;
    double weight_ = 0;
    uint64_t random_ = 0;
    int root_ = 0;  // the depth after the first option
    size_t item_words_, stride_;
    std::vector<uint64_t> states_;     // by depth: a bit for each open exact item, and then the counters
    std::vector<uint64_t> paths_;      // by depth
    std::vector<int32_t> taken_;       // by depth
    std::vector<int32_t> counter_of_;  // by item, its place in a state; 0 if it is covered at most once
    std::vector<int32_t> counted_;
    int32_t gaps_ = -1;                 // the item that counts the gaps, if those are deferred
    std::vector<uint64_t> optional_;    // a bit for each item that a gap can cover
    std::deque<Numbering> numberings_;  // the widest first
};

void count(const Cover& cover, bool defers_gaps, const Search& search, Outcome& outcome, Poller& poller) {
    try {
        Narrowing(cover, defers_gaps, search, outcome, poller, nullptr).run(search.first_option, 0);
        outcome.is_complete = true;
    } catch (const OutOfNodes&) {
    }
}

}  // namespace

bool suits_narrowing(const Cover& cover) {
    const size_t items = cover.options.width, words = words_for(cover.options.height());
    if (items * std::max(words, items) > kMostWords) return false;
    if (std::any_of(cover.colors.begin(), cover.colors.end(), [](int32_t color) { return color; })) return false;
    return cover.has_exact_item_in_each_option();
}

bool has_gaps(const Cover& cover) { return gap_item(cover) >= 0; }

void count_by_narrowing(const Cover& cover, const Search& search, Outcome& outcome, Poller& poller) {
    count(cover, false, search, outcome, poller);
}

void count_with_gaps_last(const Cover& cover, const Search& search, Outcome& outcome, Poller& poller) {
    count(cover, true, search, outcome, poller);
}

std::vector<double> estimate_narrowing(const Cover& cover, bool defers_gaps, int descents, Poller& poller) {
    std::vector<double> levels{1};
    const Search search{};
    Outcome outcome;
    Narrowing narrowing(cover, defers_gaps, search, outcome, poller, &levels);
    for (int descent = 0; descent < descents; ++descent) narrowing.run(-1, 1.0 / descents);
    return levels;
}

}  // namespace xomino
