// The frontier count of first_cell.hpp: dynamic programming over the boundary between filled and empty cells, as in
// a transfer-matrix method. Each cell has a queue of the states whose first empty cell it is, with the number of ways
// to reach each. The queues are emptied in order, equal states merged first. When the queues grow past their share of
// memory, the later ones are counted to the end before this one goes on: fewer states merge, and the count stays exact.
#include <algorithm>
#include <cstring>
#include <utility>

#include "cover/first_cell.hpp"

namespace xomino {
namespace {

struct Overflow {};  // a count needs more digits
struct OutOfNodes {};

// IsShort says that a count is one digit long.
template <class S, bool IsShort>
class FrontierCount {
public:
    FrontierCount(const FirstCell& first_cell, const Search& search, size_t digits, Outcome& outcome, Poller& poller)
        : first_cell_(first_cell),
          search_(search),
          digits_(digits),
          outcome_(outcome),
          poller_(poller),
          queues_(first_cell.cells() + 1),
          total_(digits),
          is_split_(search.parts == 1) {}

    const std::vector<uint64_t>& total() const { return total_; }

    void run(const std::vector<std::pair<int32_t, uint64_t>>& starts, size_t memo_bytes) {
        for (const auto& [option, ways] : starts) {
            S state;
            const int32_t at = first_cell_.start(option, state);
            if (at < 0) continue;
            std::vector<uint64_t> count(digits_);
            count[0] = ways;
            append(queues_[at], state, count.data());
        }
        drain(0, std::min(memo_bytes / 2 / (kBlock * (stride() * 8 + 8)), (size_t{1} << kIndexBits) / kBlock / 4));
    }

private:
    static constexpr size_t kBlock = 256, kLeastBlocks = 64, kCachedBlocks = 2048, kStatesToSplit = 1 << 12;
    static constexpr int64_t kNodesBeforeQuads = 1 << 17, kNodesToJudge = 1 << 23, kNodesAReport = 1 << 24;
    static constexpr int kIndexBits = 27;
    // Entries in blocks of kBlock. An entry is a state and then its count, stride() words in all.
    struct Queue {
        std::vector<uint64_t*> blocks;
        uint64_t *next = nullptr, *end = nullptr;
    };

    size_t stride() const { return S::kSize + (IsShort ? 1 : digits_); }
    size_t size(const Queue& queue) const { return queue.blocks.size() * kBlock - (queue.end - queue.next) / stride(); }
    uint64_t* entry(const Queue& queue, size_t index) const {
        return queue.blocks[index / kBlock] + index % kBlock * stride();
    }
    static XOMINO_INLINE S state_of(const uint64_t* entry) {
        S state;
        std::memcpy(&state, entry, sizeof state);
        return state;
    }

    __attribute__((noinline)) void grow(Queue& queue) {
        if (spare_.empty()) spare_.push_back(owned_.emplace_back(new uint64_t[kBlock * stride()]).get());
        queue.blocks.push_back(queue.next = spare_.back());
        queue.end = queue.next + kBlock * stride();
        spare_.pop_back();
    }
    size_t blocks_in_use() const { return owned_.size() - spare_.size(); }

    XOMINO_INLINE void append(Queue& queue, const S& state, const uint64_t* count) {
        if (__builtin_expect(queue.next == queue.end, 0)) grow(queue);
        uint64_t* const place = queue.next;
        for (int w = 0; w < S::kWords; ++w) place[w] = state.filled[w];
        std::memcpy(place + S::kWords, &state.stock, sizeof state.stock);
        for (size_t i = 0; i < stride() - S::kSize; ++i) place[S::kSize + i] = count[i];
        queue.next = place + stride();
    }

    XOMINO_INLINE void add(uint64_t* sum, const uint64_t* count) const {
        unsigned __int128 carry = 0;
        for (size_t i = 0; i < stride() - S::kSize; ++i) sum[i] = carry = (carry >> 64) + sum[i] + count[i];
        if (carry >> 64) throw Overflow();
    }

    // Merges equal states towards the front of the queue, and returns how many are left.
    XOMINO_INLINE size_t merge(const Queue& queue) {
        const size_t count = size(queue);
        const int bits = 65 - __builtin_clzll(count + count / 4);
        const size_t mask = (size_t{1} << bits) - 1;
        slots_.assign(mask + 1, 0);  // some bits of the hash, then the index plus 1
        uint32_t* const slots = slots_.data();
        size_t kept = 0;
        for (size_t first = 0; first < count; first += kBlock) {
            const size_t length = std::min(kBlock, count - first);
            const uint64_t* const block = queue.blocks[first / kBlock];
            uint64_t hashes[kBlock];
            for (size_t i = 0; i < length; ++i) {
                hashes[i] = state_of(block + i * stride()).hash();
                __builtin_prefetch(slots + (hashes[i] >> (64 - bits)));
            }
            for (size_t i = 0; i < length; ++i) {
                const uint64_t* const own = block + i * stride();
                const uint32_t tag = uint32_t(hashes[i]) >> kIndexBits << kIndexBits;
                for (size_t slot = hashes[i] >> (64 - bits);; slot = (slot + 1) & mask) {
                    if (!slots[slot]) {
                        uint64_t* const place = entry(queue, kept);
                        for (size_t w = 0; w < stride(); ++w) place[w] = own[w];
                        slots[slot] = tag | ++kept;
                        break;
                    }
                    if ((slots[slot] ^ tag) >> kIndexBits) continue;
                    uint64_t* const other = entry(queue, (slots[slot] ^ tag) - 1);
                    if (!(state_of(other) == state_of(own))) continue;
                    add(other + S::kSize, own + S::kSize);
                    break;
                }
            }
            poller_.spend(length * 64);
        }
        outcome_.merged += count - kept;
        return kept;
    }

    // Listing the moves first, and then the children that live, keeps branches out of the loops.
    template <bool ByQuads>
    XOMINO_INLINE void expand(int32_t at, const uint64_t* block, size_t count) {
        const FirstCell::Cell& cell = first_cell_.cell(at);
        int64_t nodes = 0;
        for (uint32_t batch = cell.first_batch; batch < cell.end_batch; batch += ByQuads ? 4 : 1) {
            uint64_t words[4 * kBlock + 1];
            uint16_t tags[4 * kBlock + 1];  // a state of the block, and which of the batches
            size_t found = 0;
            for (size_t i = 0; i < count; ++i) {
                const S state = state_of(block + i * stride());
                if constexpr (ByQuads) {
                    const auto fits = quads_->fitting(state, at, (batch - cell.first_batch) / 4);
                    for (int j = 0; j < 4; ++j)
                        words[found] = fits[j], tags[found] = i << 8 | j << 6, found += fits[j] != 0;
                } else {
                    words[found] = first_cell_.fitting(state, batch), tags[found] = i << 8, found += words[found] != 0;
                }
            }
            uint16_t moves[kBlock + 68];
            for (size_t next = 0; next < found;) {
                size_t size = 0;
                for (; next < found && size < kBlock; ++next) {
                    uint64_t fits = words[next];
                    uint16_t* out = moves + size;
                    size += __builtin_popcountll(fits);
                    do {
                        for (int j = 0; j < 4; ++j, fits &= fits - 1)
                            *out++ = tags[next] | __builtin_ctzll(fits | uint64_t{1} << 63);
                    } while (fits);
                }
                add_children<ByQuads>(at, batch, block, moves, size);
                nodes += size;
            }
        }
        poller_.spend(nodes * 32 + count * 16);
        if ((outcome_.nodes += nodes) > search_.max_nodes) throw OutOfNodes();
    }

    // Makes the moves, and queues each child at which some option fits. A move is a state of the block in its high
    // byte, and an option from `batch` on in its low byte.
    template <bool ByQuads>
    XOMINO_INLINE void add_children(int32_t at, uint32_t batch, const uint64_t* block, const uint16_t* moves,
                                    size_t size) {
        const FirstCell& first_cell = first_cell_;
        Queue* const queues = queues_.data();
        struct Child {
            S state;
            int32_t at, parent;
        } children[kBlock + 64];
        size_t alive = 0;
        for (size_t i = 0; i < size; ++i) {
            Child child{state_of(block + (moves[i] >> 8) * stride()), at, moves[i] >> 8};
            const bool lives = first_cell.take(child.state, child.at, batch, moves[i] & 255);
            children[alive] = child;
            alive += lives;
        }
        size_t open = 0;
        uint16_t kept[kBlock + 64];
        for (size_t i = 0; i < alive; ++i) {
            const Child& child = children[i];
            uint64_t fits = child.at == first_cell.cells();
            if constexpr (ByQuads) {
                for (uint32_t quad = 0; quad < quads_->count(child.at); ++quad)
                    fits |= any_bit(quads_->fitting(child.state, child.at, quad));
            } else {
                const FirstCell::Cell& next = first_cell.cell(child.at);
                for (uint32_t b = next.first_batch; b < next.end_batch; ++b) fits |= first_cell.fitting(child.state, b);
            }
            kept[open] = i, open += fits != 0;
        }
        for (size_t i = 0; i < open; ++i) {
            const Child& child = children[kept[i]];
            append(queues[child.at], child.state, block + child.parent * stride() + S::kSize);
        }
    }

    // Every part does the same work until there are states enough to partition. Then each keeps its own share.
    void split(int32_t from) {
        for (size_t at = from; at < queues_.size(); ++at) {
            const Queue all = std::exchange(queues_[at], {});
            for (size_t i = 0; i < size(all); ++i) {
                const S state = state_of(entry(all, i));
                const bool is_own = int(mixed(state.hash()) % search_.parts) == search_.part;
                if (is_own) append(queues_[at], state, entry(all, i) + S::kSize);
            }
            spare_.insert(spare_.end(), all.blocks.begin(), all.blocks.end());
        }
        is_split_ = true;
    }

    void report() {
        if (outcome_.nodes < report_due_ || !search_.progress) return;
        report_due_ = outcome_.nodes + kNodesAReport;
        search_.progress(total_, share_);
    }

    // Empties the queues from this cell on, using about `allowance` more blocks.
    void drain(int32_t from, size_t allowance) {
        const size_t at_first = blocks_in_use();
        for (int32_t at = from; at <= first_cell_.cells(); ++at) {
            if (!is_split_ && (size(queues_[at]) >= kStatesToSplit || at == first_cell_.cells())) split(at);
            if (queues_[at].blocks.empty()) continue;
            const Queue queue = std::exchange(queues_[at], {});
            size_t count = size(queue);
            if (at == first_cell_.cells()) {
                for (size_t i = 0; i < count; ++i)
                    if (first_cell_.meets_lower_bounds(state_of(entry(queue, i)).stock))
                        add(total_.data(), entry(queue, i) + S::kSize);
                count = 0;
            }
            if (count > 1) dispatch([&](auto) XOMINO_KERNEL { count = merge(queue); });
            const size_t used = (count + kBlock - 1) / kBlock;
            spare_.insert(spare_.end(), queue.blocks.begin() + used, queue.blocks.end());
            for (size_t block = 0; block < used; ++block) {
                const size_t length = std::min(kBlock, count - block * kBlock);
                if (!quads_ && outcome_.nodes > kNodesBeforeQuads && first_cell_.suits_quads())
                    quads_.emplace(first_cell_);
                if (quads_) dispatch([&](auto) XOMINO_KERNEL { expand<true>(at, queue.blocks[block], length); });
                else dispatch([&](auto) XOMINO_KERNEL { expand<false>(at, queue.blocks[block], length); });
                spare_.push_back(queue.blocks[block]);
                if (!from) share_ = (at + double(block) / used) / first_cell_.cells();
                report();
                // Where few states merge, long queues gain nothing, and short ones stay in the cache.
                if (outcome_.nodes > kNodesToJudge && outcome_.merged * 50 < outcome_.nodes)
                    allowance = std::min(allowance, kCachedBlocks);
                if (is_split_ && blocks_in_use() > at_first + std::max(allowance, kLeastBlocks) && block + 1 < used)
                    drain(at + 1, allowance / 2);
            }
        }
    }

    const FirstCell& first_cell_;
    const Search& search_;
    const size_t digits_;
    Outcome& outcome_;
    Poller& poller_;
    std::vector<Queue> queues_;
    std::vector<std::unique_ptr<uint64_t[]>> owned_;
    std::vector<uint64_t*> spare_;
    std::vector<uint32_t> slots_;
    std::vector<uint64_t> total_;
    std::optional<FirstCell::Quads> quads_;
    bool is_split_;
    int64_t report_due_ = kNodesAReport;
    double share_ = 0;
};

}  // namespace

std::vector<uint64_t> FirstCell::count_by_frontier(const std::vector<std::pair<int32_t, uint64_t>>& starts,
                                                   const Search& search, size_t memo_bytes, Outcome& outcome,
                                                   Poller& poller) const {
    std::vector<uint64_t> total;
    const auto attempt = [&](auto&& count) {
        try {
            count.run(starts, memo_bytes);
            outcome.is_complete = true;
        } catch (const Stopped&) {
        } catch (const OutOfNodes&) {
        }
        total = count.total();
    };
    for (size_t digits = 1; total.empty(); digits *= 2) {
        try {
            with_state([&](auto state) {
                if (digits == 1) attempt(FrontierCount<decltype(state), true>(*this, search, digits, outcome, poller));
                else attempt(FrontierCount<decltype(state), false>(*this, search, digits, outcome, poller));
            });
        } catch (const Overflow&) {  // start again, with longer counts
        }
    }
    return total;
}

}  // namespace xomino
