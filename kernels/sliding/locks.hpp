// A lock is a set of placed pieces of which none can leave the others. No assembly that holds one comes apart.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace xomino {

// A trie of locks, each with its pieces' numbers in rising order.
class Locks {
public:
    // Does nothing once the trie is full.
    void add(std::vector<int32_t> pieces) {
        if (nodes_.size() >= kMostNodes) return;
        std::sort(pieces.begin(), pieces.end());
        int32_t node = 0;
        for (const int32_t piece : pieces) {
            std::vector<Edge>& edges = nodes_[node].edges;
            const auto edge = std::lower_bound(edges.begin(), edges.end(), piece, is_before);
            if (edge != edges.end() && edge->piece == piece) {
                node = edge->node;
                continue;
            }
            node = nodes_.size();
            edges.insert(edge, {piece, node});
            nodes_.emplace_back();
        }
        nodes_[node].ends_lock = true;
    }

    bool has_one_among(std::vector<int32_t> pieces) const {
        if (nodes_.size() == 1) return false;
        std::sort(pieces.begin(), pieces.end());
        std::vector<std::pair<int32_t, size_t>> waiting{{0, 0}};  // a node, and the first of the pieces that may follow
        while (!waiting.empty()) {
            const auto [node, first] = waiting.back();
            waiting.pop_back();
            if (nodes_[node].ends_lock) return true;
            const std::vector<Edge>& edges = nodes_[node].edges;
            auto edge = edges.begin();
            for (size_t i = first; i < pieces.size() && edge != edges.end(); ++i) {
                edge = std::lower_bound(edge, edges.end(), pieces[i], is_before);
                if (edge != edges.end() && edge->piece == pieces[i]) waiting.emplace_back(edge->node, i + 1);
            }
        }
        return false;
    }

private:
    static constexpr size_t kMostNodes = 1 << 18;

    struct Edge {
        int32_t piece, node;
    };
    struct Node {
        std::vector<Edge> edges;  // by rising piece
        bool ends_lock = false;
    };

    static bool is_before(const Edge& edge, int32_t piece) { return edge.piece < piece; }

    std::vector<Node> nodes_{1};
};

}  // namespace xomino
