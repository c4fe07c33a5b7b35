// Howell form and peeling modulo k; see modular.hpp.
#include "modular/modular.hpp"

#include <algorithm>
#include <numeric>

#include "common/simd.hpp"

namespace xomino {
namespace {

uint64_t times(uint64_t a, uint64_t b, uint64_t modulus) { return Cost{a} * b % modulus; }

struct Bezout {
    int64_t gcd, x, y;  // a·x + b·y = gcd
};

// Euclid's extended algorithm.
Bezout bezout(int64_t a, int64_t b) {
    Bezout now{a, 1, 0}, next{b, 0, 1};
    while (next.gcd) {
        const int64_t quotient = now.gcd / next.gcd;
        now = {now.gcd - quotient * next.gcd, now.x - quotient * next.x, now.y - quotient * next.y};
        std::swap(now, next);
    }
    return now;
}

uint64_t residue(int64_t value, uint64_t modulus) { return (value % int64_t(modulus) + modulus) % modulus; }
uint64_t inverse(uint64_t unit, uint64_t modulus) { return residue(bezout(unit, modulus).x, modulus); }

// target += factor·source, with Shoup's precomputed quotient in place of a division for each entry.
template <class T>
void add_multiple(T* __restrict target, const T* __restrict source, size_t count, uint64_t factor, uint64_t modulus) {
    using Wide = std::conditional_t<sizeof(T) == 2, uint32_t, std::conditional_t<sizeof(T) == 4, uint64_t, Cost>>;
    constexpr int kBits = 8 * sizeof(T);
    if (!factor) return;
    const T quotient = (Wide(factor) << kBits) / modulus, f = factor, k = modulus;
    dispatch([=](auto) XOMINO_KERNEL {
        for (size_t i = 0; i < count; ++i) {
            T value = Wide(f) * source[i] - Wide(T(Wide(quotient) * source[i] >> kBits)) * k;
            value = std::min<T>(value, value - k) + target[i];
            target[i] = std::min<T>(value, value - k);
        }
    });
}

// T holds twice the modulus k.
template <class T>
std::vector<int32_t> howell(Matrix& matrix, uint64_t k, Poller& poller) {
    const size_t width = matrix.width;
    std::vector<std::vector<T>> rows;
    for (size_t row = 0; row < matrix.height; ++row) rows.emplace_back(matrix[row], matrix[row] + width);
    std::vector<int32_t> pivots;
    for (size_t column = 0; column < width && pivots.size() < rows.size(); ++column) {
        const size_t top = pivots.size();
        const auto add = [&](std::vector<T>& target, const std::vector<T>& source, uint64_t factor) {
            add_multiple(target.data() + column, source.data() + column, width - column, factor, k);
            poller.spend(factor ? width - column : 4);
        };
        const auto scaled = [&](const std::vector<T>& row, uint64_t factor) {
            std::vector<T> result(width);
            add(result, row, factor);
            return result;
        };

        // The pivot will be the gcd of k and the column. Start from the row that is nearest to that.
        uint64_t divisor = k;
        for (size_t row = top; row < rows.size() && divisor > 1; ++row)
            if (const uint64_t own = std::gcd<uint64_t>(rows[row][column], k); own < divisor)
                divisor = own, rows[row].swap(rows[top]);
        if (divisor == k) continue;
        // An invertible combination of two rows puts the gcd of their entries in the upper, and 0 in the lower.
        for (size_t row = top + 1; row < rows.size() && divisor > 1; ++row) {
            const int64_t a = rows[top][column], b = rows[row][column];
            if (b % divisor == 0) continue;
            const Bezout mix = bezout(a, b);
            std::vector<T> upper = scaled(rows[top], residue(mix.x, k)),
                           lower = scaled(rows[top], residue(-b / mix.gcd, k));
            add(upper, rows[row], residue(mix.y, k));
            add(lower, rows[row], a / mix.gcd);
            rows[top].swap(upper), rows[row].swap(lower);
            divisor = std::gcd<uint64_t>(mix.gcd, k);
        }

        // Scale the row by a unit, so that its pivot is the divisor itself.
        uint64_t unit = inverse(rows[top][column] / divisor, k / divisor);
        while (std::gcd(unit, k) != 1) unit += k / divisor;
        rows[top] = scaled(rows[top], unit);
        for (size_t row = 0; row < rows.size(); ++row)
            if (row != top) add(rows[row], rows[top], (k - rows[row][column] / divisor) % k);
        // A multiple of the row has 0 at the pivot. Howell form needs the later rows to span it too.
        if (divisor > 1) {
            std::vector<T> rest = scaled(rows[top], k / divisor);
            if (std::any_of(rest.begin(), rest.end(), [](T entry) { return entry; })) rows.push_back(std::move(rest));
        }
        pivots.push_back(column);
    }
    matrix.height = pivots.size();
    matrix.entries.resize(matrix.height * width);
    for (size_t row = 0; row < matrix.height; ++row) std::copy(rows[row].begin(), rows[row].end(), matrix[row]);
    return pivots;
}

}  // namespace

std::vector<int32_t> howell_form(Matrix& rows, uint64_t modulus, Poller& poller) {
    if (modulus < 1 << 15) return howell<uint16_t>(rows, modulus, poller);
    if (modulus < uint64_t{1} << 31) return howell<uint32_t>(rows, modulus, poller);
    return howell<uint64_t>(rows, modulus, poller);
}

void reduce(uint64_t* vector, const uint64_t* rows, size_t width, const std::vector<int32_t>& pivots,
            uint64_t modulus) {
    for (int32_t pivot : pivots) {
        add_multiple(vector, rows, width, (modulus - vector[pivot] / rows[pivot]) % modulus, modulus);
        rows += width;
    }
}

ModularPeeling::ModularPeeling(SparseRows rows, std::vector<uint64_t> values, uint64_t modulus, Poller& poller)
    : rows_(std::move(rows)), values_(std::move(values)), modulus_(modulus) {
    std::vector<uint8_t> is_unit(values_.size());
    for (size_t i = 0; i < values_.size(); ++i) is_unit[i] = values_[i] == 1 || std::gcd(values_[i], modulus) == 1;
    peeling_ = peel(rows_, is_unit.data(), poller);
    for (const auto [row, variable] : peeling_.steps) {
        const uint64_t value =
            values_[std::find(rows_[row].begin(), rows_[row].end(), variable) - rows_.columns.data()];
        factors_.push_back(modulus - (value == 1 ? 1 : inverse(value, modulus)));
    }
}

void ModularPeeling::chase(const uint64_t* symbols, size_t count, const uint64_t* sides, uint64_t* variables,
                           uint64_t* excess, Poller& poller) const {
    const uint64_t k = modulus_;
    // Writes factor·(row·variables − side) over `out`, which may be one of the row's variables if that is zero.
    std::vector<uint64_t> sums(count);
    const auto evaluate = [&](int32_t row, uint64_t factor, uint64_t* out) {
        const bool is_small = k < 1 << 10;  // then 2^31 products, times the factor, fit in 64 bits
        std::fill(sums.begin(), sums.end(), sides && sides[row] ? k - sides[row] : 0);
        for (int64_t entry = rows_.starts[row]; entry < rows_.starts[row + 1]; ++entry) {
            const uint64_t* const source = variables + rows_.columns[entry] * count;
            const uint64_t value = values_[entry];
            if (!is_small) add_multiple(sums.data(), source, count, value, k);
            else
                for (size_t i = 0; i < count; ++i) sums[i] += value * source[i];
        }
        for (size_t i = 0; i < count; ++i) out[i] = is_small ? sums[i] * factor % k : times(sums[i], factor, k);
        poller.spend(rows_[row].size() * count * 4);
    };
    std::fill_n(variables, rows_.width * count, 0);
    for (size_t i = 0; i < peeling_.symbols.size(); ++i)
        std::copy_n(symbols + i * count, count, variables + peeling_.symbols[i] * count);
    for (size_t i = 0; i < factors_.size(); ++i)
        evaluate(peeling_.steps[i].row, factors_[i], variables + peeling_.steps[i].variable * count);
    for (size_t i = 0; i < peeling_.leftovers.size(); ++i) evaluate(peeling_.leftovers[i], 1, excess + i * count);
}

}  // namespace xomino
