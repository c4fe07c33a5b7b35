// Builds the tables of beam.hpp: a trie of the options that start at each cell, and the cells' checkerboard colors.
#include "cover/beam.hpp"

#include <algorithm>
#include <utility>

namespace xomino {

Beam::Beam(const Cover& cover, SparseRows neighbors, bool is_backward, Poller& poller)
    : cover_(cover),
      is_backward_(is_backward),
      neighbors_(std::move(neighbors)),
      variances_(pieces()),
      sizes_(pieces()) {
    SparseRows reordered{{0}, {}, cells()};
    for (int32_t at = 0; at < cells(); ++at) {
        for (int32_t other : neighbors_[place_of(at)]) reordered.columns.push_back(place_of(other));
        reordered.starts.push_back(reordered.columns.size());
        most_neighbors_ = std::max(most_neighbors_, reordered[at].size());
    }
    neighbors_ = std::move(reordered);
    color_cells();

    SparseRows rows = cover.options;
    for (int32_t& item : rows.columns) item = place_of(item);
    std::vector<std::vector<int32_t>> options_at(cells());
    for (int32_t option = 0; option < rows.height(); ++option) {
        std::sort(&rows.columns[rows.starts[option]], rows.columns.data() + rows.starts[option + 1]);
        const SparseRows::Span items = rows[option];
        const int32_t* const piece = std::lower_bound(items.begin(), items.end(), cells());
        if (piece == items.begin()) continue;
        const uint64_t size = piece - items.begin() < 64 ? uint64_t{1} << (piece - items.begin()) : 0;
        (piece == items.end() ? free_sizes_ : sizes_[*piece - cells()]) |= size;
        options_at[*items.begin()].push_back(option);
        longest_ = std::max(longest_, items.size());
        poller.spend(64);
    }
    for (auto& options : options_at) {
        add_trie(rows, options);
        poller.spend(options.size() * 256);
    }
}

void Beam::add_trie(const SparseRows& rows, std::vector<int32_t>& options) {
    std::sort(options.begin(), options.end(), [&](int32_t a, int32_t b) {
        return std::lexicographical_compare(rows[a].begin(), rows[a].end(), rows[b].begin(), rows[b].end());
    });
    std::vector<int32_t> path;  // the nodes of the last option
    const auto close_to = [&](size_t depth) {
        for (; path.size() > depth; path.pop_back()) nodes_[path.back()].skip = nodes_.size();
    };
    for (int32_t option : options) {
        const SparseRows::Span items = rows[option];
        int32_t shared = 0;
        while (shared < std::min<int32_t>(path.size(), items.size()) &&
               nodes_[path[shared]].item == items.first[shared])
            ++shared;
        close_to(shared);
        for (int32_t depth = shared; depth < items.size(); ++depth) {
            path.push_back(nodes_.size());
            nodes_.push_back({items.first[depth], 0, -1, int16_t(depth), 0, 0});
        }
        Node& last = nodes_[path.back()];
        last.option = option, last.sides = sides_of(items), last.imbalance = imbalance_of(items);
        if (last.item >= cells())
            variances_[last.item - cells()] =
                std::max(variances_[last.item - cells()], last.imbalance * last.imbalance);
    }
    close_to(0);
    roots_.push_back(nodes_.size());
}

// Colors the cells like a checkerboard, or leaves all colors 0 if the board has an odd cycle.
void Beam::color_cells() {
    colors_.assign(cover_.options.width, 0);
    std::vector<int32_t> reached;
    for (int32_t first = 0; first < cells(); ++first) {
        if (colors_[first]) continue;
        colors_[first] = 1, reached.assign(1, first);
        for (size_t i = 0; i < reached.size(); ++i)
            for (int32_t next : neighbors_[reached[i]]) {
                if (colors_[next] == colors_[reached[i]]) return colors_.assign(cover_.options.width, 0);
                if (!colors_[next]) colors_[next] = -colors_[reached[i]], reached.push_back(next);
            }
    }
}

int Beam::imbalance_of(SparseRows::Span items) const {
    int imbalance = 0;
    for (int32_t item : items) imbalance += colors_[item];
    return imbalance;
}

int Beam::sides_of(SparseRows::Span items) const {
    int sides = 0;
    for (const int32_t* cell = items.begin(); cell != items.end() && *cell < cells(); ++cell) {
        sides += most_neighbors_;
        for (int32_t other : neighbors_[*cell])
            sides += other > *cell && std::binary_search(cell, items.end(), other) ? 2 : 0;
    }
    return sides;
}

}  // namespace xomino
