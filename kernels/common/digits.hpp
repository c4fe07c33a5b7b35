// Natural numbers of any size, as 64-bit digits with the lowest first. Results are modulo 2^(64·digits).
#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>

#include "common/simd.hpp"

namespace xomino {

// Returns the carry.
XOMINO_INLINE bool add_digits(uint64_t* sum, const uint64_t* term, size_t digits) {
    unsigned __int128 carry = 0;
    for (size_t i = 0; i < digits; ++i) sum[i] = carry = (carry >> 64) + sum[i] + term[i];
    return carry >> 64;
}

inline void subtract_digits(uint64_t* rest, const uint64_t* term, size_t digits) {
    __int128 borrow = 0;
    for (size_t i = 0; i < digits; ++i) rest[i] = borrow = (borrow >> 64) + rest[i] - term[i];
}

inline void add_product(uint64_t* sum, const uint64_t* left, const uint64_t* right, size_t digits) {
    for (size_t i = 0; i < digits; ++i) {
        if (!left[i]) continue;
        unsigned __int128 carry = 0;
        for (size_t j = 0; i + j < digits; ++j)
            sum[i + j] = carry = (carry >> 64) + sum[i + j] + static_cast<unsigned __int128>(left[i]) * right[j];
    }
}

inline bool is_less(const uint64_t* left, const uint64_t* right, size_t digits) {
    while (digits--)
        if (left[digits] != right[digits]) return left[digits] < right[digits];
    return false;
}

// A growing array of words. Unlike a vector it does not clear them, and a large one grows without being copied.
class WordBuffer {
public:
    uint64_t* data() const { return words_.get(); }
    size_t size() const { return size_; }
    void clear() { size_ = 0; }

    // Returns the first of the new words.
    XOMINO_INLINE uint64_t* extend(size_t words) {
        if (__builtin_expect(size_ + words > capacity_, 0)) reserve(size_ + words);
        size_ += words;
        return data() + size_ - words;
    }

private:
    struct Free {
        void operator()(uint64_t* words) const { std::free(words); }
    };

    __attribute__((noinline)) void reserve(size_t words) {
        words += words / 4 + 1024;
        void* const larger = std::realloc(data(), words * sizeof(uint64_t));
        if (!larger) throw std::bad_alloc();
        static_cast<void>(words_.release());  // which realloc has freed or kept
        words_.reset(static_cast<uint64_t*>(larger));
        capacity_ = words;
    }

    std::unique_ptr<uint64_t, Free> words_;
    size_t size_ = 0;
    size_t capacity_ = 0;
};

}  // namespace xomino
