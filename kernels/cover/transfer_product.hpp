// The inner loop: a group of states times a stage's matrix. transfer_count.cpp describes the method.
#pragma once

#include "cover/transfer_frontier.hpp"

namespace xomino::transfer {

// One thread's products of groups with the stage's matrix.
template <class S, class Key>
class Product {
public:
    Product(const FirstCell& first_cell, const Groups<S, Key>& groups, const StageMatrix<S, Key>& matrix,
            const Frontier<S, Key>& frontier, Share<Key>& share, Poller& poller)
        : first_cell_(first_cell),
          groups_(groups),
          matrix_(matrix),
          format_(frontier.format),
          touched_(Key::of(frontier.stage.touched)),
          share_(share),
          poller_(poller),
          sums_(matrix.results().size() * format_.words()),
          is_reached_(matrix.results().size()),
          reached_(matrix.results().size() + 1),
          widened_(format_.words()) {}

    template <class Words>
    void add(size_t group, Words words) {
        write_states(group, add_rows(group, words), words);
    }

private:
    // Sums the group's counts by their results, and returns how many results that reaches.
    template <class Words>
    XOMINO_INLINE size_t add_rows(size_t group, Words words) {
        constexpr bool kIsShort = !std::is_same_v<Words, size_t>;
        const Format given = groups_.format;
        const Format widened{format_.digits, groups_.terms};
        const size_t stride = 1 + given.words();
        uint64_t* const sums = sums_.data();
        uint32_t* const is_reached = is_reached_.data();
        uint32_t* const reached = reached_.data();
        size_t results = 0;
        const uint64_t* const end = groups_.entries.data() + groups_.starts[group + 1];
        for (const uint64_t* state = groups_.entries.data() + groups_.starts[group]; state < end; state += stride) {
            const uint64_t* count = state + 1;
            if (given.digits != format_.digits) {
                given.widen(count, widened, widened_.data());
                count = widened_.data();
            }
            const auto* const row_end = matrix_.row(state[0] + 1);
            for (const auto* entry = matrix_.row(state[0]); entry < row_end; ++entry) {
                uint64_t* const sum = sums + entry->result * words;
                if constexpr (kIsShort) add_digits(sum, count, words);
                else add_digits(sum + entry->exponent * widened.digits, count, widened.words());
                reached[results] = entry->result;
                results += 1 - is_reached[entry->result];
                is_reached[entry->result] = 1;
            }
        }
        poller_.spend((groups_.starts[group + 1] - groups_.starts[group]) * 16);
        return results;
    }

    // Joins each result to the group's far part, and clears its sum for the next group.
    template <class Words>
    XOMINO_INLINE void write_states(size_t group, size_t results, Words words) {
        constexpr bool kIsShort = !std::is_same_v<Words, size_t>;
        S far = groups_.fars.keys()[group].unpacked();
        far.shift_on(groups_.stage.to - groups_.stage.from);
        const Key* const locals = matrix_.results().data();
        uint64_t top_digits = 0;
        size_t terms = 1;
        for (size_t i = 0; i < results; ++i) {
            const uint32_t result = reached_[i];
            uint64_t* const sum = sums_.data() + result * words;
            S state = locals[result].unpacked();
            for (int w = 0; w < S::kWords; ++w) state.filled[w] |= far.filled[w];
            if (!first_cell_.has_lone_cell(state, groups_.stage.to)) {
                uint64_t* const count = share_.add(Key::of(state), touched_, words);
                for (size_t w = 0; w < words; ++w) count[w] = sum[w];
                if constexpr (kIsShort) {
                    top_digits |= sum[words - 1];
                } else {
                    for (size_t term = 1; term <= format_.terms; ++term) top_digits |= sum[term * format_.digits - 1];
                    size_t used = words;
                    while (!sum[used - 1]) --used;
                    terms = std::max(terms, (used - 1) / format_.digits + 1);
                }
            }
            for (size_t w = 0; w < words; ++w) sum[w] = 0;
            is_reached_[result] = 0;
        }
        share_.top_digits |= top_digits;
        share_.terms = std::max(share_.terms, terms);
    }

    const FirstCell& first_cell_;
    const Groups<S, Key>& groups_;
    const StageMatrix<S, Key>& matrix_;
    const Format format_;
    const Key touched_;
    Share<Key>& share_;
    Poller& poller_;
    std::vector<uint64_t> sums_;
    std::vector<uint32_t> is_reached_;
    std::vector<uint32_t> reached_;
    std::vector<uint64_t> widened_;
};

}  // namespace xomino::transfer
