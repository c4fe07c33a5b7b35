// How states and their counts are stored, and sorted into groups. transfer_count.cpp describes the method.
#pragma once

#include <numeric>

#include "common/digits.hpp"
#include "common/parallel.hpp"
#include "cover/transfer_stage.hpp"

namespace xomino::transfer {

// How a count is stored. Each term has digits enough that no carry leaves it, so a polynomial adds as one long number.
struct Format {
    size_t digits = 1;
    size_t terms = 1;

    size_t words() const { return digits * terms; }

    void widen(const uint64_t* count, const Format& wider, uint64_t* out) const {
        std::fill_n(out, wider.words(), 0);
        for (size_t term = 0; term < std::min(terms, wider.terms); ++term)
            std::copy_n(count + term * digits, digits, out + term * wider.digits);
    }
};

// Calls `run` with the words of a count, as a constant where it is one short number.
template <class Run>
XOMINO_INLINE void with_words(const Format& format, Run&& run) {
    if (format.words() == 1) run(std::integral_constant<size_t, 1>{});
    else if (format.words() == 2 && format.terms == 1) run(std::integral_constant<size_t, 2>{});
    else run(format.words());
}

// A state, without the stock's words if there is no stock.
template <class S, bool HasStock>
struct PackedState {
    static constexpr int kSize = HasStock ? S::kSize : S::kWords;
    uint64_t word[kSize];

    static XOMINO_INLINE PackedState of(const S& state) {
        PackedState packed;
        __builtin_memcpy(&packed, &state, sizeof packed);
        return packed;
    }
    XOMINO_INLINE S unpacked() const {
        S state{};
        __builtin_memcpy(&state, this, sizeof *this);
        return state;
    }
    XOMINO_INLINE PackedState masked(const PackedState& mask, uint64_t inverted) const {
        PackedState result;
        for (int w = 0; w < kSize; ++w) result.word[w] = word[w] & (mask.word[w] ^ inverted);
        return result;
    }
    XOMINO_INLINE bool operator==(const PackedState& other) const {
        uint64_t differ = 0;
        for (int w = 0; w < kSize; ++w) differ |= word[w] ^ other.word[w];
        return !differ;
    }
    XOMINO_INLINE uint64_t hash() const {
        uint64_t sum = 0;
        for (int w = 0; w < kSize; ++w) sum = (sum ^ sum >> 29 ^ word[w] ^ word[w] >> 21) * 0x9e3779b97f4a7c15;
        return sum;
    }
};

// The states that one thread has made. An entry is the numbers of a state's two parts in one word, and its count.
template <class Key>
struct alignas(64) Share {
    Numbering<Key> fars;
    Numbering<Key> locals;
    std::vector<size_t> group_sizes;
    WordBuffer entries;
    uint64_t top_digits = 0;  // the OR of all, which tells how near they are to overflowing
    size_t terms = 0;         // past these, all are 0

    XOMINO_INLINE uint64_t* add(const Key& state, const Key& touched, size_t words) {
        const uint64_t far = fars.number_of(state.masked(touched, ~uint64_t{0}));
        if (far == group_sizes.size()) group_sizes.push_back(0);
        ++group_sizes[far];
        uint64_t* const entry = entries.extend(1 + words);
        entry[0] = far << 32 | locals.number_of(state.masked(touched, 0));
        return entry + 1;
    }
};

// The states before a stage, as the stage before it left them.
template <class S, class Key>
struct Frontier {
    Stage<S> stage;
    Format format;
    std::vector<Share<Key>> shares;

    size_t words() const {
        size_t total = 0;
        for (const Share<Key>& share : shares) total += share.entries.size();
        return total;
    }
};

// The same states, group by group. An entry is the number of a local part, and a count.
template <class S, class Key>
struct Groups {
    Stage<S> stage;
    Format format;
    Numbering<Key> fars;
    Numbering<Key> locals;
    std::vector<size_t> starts;
    WordBuffer entries;
    uint64_t top_digits = 0;
    size_t terms = 0;
};

// Moves a share's entries to their places among the sorted ones, which `group_sizes` holds by now.
template <class Key, class Words>
void scatter(Share<Key>& share, const uint32_t* local_numbers, Words words, uint64_t* sorted, Poller& poller) {
    size_t* const places = share.group_sizes.data();
    const uint64_t* const end = share.entries.data() + share.entries.size();
    for (const uint64_t* entry = share.entries.data(); entry < end; entry += 1 + words) {
        size_t& place = places[entry[0] >> 32];
        uint64_t* const out = sorted + place;
        place += 1 + words;
        out[0] = local_numbers[uint32_t(entry[0])];
        for (size_t w = 1; w <= words; ++w) out[w] = entry[w];
        __builtin_prefetch(out + 16, 1);
        poller.spend(8 + words);
    }
    share.fars.clear();
    share.locals.clear();
    share.group_sizes.clear();
    share.entries.clear();
    share.top_digits = 0;
    share.terms = 0;
}

// A counting sort by far parts. The shares are left empty.
template <class S, class Key>
void sort_into(Groups<S, Key>& groups, Frontier<S, Key>& frontier, int threads, Poller& poller) {
    groups.stage = frontier.stage;
    groups.format = frontier.format;
    groups.fars.clear();
    groups.locals.clear();
    groups.top_digits = 0;
    groups.terms = 0;
    const size_t stride = 1 + frontier.format.words();
    const size_t shares = frontier.shares.size();

    // Each share has numbered the parts in its own way.
    std::vector<std::vector<uint32_t>> far_numbers(shares), local_numbers(shares);
    for (size_t index = 0; index < shares; ++index) {
        const Share<Key>& share = frontier.shares[index];
        for (const Key& far : share.fars.keys()) far_numbers[index].push_back(groups.fars.number_of(far));
        for (const Key& local : share.locals.keys()) local_numbers[index].push_back(groups.locals.number_of(local));
        groups.top_digits |= share.top_digits;
        groups.terms = std::max(groups.terms, share.terms);
    }
    groups.starts.assign(groups.fars.size() + 1, 0);
    for (size_t index = 0; index < shares; ++index)
        for (size_t far = 0; far < far_numbers[index].size(); ++far)
            groups.starts[far_numbers[index][far]] += frontier.shares[index].group_sizes[far] * stride;
    std::partial_sum(groups.starts.begin(), groups.starts.end(), groups.starts.begin());
    // Those are the groups' ends. Each share takes its room from there, which leaves their starts.
    for (size_t index = 0; index < shares; ++index)
        for (size_t far = 0; far < far_numbers[index].size(); ++far) {
            size_t& size_then_place = frontier.shares[index].group_sizes[far];
            size_then_place = groups.starts[far_numbers[index][far]] -= size_then_place * stride;
        }

    groups.entries.clear();
    uint64_t* const sorted = groups.entries.extend(frontier.words());
    in_parallel(threads, poller, [&](int thread, Poller& own_poller) {
        for (size_t index = thread; index < shares; index += threads)
            with_words(frontier.format, [&](auto words) {
                scatter(frontier.shares[index], local_numbers[index].data(), words, sorted, own_poller);
            });
    });
}

}  // namespace xomino::transfer
