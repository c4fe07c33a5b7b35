// The search of color_fill.hpp.
#include "cover/color_fill_tables.hpp"

namespace xomino {
namespace color_fill {
namespace {

// The numbers of solutions below some states. A new state replaces the one in its slot.
class Memo {
public:
    // Larger counts are not kept, so that no run can add up more solutions than a word holds.
    static constexpr uint64_t kMostCount = (uint64_t(1) << (64 - kFrontierBits)) - 1;

    explicit Memo(size_t most_bytes) : most_slots_(most_bytes / sizeof(Slot)), slots_(size_t(1) << 10) {}

    std::optional<uint64_t> find(uint64_t used, uint64_t frontier) const {
        const Slot& slot = slots_[index_of(used, frontier)];
        if (slot.used != used || slot.frontier != frontier) return {};
        return uint64_t(slot.count);
    }

    void store(uint64_t used, uint64_t frontier, uint64_t count) {
        if (count > kMostCount) return;
        if (++stored_ > slots_.size() && 4 * slots_.size() <= most_slots_) grow();
        slots_[index_of(used, frontier)] = {used, frontier, count};
    }

private:
    struct Slot {
        uint64_t used;  // never 0 in a state that is looked up, so an empty slot matches none
        uint64_t frontier : kFrontierBits;
        uint64_t count : 64 - kFrontierBits;
    };

    size_t index_of(uint64_t used, uint64_t frontier) const {
        return (used * 0x9e3779b97f4a7c15 + frontier) * 0xbf58476d1ce4e5b9 >> shift_;
    }

    void grow() {
        std::vector<Slot> old(4 * slots_.size());
        old.swap(slots_);
        shift_ -= 2;
        for (const Slot& slot : old)
            if (slot.used) slots_[index_of(slot.used, slot.frontier)] = slot;
    }

    size_t most_slots_, stored_ = 0;
    int shift_ = 64 - 10;
    std::vector<Slot> slots_;
};

// What the options so far leave for the rest.
struct State {
    uint64_t budget, used, frontier;
    int32_t patterns;  // the automaton's state

    static State first(const Tables& tables) { return {tables.budget, 0, 0, tables.first_state}; }

    State after(const Tables& tables, const Level& level, const Candidate& candidate) const {
        return {budget - candidate.spent, used + tables.stock_weights[candidate.stock],
                (frontier & level.kept) | candidate.frontier,
                tables.next_state[kPatterns * patterns + candidate.pattern]};
    }
};

// The options chosen so far.
struct Path {
    explicit Path(const Tables& tables)
        : left(tables.stocks), given(tables.levels.size()), chosen(tables.levels.size()) {}

    // Calls `visit` with each candidate that fits the level, until it returns false.
    template <class Visit>
    void for_each_fit(const Tables& tables, const Level& level, const State& state, Visit&& visit) const {
        const int32_t* const next_state = &tables.next_state[kPatterns * state.patterns];
        uint32_t colors = 0;
        for (int index = 0; index < level.known; ++index)
            colors = colors << 8 | (given[level.sources[index].depth] >> level.sources[index].shift & 0xff);
        const uint32_t bucket = level.bucket_of(colors);
        const Candidate* const candidates = level.candidates.data();
        const int32_t end = level.starts[bucket + 1];
        // Whether one fits cannot be predicted, so a word of them is tested without a branch.
        for (int32_t first = level.starts[bucket]; first < end; first += 64) {
            uint64_t fits = 0;
            for (int32_t index = std::min(end, first + 64) - 1; index >= first; --index) {
                const Candidate& candidate = candidates[index];
                const bool is_affordable = ((state.budget - candidate.spent) & kGuards) == kGuards;
                const bool is_completable = next_state[candidate.pattern] != kDead;
                fits = 2 * fits +
                       ((candidate.needs == colors) & (left[candidate.stock] > 0) & is_affordable & is_completable);
            }
            for (; fits; fits &= fits - 1)
                if (!visit(candidates[first + __builtin_ctzll(fits)])) return;
        }
    }

    void take(int depth, const Candidate& candidate) {
        --left[candidate.stock];
        given[depth] = candidate.gives;
        chosen[depth] = candidate.option;
    }

    std::vector<int32_t> left;    // of each stock
    std::vector<uint32_t> given;  // by depth: the colors of the cell's joints
    std::vector<int32_t> chosen;
};

class Filler {
public:
    Filler(const Tables& tables, const Search& search, const PartialReport& partial, size_t memo_bytes,
           Outcome& outcome, Poller& poller)
        : tables_(tables),
          search_(search),
          partial_(partial),
          outcome_(outcome),
          poller_(poller),
          path_(tables),
          memo_(memo_bytes),
          cells_(tables.levels.size()),
          uses_(cells_) {}

    void run() {
        if (cells_) fill(0, State::first(tables_));
        outcome_.is_complete = !has_ended_;
        report_deepest();
    }

private:
    static constexpr int64_t kNodesBetweenPolls = 1 << 12;
    static constexpr int64_t kLeastNodesKept = 4;  // a smaller subtree is searched as soon as it is looked up
    // A depth gives up the memo once its lookups have cost this many more nodes than they have saved.
    static constexpr int64_t kMemoCredit = 1 << 17;

    // What the memo has been worth at one depth.
    struct Use {
        int64_t misses = 0, hits = 0, nodes = 0;  // the nodes below the misses
        bool pays = true;
    };

    void fill(int depth, const State& state) {
        if (depth == search_.split_depth && !search_.enters(depth, hash_of_path(depth))) return;
        if (depth == cells_) return accept();
        if (depth > int(deepest_.size())) deepest_.assign(path_.chosen.begin(), path_.chosen.begin() + depth);
        if (!count_node()) return;
        Use& use = uses_[depth];
        // Above the split, a state's subtree holds only this part's share, which depends on the path to it.
        if (!tables_.has_exact_states || !use.pays || depth <= search_.split_depth) return branch(depth, state);
        if (const auto count = memo_.find(state.used, state.frontier)) {
            outcome_.solutions += *count;
            ++outcome_.merged;
            ++use.hits;
            return;
        }
        const Outcome before = outcome_;
        branch(depth, state);
        const uint64_t count = outcome_.solutions - before.solutions;
        const int64_t nodes = outcome_.nodes - before.nodes;
        if (nodes >= kLeastNodesKept && !(count && search_.found)) memo_.store(state.used, state.frontier, count);
        use.nodes += nodes;
        if (++use.misses % 1024 == 0)
            use.pays = double(use.hits) * use.nodes / use.misses + kMemoCredit > 2.0 * (use.misses + use.hits);
    }

    void branch(int depth, const State& state) {
        const Level& level = tables_.levels[depth];
        path_.for_each_fit(tables_, level, state, [&](const Candidate& candidate) {
            path_.take(depth, candidate);
            fill(depth + 1, state.after(tables_, level, candidate));
            ++path_.left[candidate.stock];
            return !has_ended_;
        });
    }

    uint64_t hash_of_path(int depth) const {
        uint64_t hash = 0;
        for (int above = 0; above < depth; ++above) hash = mixed(hash + path_.chosen[above]);
        return hash;
    }

    void accept() {
        if (!search_.reports(cells_)) return;
        ++outcome_.solutions;
        if (!search_.found) return;
        search_.found(path_.chosen);
        has_ended_ = search_.ceiling->get() < 0;
    }

    bool count_node() {
        if (!search_.count_node(outcome_)) has_ended_ = true;
        if (outcome_.nodes % kNodesBetweenPolls == 0) {
            report_deepest();
            poller_.spend(64 * kNodesBetweenPolls);
            if (search_.ceiling->get() < 0) has_ended_ = true;
        }
        return !has_ended_;
    }

    void report_deepest() {
        if (!partial_ || outcome_.solutions || deepest_.size() <= reported_ || int(deepest_.size()) < tables_.forced)
            return;
        reported_ = deepest_.size();
        partial_(deepest_);
    }

    const Tables& tables_;
    const Search& search_;
    const PartialReport& partial_;
    Outcome& outcome_;
    Poller& poller_;
    Path path_;
    Memo memo_;
    const int cells_;
    std::vector<Use> uses_;
    std::vector<int32_t> deepest_;
    size_t reported_ = 0;
    bool has_ended_ = false;
};

}  // namespace
}  // namespace color_fill

void search_color_fill(const Cover& cover, int32_t cells, FillOrder order, const Search& search,
                       const PartialReport& partial, size_t memo_bytes, Outcome& outcome, Poller& poller) {
    using namespace color_fill;
    const Tables tables = search.ceiling->get() < 0
                              ? Tables{}
                              : build_tables(cover, cells, order, search.first_option, search.seed, poller);
    Filler(tables, search, partial, memo_bytes, outcome, poller).run();
}

std::vector<double> estimate_color_fill(const Cover& cover, int32_t cells, FillOrder order, int descents,
                                        Poller& poller) {
    using namespace color_fill;
    // A single descent soon dies in these trees. So as many paths as descents go down together, and at each depth a
    // random sample of their children goes on (Rubinstein's stochastic enumeration).
    const Tables tables = build_tables(cover, cells, order, -1, 0, poller);
    std::vector<double> nodes{1};
    std::vector<std::pair<Path, State>> paths{{Path(tables), State::first(tables)}};
    uint64_t random = 0;
    for (size_t depth = 0; depth < tables.levels.size(); ++depth) {
        std::vector<std::pair<size_t, const Candidate*>> children;
        for (size_t parent = 0; parent < paths.size(); ++parent)
            paths[parent].first.for_each_fit(tables, tables.levels[depth], paths[parent].second,
                                             [&](const Candidate& child) {
                                                 children.emplace_back(parent, &child);
                                                 return true;
                                             });
        if (children.empty()) break;
        nodes.push_back(std::min(1e200, nodes.back() * children.size() / paths.size()));
        std::vector<std::pair<Path, State>> sample;
        for (size_t index = 0; index < std::min<size_t>(descents, children.size()); ++index) {
            random = mixed(random);
            std::swap(children[index], children[index + random % (children.size() - index)]);
            const auto [parent, child] = children[index];
            sample.emplace_back(paths[parent].first, paths[parent].second.after(tables, tables.levels[depth], *child));
            sample.back().first.take(depth, *child);
        }
        paths = std::move(sample);
        poller.spend(8 * children.size() + paths.size() * tables.stocks.size());
    }
    return nodes;
}

}  // namespace xomino
