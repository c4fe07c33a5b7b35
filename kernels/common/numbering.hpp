// Gives keys the numbers 0, 1, 2… in the order in which they first turn up.
#pragma once

#include <algorithm>
#include <cstdint>
#include <new>
#include <vector>

#include "common/simd.hpp"

namespace xomino {

// A key has `==`, and a `hash()` whose high bits are well mixed.
template <class Key>
class Numbering {
public:
    Numbering() : slots_(size_t{1} << kFewestBits) {}

    XOMINO_INLINE uint32_t number_of(const Key& key) {
        const size_t mask = slots_.size() - 1;
        for (size_t slot = key.hash() >> shift_;; slot = (slot + 1) & mask) {
            const uint32_t entry = slots_[slot];
            if (__builtin_expect(!entry, 0)) return add(key, slot);
            if (__builtin_expect(keys_[entry - 1] == key, 1)) return entry - 1;
        }
    }

    size_t size() const { return keys_.size(); }
    const std::vector<Key>& keys() const { return keys_; }
    size_t bytes() const { return keys_.capacity() * sizeof(Key) + slots_.size() * sizeof(uint32_t); }

    // Forgets the keys, and keeps room for about as many.
    void clear() {
        while (shift_ < 64 - kFewestBits && keys_.size() * kSlotsAKey * 4 < size_t{1} << (64 - shift_)) ++shift_;
        slots_.assign(size_t{1} << (64 - shift_), 0);
        keys_.clear();
    }

private:
    static constexpr int kFewestBits = 4;
    static constexpr size_t kSlotsAKey = 4;  // at least. A collision costs a mispredicted branch, so they are kept rare

    __attribute__((noinline)) uint32_t add(const Key& key, size_t slot) {
        if (keys_.size() == INT32_MAX) throw std::bad_alloc();
        keys_.push_back(key);
        slots_[slot] = keys_.size();
        if (keys_.size() * kSlotsAKey > slots_.size()) {
            slots_.assign(2 * slots_.size(), 0);
            --shift_;
            for (size_t index = 0; index < keys_.size(); ++index) {
                slot = keys_[index].hash() >> shift_;
                while (slots_[slot]) slot = (slot + 1) & (slots_.size() - 1);
                slots_[slot] = index + 1;
            }
        }
        return keys_.size() - 1;
    }

    std::vector<Key> keys_;
    std::vector<uint32_t> slots_;  // a key's number plus 1, or 0
    int shift_ = 64 - kFewestBits;
};

}  // namespace xomino
