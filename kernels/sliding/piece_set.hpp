// Sets of pieces as bits: in one word for up to 64 pieces, and otherwise in as many as it takes.
#pragma once

#include <array>
#include <cstdint>
#include <type_traits>
#include <vector>

namespace xomino {

template <class Words>
class PieceSet {
public:
    // The empty set, with room for so many pieces.
    explicit PieceSet([[maybe_unused]] size_t pieces) {
        if constexpr (std::is_same_v<Words, std::vector<uint64_t>>) words_.resize((pieces + 63) / 64);
    }

    bool has(size_t piece) const { return words_[word_of(piece)] >> piece % 64 & 1; }
    void flip(size_t piece) { words_[word_of(piece)] ^= uint64_t{1} << piece % 64; }
    void add(const PieceSet& other) {
        for (size_t i = 0; i < words_.size(); ++i) words_[i] |= other.words_[i];
    }
    // Moves to this set those pieces of `source` that are `wanted`.
    void take(PieceSet& source, const PieceSet& wanted) {
        for (size_t i = 0; i < words_.size(); ++i) {
            words_[i] |= source.words_[i] & wanted.words_[i];
            source.words_[i] &= ~wanted.words_[i];
        }
    }

    bool is_empty() const {
        for (const uint64_t word : words_)
            if (word) return false;
        return true;
    }
    // The set must not be empty.
    size_t first() const {
        size_t i = 0;
        while (i + 1 < words_.size() && !words_[i]) ++i;
        return 64 * i + __builtin_ctzll(words_[i]);
    }
    template <class Visit>
    void for_each(Visit&& visit) const {
        for (size_t i = 0; i < words_.size(); ++i)
            for (uint64_t word = words_[i]; word; word &= word - 1) visit(64 * i + __builtin_ctzll(word));
    }
    size_t size() const {
        size_t count = 0;
        for (const uint64_t word : words_) count += __builtin_popcountll(word);
        return count;
    }

private:
    size_t word_of(size_t piece) const { return words_.size() == 1 ? 0 : piece / 64; }

    Words words_{};
};

using SmallPieceSet = PieceSet<std::array<uint64_t, 1>>;
using LargePieceSet = PieceSet<std::vector<uint64_t>>;

}  // namespace xomino
