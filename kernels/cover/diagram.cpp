// A node is a state and its first empty cell, and an edge is an option. A node's *forward* count is of the paths from
// the root to it, and its *backward* count of those from it to the sink. An edge is in as many solutions as the forward
// count of its tail times the backward count of its head. Only at a dead end can a count exceed the number of
// solutions, and there it is never used, so counts may overflow freely.
//
// The whole graph may not fit in memory. So it is built in *segments*, and only the nodes between those are kept. On
// the way back, each segment is built again.
#include "cover/diagram.hpp"

#include <map>
#include <utility>

#include "common/digits.hpp"
#include "common/numbering.hpp"

namespace xomino {
namespace {

constexpr uint32_t kNone = UINT32_MAX;

struct Edge {
    uint32_t tail;
    uint32_t head;
    int32_t option;  // or -1, from the root or to the sink
};

// The nodes that have been reached but not left, with their forward counts. Before the first segment there are none.
template <class S>
struct Cut {
    std::vector<std::pair<int32_t, S>> nodes;
    std::vector<uint64_t> forward;

    size_t bytes() const { return nodes.size() * sizeof nodes[0] + forward.size() * 8; }
};

// The graph from one cut on, as far as fits. Its first nodes are those of that cut, or the root.
template <class S>
class Segment {
public:
    Segment(const FirstCell& first_cell, const DiagramQuestion& question, const Cut<S>& from, Poller& poller)
        : first_cell_(first_cell), digits_(question.digits), poller_(poller) {
        if (from.nodes.empty()) add_starts(question);
        for (const auto& [at, state] : from.nodes) node_of(at, state);
        std::copy(from.forward.begin(), from.forward.end(), forward_.begin());
        first_nodes_ = std::max<size_t>(from.nodes.size(), 1);
        // One cell is always done, so that each segment gets further than the one before.
        for (bool is_first = true; !layers_.empty() && (is_first || bytes() < question.most_bytes / 4);
             is_first = false)
            leave_first_layer(question.most_bytes / 2);
        for (const auto& [at, layer] : layers_)
            last_nodes_.insert(last_nodes_.end(), layer.nodes.begin(), layer.nodes.end());
        if (sink_ != kNone) last_nodes_ = {sink_};
    }

    bool is_last() const { return layers_.empty(); }

    Cut<S> next_cut() const {
        Cut<S> cut;
        for (const auto& [at, layer] : layers_)
            for (const S& state : layer.states.keys()) cut.nodes.emplace_back(at, state);
        for (uint32_t node : last_nodes_) cut.forward.insert(cut.forward.end(), forward(node), forward(node) + digits_);
        return cut;
    }

    // Takes the backward counts of the last nodes, and turns them into those of the first nodes.
    void add_frequencies(std::vector<uint64_t>& at_cut, std::vector<uint64_t>& frequencies) const {
        std::vector<uint64_t> backward(forward_.size());
        for (size_t i = 0; i < last_nodes_.size(); ++i)
            std::copy_n(&at_cut[i * digits_], digits_, &backward[last_nodes_[i] * digits_]);
        for (auto edge = edges_.rbegin(); edge != edges_.rend(); ++edge) {
            const uint64_t* const ahead = &backward[edge->head * digits_];
            add_digits(&backward[edge->tail * digits_], ahead, digits_);
            if (edge->option >= 0)
                add_product(&frequencies[edge->option * digits_], ahead, forward(edge->tail), digits_);
            poller_.spend(8 * digits_ * digits_);
        }
        at_cut.assign(backward.begin(), backward.begin() + first_nodes_ * digits_);
    }

    // Each walker stands on one of the last nodes, with a rank among the paths to it, and goes back to a first node.
    // The paths through a node's last edge have the lowest ranks, then those through the edge before, and so on.
    void walk_back(std::vector<uint32_t>& places, std::vector<uint64_t>& ranks,
                   std::vector<std::vector<int32_t>>& solutions) const {
        std::vector<uint32_t> first_walker(forward_.size() / digits_, kNone);  // a linked list for each node
        std::vector<uint32_t> next_walker(places.size());
        const auto put = [&](uint32_t walker, uint32_t node) {
            places[walker] = node;
            next_walker[walker] = std::exchange(first_walker[node], walker);
        };
        for (uint32_t walker = 0; walker < places.size(); ++walker) put(walker, last_nodes_.at(places[walker]));
        for (auto edge = edges_.rbegin(); edge != edges_.rend(); ++edge) {
            poller_.spend(4);
            for (uint32_t* link = &first_walker[edge->head]; *link != kNone; poller_.spend(8 * digits_)) {
                const uint32_t walker = *link;
                if (is_less(&ranks[walker * digits_], forward(edge->tail), digits_)) {
                    *link = next_walker[walker];
                    put(walker, edge->tail);
                    if (edge->option >= 0) solutions[walker].push_back(edge->option);
                } else {
                    subtract_digits(&ranks[walker * digits_], forward(edge->tail), digits_);
                    link = &next_walker[walker];
                }
            }
        }
    }

private:
    // The nodes that have the same first empty cell.
    struct Layer {
        Numbering<S> states;
        std::vector<uint32_t> nodes;
    };

    const uint64_t* forward(uint32_t node) const { return &forward_[node * digits_]; }

    // Vectors may hold twice their size, the backward counts come on top, and a node's state is kept while it is live.
    size_t bytes() const {
        return 2 * edges_.size() * sizeof(Edge) + forward_.size() * 24 + live_ * (2 * sizeof(S) + 32);
    }

    uint32_t new_node() {
        if (forward_.size() / digits_ == kNone) throw std::bad_alloc();
        forward_.resize(forward_.size() + digits_);
        return forward_.size() / digits_ - 1;
    }

    uint32_t node_of(int32_t at, const S& state) {
        Layer& layer = layers_[at];
        const uint32_t number = layer.states.number_of(state);
        if (number == layer.nodes.size()) {
            layer.nodes.push_back(new_node());
            ++live_;
        }
        return layer.nodes[number];
    }

    void add_edge(uint32_t tail, uint32_t head, int32_t option) {
        edges_.push_back({tail, head, option});
        add_digits(&forward_[head * digits_], forward(tail), digits_);
    }

    void add_starts(const DiagramQuestion& question) {
        const uint32_t root = new_node();
        forward_[0] = 1;
        for (const auto& [option, ways] : question.starts) {
            S state;
            const int32_t at = first_cell_.start(option, state);
            for (uint64_t way = 0; at >= 0 && way < ways; ++way) add_edge(root, node_of(at, state), option);
        }
    }

    bool has_a_move(const S& state, int32_t at) const {
        uint64_t fits = at == first_cell_.cells();
        const FirstCell::Cell& cell = first_cell_.cell(at);
        for (uint32_t batch = cell.first_batch; batch < cell.end_batch; ++batch)
            fits |= first_cell_.fitting(state, batch);
        return fits;
    }

    void leave_first_layer(size_t most_bytes) {
        const auto taken = layers_.extract(layers_.begin());
        const int32_t at = taken.key();
        const Layer& layer = taken.mapped();
        const FirstCell::Cell& cell = first_cell_.cell(at);
        if (at == first_cell_.cells()) sink_ = new_node();
        for (size_t number = 0; number < layer.nodes.size(); ++number) {
            const S& state = layer.states.keys()[number];
            if (sink_ != kNone && first_cell_.meets_lower_bounds(state.stock)) add_edge(layer.nodes[number], sink_, -1);
            for (uint32_t batch = cell.first_batch; batch < cell.end_batch; ++batch)
                for (uint64_t fits = first_cell_.fitting(state, batch); fits; fits &= fits - 1) {
                    const int bit = __builtin_ctzll(fits);
                    S next = state;
                    int32_t next_at = at;
                    if (first_cell_.take(next, next_at, batch, bit) && has_a_move(next, next_at))
                        add_edge(layer.nodes[number], node_of(next_at, next), first_cell_.option(batch, bit));
                }
            poller_.spend(256 + 8 * digits_);
            if (bytes() > most_bytes) throw std::bad_alloc();
        }
        live_ -= layer.nodes.size();
    }

    const FirstCell& first_cell_;
    const size_t digits_;
    Poller& poller_;
    std::map<int32_t, Layer> layers_;
    size_t live_ = 0;  // the nodes in those
    std::vector<Edge> edges_;
    std::vector<uint64_t> forward_;
    size_t first_nodes_ = 0;
    std::vector<uint32_t> last_nodes_;
    uint32_t sink_ = kNone;
};

template <class S>
DiagramAnswer walk(const FirstCell& first_cell, const DiagramQuestion& question, Poller& poller) {
    std::vector<Cut<S>> cuts(1);
    std::optional<Segment<S>> segment;
    size_t cut_bytes = 0;
    while (!segment.emplace(first_cell, question, cuts.back(), poller).is_last()) {
        cuts.push_back(segment->next_cut());
        cut_bytes += cuts.back().bytes();
        if (cut_bytes > question.most_bytes / 2) throw std::bad_alloc();
    }

    DiagramAnswer answer;
    if (question.wants_frequencies) answer.frequencies.resize(first_cell.options() * question.digits);
    answer.solutions.resize(question.ranks.size() / question.digits);
    std::vector<uint64_t> backward(question.digits);
    backward[0] = 1;
    std::vector<uint32_t> places(answer.solutions.size());
    std::vector<uint64_t> ranks = question.ranks;
    while (true) {
        if (question.wants_frequencies) segment->add_frequencies(backward, answer.frequencies);
        if (!places.empty()) segment->walk_back(places, ranks, answer.solutions);
        cuts.pop_back();
        if (cuts.empty()) return answer;
        segment.emplace(first_cell, question, cuts.back(), poller);
    }
}

}  // namespace

DiagramAnswer walk_diagram(const FirstCell& first_cell, const DiagramQuestion& question, Poller& poller) {
    DiagramAnswer answer;
    first_cell.with_state([&](auto state) { answer = walk<decltype(state)>(first_cell, question, poller); });
    return answer;
}

}  // namespace xomino
