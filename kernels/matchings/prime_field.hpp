// Arithmetic modulo an odd prime below 2^62, in Montgomery's form: the number x is held as x·2^64.
#pragma once

#include <cstddef>
#include <cstdint>

namespace xomino {

class PrimeField {
public:
    using Wide = unsigned __int128;

    explicit PrimeField(uint64_t prime) : prime_(prime), one_((Wide(1) << 64) % prime), prime_inverse_(prime) {
        // Each step of Newton's iteration doubles the number of right bits, of which there are three at first.
        for (int step = 0; step < 5; ++step) prime_inverse_ *= 2 - prime * prime_inverse_;
    }

    uint64_t prime() const { return prime_; }
    uint64_t one() const { return one_; }

    // Arguments and results are reduced. With just one factor in Montgomery's form, a product is a plain residue.
    uint64_t times(uint64_t left, uint64_t right) const { return reduce(Wide(left) * right); }
    uint64_t minus(uint64_t left, uint64_t right) const { return left - right + (prime_ & -uint64_t(left < right)); }
    uint64_t negated(uint64_t value) const { return minus(0, value); }
    uint64_t plus(uint64_t left, uint64_t right) const { return minus(left, negated(right)); }
    uint64_t from_plain(uint64_t value) const { return (Wide(value) << 64) % prime_; }
    uint64_t to_plain(uint64_t value) const { return reduce(value); }

    // By Fermat's little theorem.
    uint64_t inverse(uint64_t value) const {
        uint64_t power = one_;
        for (uint64_t exponent = prime_ - 2; exponent; exponent >>= 1) {
            if (exponent & 1) power = times(power, value);
            value = times(value, value);
        }
        return power;
    }

    uint64_t dot(const uint64_t* left, const uint64_t* right, size_t size) const {
        constexpr size_t kTerms = 4;  // the sum of so many products can still be reduced
        uint64_t total = 0;
        size_t i = 0;
        for (; i + kTerms <= size; i += kTerms) {
            Wide sum = 0;
            for (size_t term = i; term < i + kTerms; ++term) sum += Wide(left[term]) * right[term];
            total = plus(total, reduce(sum));
        }
        for (; i < size; ++i) total = plus(total, times(left[i], right[i]));
        return total;
    }

    void subtract_multiple(uint64_t* target, uint64_t factor, const uint64_t* source, size_t size) const {
        if (!factor) return;
        const PrimeField field = *this;  // a copy stays in registers, since `target` cannot alias it
        for (size_t i = 0; i < size; ++i) target[i] = field.minus(target[i], field.times(factor, source[i]));
    }

private:
    // Divides a number below prime·2^64 by 2^64.
    uint64_t reduce(Wide value) const {
        const uint64_t multiple = uint64_t(value) * prime_inverse_;
        return minus(value >> 64, Wide(multiple) * prime_ >> 64);
    }

    uint64_t prime_;
    uint64_t one_;
    uint64_t prime_inverse_;  // modulo 2^64
};

}  // namespace xomino
