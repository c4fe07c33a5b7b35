#include "matchings/band.hpp"

#include <algorithm>
#include <stdexcept>

namespace xomino {

SignedBand::SignedBand(SparseRows source, std::vector<uint8_t> signs)
    : rows(std::move(source)), is_negative(std::move(signs)), entered(size() + 1), reach(size()) {
    size_t previous = 0;
    for (size_t row = 0; row < size(); ++row) {
        const auto begin = rows.columns.begin() + rows.starts[row];
        const auto end = rows.columns.begin() + rows.starts[row + 1];
        if (begin == end) throw std::invalid_argument("a row is empty");
        const size_t first = *std::min_element(begin, end);
        if (first < previous) throw std::invalid_argument("the rows are not in the order of their first columns");
        previous = first;
        ++entered[first + 1];
        reach[first] = std::max<size_t>(reach[first], *std::max_element(begin, end) + 1);
    }
    for (size_t column = 1; column < size(); ++column) {
        entered[column + 1] += entered[column];
        reach[column] = std::max(reach[column], reach[column - 1]);
    }
}

void BandElimination::admit_rows() {
    const SparseRows& rows = band_->rows;
    for (size_t row = band_->entered[column_]; row < band_->entered[column_ + 1]; ++row) {
        Residues& values = live_.emplace_back();
        for (int64_t entry = rows.starts[row]; entry < rows.starts[row + 1]; ++entry) {
            const size_t offset = rows.columns[entry] - column_;
            if (values.size() <= offset) values.resize(offset + 1);
            const uint64_t value = band_->is_negative[entry] ? field_.negated(field_.one()) : field_.one();
            values[offset] = field_.plus(values[offset], value);
        }
    }
}

bool BandElimination::advance(BandPivot& pivot, Poller& poller) {
    admit_rows();
    // The shortest row that can serve is the pivot, so no other row grows.
    size_t place = live_.size();
    for (size_t row = 0; row < live_.size(); ++row) {
        if (live_[row].empty() || !live_[row][0]) continue;
        if (place == live_.size() || live_[row].size() < live_[place].size()) place = row;
    }
    if (place == live_.size()) return false;

    const Residues chosen = std::move(live_[place]);
    live_.erase(live_.begin() + place);
    determinant_ = field_.times(determinant_, chosen[0]);
    if (place % 2) determinant_ = field_.negated(determinant_);  // the row moves up past so many others
    pivot.place = place;
    pivot.inverse = field_.inverse(chosen[0]);
    pivot.row.assign(chosen.begin() + 1, chosen.end());
    for (uint64_t& value : pivot.row) value = field_.times(value, pivot.inverse);
    pivot.column.assign(live_.size(), 0);
    for (size_t row = 0; row < live_.size(); ++row) {
        Residues& values = live_[row];
        if (values.empty()) continue;
        const uint64_t leading = values[0];
        values.erase(values.begin());
        field_.subtract_multiple(values.data(), leading, pivot.row.data(), pivot.row.size());
        pivot.column[row] = field_.times(leading, pivot.inverse);
    }
    ++column_;
    poller.spend(500 + 4 * live_.size() * chosen.size());
    return true;
}

uint64_t determinant(const SignedBand& band, uint64_t prime, Poller& poller) {
    BandElimination elimination(band, PrimeField(prime));
    BandPivot pivot;
    while (elimination.column() < band.size())
        if (!elimination.advance(pivot, poller)) return 0;
    return elimination.determinant();
}

BandFactorization::BandFactorization(const SignedBand& band, uint64_t prime, size_t stride, Poller& poller)
    : band(band), field(prime), stride(stride) {
    BandElimination elimination(band, field);
    BandPivot pivot;
    while (elimination.column() < band.size()) {
        if (elimination.column() % stride == 0) checkpoints.push_back(elimination);
        if (!elimination.advance(pivot, poller)) throw std::invalid_argument("the prime divides the determinant");
    }
}

void InverseWindow::previous_column(Poller& poller) {
    const PrimeField& field = factors_.field;
    if (pivots_.empty()) {
        BandElimination elimination = factors_.checkpoints[(column_ - 1) / factors_.stride];
        while (elimination.column() < column_) elimination.advance(pivots_.emplace_back(), poller);
    }
    const BandPivot pivot = std::move(pivots_.back());
    pivots_.pop_back();
    --column_;

    const size_t width = factors_.band.reach[column_] - column_;
    Residues added(width);
    added[0] = pivot.inverse;
    for (size_t row = 0; row < live_.size(); ++row) {
        Residues& values = live_[row];
        values.resize(width - 1);
        values.insert(values.begin(), field.negated(field.dot(pivot.row.data(), values.data(), pivot.row.size())));
        field.subtract_multiple(added.data(), pivot.column[row], values.data(), width);
    }
    live_.insert(live_.begin() + pivot.place, std::move(added));
    poller.spend(100 + 6 * live_.size() * width);
}

void InverseWindow::previous_row(Poller& poller) {
    if (rows_seen_) live_.pop_back();
    const size_t row = factors_.band.size() - ++rows_seen_;
    // At its first column, a row is the last of the live ones, and all its entries are in the window.
    while (factors_.band.entered[column_] > row) previous_column(poller);
}

uint64_t InverseWindow::share(size_t entry) const {
    const uint64_t value = live_.back()[factors_.band.rows.columns[entry] - column_];
    return factors_.band.is_negative[entry] ? factors_.field.negated(value) : value;
}

// The inverse of the smaller matrix differs by a matrix of rank 1. The pivots of the earlier columns still hold, since
// the row had no part in them. The removed column becomes 0 throughout the window, so later steps ignore it.
void InverseWindow::remove(size_t entry, Poller& poller) {
    const PrimeField& field = factors_.field;
    const size_t offset = factors_.band.rows.columns[entry] - column_;
    const Residues& removed = live_.back();
    const uint64_t inverse = field.inverse(removed[offset]);
    for (size_t row = 0; row + 1 < live_.size(); ++row) {
        const uint64_t factor = field.times(live_[row][offset], inverse);
        field.subtract_multiple(live_[row].data(), factor, removed.data(), removed.size());
    }
    poller.spend(500 + 4 * live_.size() * removed.size());
}

}  // namespace xomino
