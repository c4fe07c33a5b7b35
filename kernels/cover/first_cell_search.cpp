// The depth-first search of first_cell.hpp.
#include "cover/first_cell.hpp"

namespace xomino {
namespace {

// A hash table of lower bounds on the cost of finishing from a state. A full table forgets, which costs only time.
template <class S>
class Memo {
public:
    explicit Memo(size_t bytes) : most_(bytes / sizeof(Entry)), entries_(1 << 10) {}

    XOMINO_INLINE int64_t least_cost(const S& state, int32_t at) const {
        const Entry& entry = entries_[slot(state, at)];
        return entry.at == at && entry.state == state ? entry.least : 0;
    }
    void remember(const S& state, int32_t at, int64_t least) {
        // Growing fourfold holds the old table and the new at once: five times the entries.
        if (++stored_ > entries_.size() && entries_.size() * 5 <= most_) {
            std::vector<Entry> old(entries_.size() * 4);
            old.swap(entries_);
            for (const Entry& entry : old)
                if (entry.least) entries_[slot(entry.state, entry.at)] = entry;
        }
        entries_[slot(state, at)] = {state, least, at};
    }

private:
    struct Entry {
        S state;
        int64_t least;
        int32_t at;
    };
    XOMINO_INLINE size_t slot(const S& state, int32_t at) const {
        return ((state.hash() >> 32) + at * size_t{0x9e3779b1}) & (entries_.size() - 1);
    }

    size_t most_, stored_ = 0;
    std::vector<Entry> entries_;
};

// Backtracks with an explicit stack, which has a frame for each node on the way down from the root.
template <class S>
XOMINO_INLINE void descend(const FirstCell& first_cell, const Search& search, size_t memo_bytes, Outcome& outcome,
                           Poller& poller) {
    constexpr int64_t kNodesWorthRemembering = 8;
    struct Frame {
        S state;
        int32_t at;          // the first empty cell
        int32_t option;      // the one that led here, or -1 at a root with no first option
        uint32_t batch;      // the one being tried
        uint64_t fits;       // the options of that batch that fit and are not yet tried
        uint64_t path;       // a hash of the options down to the split depth, which assigns subtrees to parts
        uint64_t solutions;  // the search's total on entry
        int64_t cost;        // of the options taken
        int64_t nodes;       // the search's total on entry
    };
    std::vector<Frame> frames(first_cell.cells() + 2);
    Memo<S> memo(memo_bytes);
    std::vector<int32_t> chosen;
    int depth = -1;

    // Visits a node: reports it if it is a solution, and otherwise pushes a frame unless it is a dead end.
    const auto enter = [&](const S& state, int32_t at, int32_t option, int64_t cost, uint64_t path) XOMINO_KERNEL {
        if (depth < search.split_depth && !search.enters(depth + 1, path = mixed(path + option))) return;
        if (at == first_cell.cells()) {
            if (!first_cell.meets_lower_bounds(state.stock) || !search.reports(depth + 1)) return;
            ++outcome.solutions;
            if (!search.found) return;
            chosen.assign(1, option);
            for (int i = 0; i <= depth; ++i)
                if (frames[i].option >= 0) chosen.push_back(frames[i].option);
            return search.found(chosen);
        }
        uint32_t batch = first_cell.cell(at).first_batch;
        uint64_t fits = first_cell.fitting(state, batch);
        while (!fits && ++batch < first_cell.cell(at).end_batch) fits = first_cell.fitting(state, batch);
        if (!fits || cost + memo.least_cost(state, at) > search.ceiling->get()) return;
        frames[++depth] = {state, at, option, batch, fits, path, outcome.solutions, cost, outcome.nodes};
    };

    S state;
    if (const int32_t at = first_cell.start(search.first_option, state); at >= 0) {
        const int64_t cost = search.first_option < 0 ? 0 : first_cell.cost(search.first_option);
        if (cost <= search.ceiling->get()) enter(state, at, search.first_option, cost, 0);
    }
    while (depth >= 0) {
        Frame& frame = frames[depth];
        while (!frame.fits && ++frame.batch < first_cell.cell(frame.at).end_batch)
            frame.fits = first_cell.fitting(frame.state, frame.batch);
        const int bit = frame.fits ? __builtin_ctzll(frame.fits) : 0;
        const int32_t option = frame.fits ? first_cell.option(frame.batch, bit) : 0;
        const int64_t ceiling = search.ceiling->get();
        // A cell's options are sorted by cost, so once one is too costly, all the rest are.
        if (!frame.fits || frame.cost + first_cell.cost(option) > ceiling) {
            // If the subtree had no solution, finishing from this state costs more than the ceiling leaves. Above the
            // split depth that does not follow, since other parts search some of the subtree.
            if (outcome.nodes - frame.nodes >= kNodesWorthRemembering && outcome.solutions == frame.solutions &&
                depth >= search.split_depth && ceiling >= frame.cost)
                memo.remember(frame.state, frame.at, ceiling - frame.cost + 1);
            --depth;
            continue;
        }
        if (!search.count_node(outcome)) return;
        poller.spend(64);
        frame.fits &= frame.fits - 1;
        state = frame.state;
        int32_t at = frame.at;
        if (first_cell.take(state, at, frame.batch, bit))
            enter(state, at, option, frame.cost + first_cell.cost(option), frame.path);
    }
    outcome.is_complete = true;
}

// Knuth's estimate: a random descent stands for as many nodes as the product of the choices on its way.
template <class S>
std::vector<double> sample(const FirstCell& first_cell, const std::vector<int32_t>& firsts, int64_t ceiling,
                           int descents, Poller& poller) {
    struct Child {
        S state;
        int32_t at;
        int64_t cost;
    };
    std::vector<double> nodes{1};
    std::vector<Child> children;
    uint64_t random = 0;
    for (int descent = 0; descent < descents; ++descent) {
        Child node{};
        node.at = first_cell.start(firsts.empty() ? -1 : firsts[descent % firsts.size()], node.state);
        double weight = std::max<double>(firsts.size(), 1) / descents;
        for (size_t depth = 1; node.at >= 0 && node.at < first_cell.cells() && weight < 1e200; ++depth) {
            children.clear();
            for (uint32_t batch = first_cell.cell(node.at).first_batch; batch < first_cell.cell(node.at).end_batch;
                 ++batch)
                for (uint64_t fits = first_cell.fitting(node.state, batch); fits; fits &= fits - 1) {
                    Child child = node;
                    child.cost += first_cell.cost(first_cell.option(batch, __builtin_ctzll(fits)));
                    if (child.cost <= ceiling && first_cell.take(child.state, child.at, batch, __builtin_ctzll(fits)))
                        children.push_back(child);
                }
            poller.spend(children.size() * 64 + 64);
            if (children.empty()) break;
            nodes.resize(std::max(nodes.size(), depth + 1));
            nodes[depth] += weight *= children.size();
            node = children[(random = mixed(random)) % children.size()];
        }
    }
    return nodes;
}

}  // namespace

void FirstCell::search(const Search& search, size_t memo_bytes, Outcome& outcome, Poller& poller) const {
    with_state([&](auto state) {
        dispatch([&](auto) XOMINO_KERNEL { descend<decltype(state)>(*this, search, memo_bytes, outcome, poller); });
    });
}

std::vector<double> FirstCell::estimate(const std::vector<int32_t>& first_options, int64_t ceiling, int descents,
                                        Poller& poller) const {
    std::vector<double> nodes;
    with_state([&](auto state) { nodes = sample<decltype(state)>(*this, first_options, ceiling, descents, poller); });
    return nodes;
}

}  // namespace xomino
