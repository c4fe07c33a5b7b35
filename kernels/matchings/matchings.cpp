#include "matchings/matchings.hpp"

#include <algorithm>
#include <stdexcept>

namespace xomino {
namespace {

// Turns residues into digits whose radices are the primes, so that numbers can be compared (Garner's algorithm).
class MixedRadix {
public:
    MixedRadix(const std::vector<const BandFactorization*>& factors, Poller& poller) {
        for (const BandFactorization* each : factors) {
            const PrimeField& field = each->field;
            uint64_t place_value = field.one();
            for (const PrimeField& lower : fields_)
                place_value = field.times(place_value, field.from_plain(lower.prime()));
            inverse_place_values_.push_back(field.inverse(place_value));
            fields_.push_back(field);
            poller.spend(30 * fields_.size());
        }
    }

    // The lowest digit is first. There may be fewer residues than primes.
    Residues digits(const Residues& residues, Poller& poller) const {
        Residues digits;
        for (size_t i = 0; i < residues.size(); ++i) {
            const PrimeField& field = fields_[i];
            uint64_t lower = 0;
            for (size_t j = i; j--;) lower = (PrimeField::Wide(lower) * fields_[j].prime() + digits[j]) % field.prime();
            digits.push_back(field.times(field.minus(residues[i], lower), inverse_place_values_[i]));
            poller.spend(30 * i);
        }
        return digits;
    }

private:
    std::vector<PrimeField> fields_;
    Residues inverse_place_values_;
};

bool is_below(const Residues& left, const Residues& right) {
    return std::lexicographical_compare(left.rbegin(), left.rend(), right.rbegin(), right.rend());
}

}  // namespace

Residues frequencies(const BandFactorization& factors, uint64_t count, Poller& poller) {
    const SparseRows& rows = factors.band.rows;
    Residues result(rows.columns.size());
    InverseWindow window(factors);
    for (size_t row = factors.band.size(); row--;) {
        window.previous_row(poller);
        for (int64_t entry = rows.starts[row]; entry < rows.starts[row + 1]; ++entry)
            result[entry] = factors.field.times(count, window.share(entry));
    }
    return result;
}

std::optional<std::vector<int64_t>> unrank(const std::vector<const BandFactorization*>& factors, Residues count,
                                           Residues rank, Poller& poller) {
    const SignedBand& band = factors[0]->band;
    const MixedRadix radix(factors, poller);
    std::vector<InverseWindow> windows;
    for (const BandFactorization* each : factors) windows.emplace_back(*each);
    std::vector<int64_t> matching;
    for (size_t row = band.size(); row--;) {
        for (InverseWindow& window : windows) window.previous_row(poller);

        // Pass over the entries whose matchings all come before the wanted one.
        Residues ways(windows.size());
        Residues digits;
        int64_t entry = band.rows.starts[row];
        for (;; ++entry) {
            if (entry == band.rows.starts[row + 1]) throw std::invalid_argument("no matching has this rank");
            for (size_t i = 0; i < windows.size(); ++i)
                ways[i] = factors[i]->field.times(count[i], windows[i].share(entry));
            digits = radix.digits(ways, poller);
            if (is_below(radix.digits(rank, poller), digits)) break;
            for (size_t i = 0; i < windows.size(); ++i) rank[i] = factors[i]->field.minus(rank[i], ways[i]);
        }
        matching.push_back(entry);

        // The numbers only shrink, so a prime whose digit has become 0 is needed no more.
        for (; !digits.back(); digits.pop_back()) windows.pop_back();
        rank.resize(windows.size());
        count.assign(ways.begin(), ways.begin() + windows.size());
        if (std::count(count.begin(), count.end(), 0)) return std::nullopt;
        for (InverseWindow& window : windows) window.remove(entry, poller);
    }
    return matching;
}

}  // namespace xomino
