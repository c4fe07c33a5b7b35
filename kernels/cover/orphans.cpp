// Finds the options that wall off an *orphan*: a small region that no options can fill, to judge by its size.
#include <algorithm>

#include "cover/cover.hpp"

namespace xomino {

std::vector<uint8_t> find_orphaning(const Cover& cover, const SparseRows& neighbors, Poller& poller) {
    constexpr size_t kLargestRegion = 64;  // a larger one is not followed further
    const int32_t cells = neighbors.height();
    uint64_t sizes = 0;
    for (int32_t option = 0; option < cover.options.height(); ++option) {
        const auto items = cover.options[option];
        const size_t size = std::count_if(items.begin(), items.end(), [&](int32_t item) { return item < cells; });
        if (size < kLargestRegion) sizes |= uint64_t{1} << size;
    }
    uint64_t sums = 1;  // bit n says that some sizes of options add up to n
    for (size_t total = 0; total < kLargestRegion; ++total)
        if (sums >> total & 1) sums |= sizes << total;

    std::vector<uint8_t> orphans(cover.options.height());
    if (!~sums) return orphans;
    const size_t limit = 64 - __builtin_clzll(~sums);  // every size from here on is a sum, or too large
    std::vector<int64_t> visit(cells, -1);             // the option's own mark, or a later one for each region
    std::vector<int32_t> region;
    int64_t stamp = 0;
    for (int32_t option = 0; option < cover.options.height(); ++option) {
        const int64_t own = ++stamp;
        const auto items = cover.options[option];
        for (int32_t item : items)
            if (item < cells) visit[item] = own;
        // A region that runs into an earlier one is part of it, and that one was too large to follow.
        const auto is_orphan = [&](int32_t start) {
            region.assign(1, start);
            visit[start] = ++stamp;
            for (size_t i = 0; i < region.size(); ++i)
                for (int32_t next : neighbors[region[i]]) {
                    if (visit[next] == own || visit[next] == stamp) continue;
                    if (visit[next] > own || region.size() + 1 >= limit) return false;
                    visit[next] = stamp, region.push_back(next);
                }
            return !(sums >> region.size() & 1);
        };
        for (int32_t item : items)
            for (int32_t start : item < cells ? neighbors[item] : SparseRows::Span{})
                if (visit[start] < own && is_orphan(start)) orphans[option] = true;
        poller.spend(limit * 16);
    }
    return orphans;
}

}  // namespace xomino
