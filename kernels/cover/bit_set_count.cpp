// Counts small covers, branching on the item with the fewest options. The live options are a bit set of a few words,
// so taking an option is one AND, and nothing needs undoing.
#include <array>

#include "common/simd.hpp"
#include "cover/cover.hpp"

namespace xomino {
namespace {

constexpr int kMostWords = 8, kMostExactItems = 64;

template <int W>
XOMINO_INLINE void count(const Cover& cover, const Search& search, Outcome& outcome, Poller& poller) {
    using Set = std::array<uint64_t, W>;
    struct Option {
        Set allows;       // the options that do not clash with it
        uint64_t leaves;  // the exact items that it does not cover
    };
    const int32_t size = cover.options.height();
    Set all = {}, users[kMostExactItems] = {};
    for (int32_t option = 0; option < size; ++option) all[option / 64] |= uint64_t{1} << option % 64;
    std::vector<Option> storage(size, {all, ~uint64_t{0}});
    Option* const options = storage.data();

    std::vector<std::vector<std::pair<int32_t, int32_t>>> uses(cover.options.width);  // an option and its color
    for (int32_t option = 0; option < size; ++option)
        for (int64_t entry = cover.options.starts[option]; entry < cover.options.starts[option + 1]; ++entry)
            uses[cover.options.columns[entry]].emplace_back(option, cover.colors[entry]);
    int exact = 0;
    for (int32_t item = 0; item < cover.options.width; ++item) {
        for (const auto& [option, color] : uses[item]) {
            for (const auto& [other, its_color] : uses[item])
                if (!color || color != its_color) options[option].allows[other / 64] &= ~(uint64_t{1} << other % 64);
            if (!cover.is_exact(item)) continue;
            users[exact][option / 64] |= uint64_t{1} << option % 64;
            options[option].leaves &= ~(uint64_t{1} << exact);
        }
        exact += cover.is_exact(item);
        poller.spend(uses[item].size() * uses[item].size());
    }

    // A node waits on the stack with the options of its best item, and only if that has some.
    struct Node {
        Set live, choices;
        uint64_t open, path;
        int depth;
    };
    std::vector<Node> stack(size + 2);
    Node* top = stack.data();
    uint64_t solutions = 0;
    const int split_depth = search.split_depth;
    const auto push = [&](const Set& live, uint64_t open, uint64_t path, int depth) XOMINO_KERNEL {
        if (depth <= split_depth && (!search.enters(depth, path = mixed(path)) || (!open && !search.reports(depth))))
            return;
        if (!open) return void(++solutions);
        uint32_t least = UINT32_MAX;
        for (uint64_t rest = open; rest; rest &= rest - 1) {
            const uint32_t item = __builtin_ctzll(rest);
            uint32_t ways = 0;
            for (int w = 0; w < W; ++w) ways += __builtin_popcountll(live[w] & users[item][w]);
            least = std::min(least, ways << 8 | item);
        }
        for (int w = 0; w < W; ++w) top->live[w] = live[w], top->choices[w] = live[w] & users[least & 63][w];
        top->open = open, top->path = path, top->depth = depth;
        top += least >= 256;
    };

    const uint64_t open = exact < 64 ? (uint64_t{1} << exact) - 1 : ~uint64_t{0};
    if (search.first_option < 0) push(all, open, 0, 0);
    else push(options[search.first_option].allows, open & options[search.first_option].leaves, 0, 0);
    for (; top != stack.data(); poller.spend(128)) {
        Node& node = top[-1];
        int word = W - 1, taken = 0;
        for (int w = W - 1; w--;) word = node.choices[w] ? w : word;
        const int option = word * 64 + __builtin_ctzll(node.choices[word]);
        for (int w = 0; w < W; ++w) taken += __builtin_popcountll(node.choices[w]);
        node.choices[word] &= node.choices[word] - 1;
        Set live;
        for (int w = 0; w < W; ++w) live[w] = node.live[w] & options[option].allows[w];
        top -= taken == 1;
        push(live, node.open & options[option].leaves, node.path + option, node.depth + 1);
        outcome.solutions = solutions;
        if (!search.count_node(outcome)) return;
    }
    outcome.solutions = solutions, outcome.is_complete = true;
}

}  // namespace

bool suits_bit_sets(const Cover& cover) {
    int exact = 0;
    for (int32_t item = 0; item < cover.options.width; ++item) {
        if (cover.upper[item] != 1) return false;
        exact += cover.is_exact(item);
    }
    const bool is_small = exact <= kMostExactItems && cover.options.height() <= 64 * kMostWords;
    return is_small && cover.has_exact_item_in_each_option();
}

void count_by_bit_sets(const Cover& cover, const Search& search, Outcome& outcome, Poller& poller) {
    const auto run = [&](auto words) {
        dispatch([&](auto) XOMINO_KERNEL { count<words()>(cover, search, outcome, poller); });
    };
    const int words = (cover.options.height() + 63) / 64;
    if (words <= 2) run(Width<2>{});
    else if (words == 3) run(Width<3>{});
    else if (words == 4) run(Width<4>{});
    else run(Width<kMostWords>{});
}

}  // namespace xomino
