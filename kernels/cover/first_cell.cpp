// Builds the tables of first_cell.hpp.
#include "cover/first_cell.hpp"

#include <algorithm>
#include <map>

namespace xomino {

std::unique_ptr<FirstCell> FirstCell::build(const Cover& cover, int32_t cells, const SparseRows& neighbors,
                                            const std::vector<int32_t>& first_options, Poller& poller) {
    constexpr size_t kMostTables = 1 << 22;
    if (std::any_of(cover.colors.begin(), cover.colors.end(), [](int32_t color) { return color; })) return {};
    for (int32_t item = 0; item < cells; ++item)
        if (!cover.is_exact(item)) return {};

    std::vector<uint8_t> is_first(cover.options.height());
    for (int32_t option : first_options) is_first[option] = true;
    std::vector<std::vector<int32_t>> options_at(cells);
    int32_t span = 1, first_span = 0;
    for (int32_t option = 0; option < cover.options.height(); ++option) {
        int32_t first = cells, last = -1;
        bool is_usable = true;
        for (int32_t item : cover.options[option]) {
            if (item < cells) first = std::min(first, item), last = std::max(last, item);
            is_usable &= cover.upper[item] > 0;
        }
        if (last < 0) return {};
        if (is_first[option]) first_span = std::max(first_span, last + 1);
        else if (is_usable) options_at[first].push_back(option), span = std::max(span, last - first + 1);
    }
    const int words = (std::max(span, first_span) + 63) / 64;
    if (words > kMostWords || size_t(cells + cover.options.height() / 64) * (span / 8 + 9) > kMostTables) return {};
    for (auto& options : options_at)
        std::stable_sort(options.begin(), options.end(),
                         [&](int32_t a, int32_t b) { return cover.costs[a] < cover.costs[b]; });

    auto plan = std::make_unique<FirstCell>();
    plan->cover_ = &cover;
    plan->words_ = words > 2 ? kMostWords : words;
    plan->filled_bytes_ = (span + 7) / 8;
    plan->cells_.resize(cells + 1);
    if (!plan->lay_out_stock(options_at, first_options)) return {};
    plan->fill_tables(options_at, poller);
    if (neighbors.height() == cells) plan->join_cells(neighbors);
    return plan;
}

bool FirstCell::lay_out_stock(const std::vector<std::vector<int32_t>>& options_at,
                              const std::vector<int32_t>& first_options) {
    const Cover& cover = *cover_;
    const int32_t others = cover.options.width - cells();
    std::vector<int64_t> chances(others, !first_options.empty()), smallest(others, cells()), at_once(others, 1);
    std::vector<int32_t> last(others, -1);  // the last cell with an option that covers the item
    const auto note = [&](int32_t option, int32_t at) {
        const auto items = cover.options[option];
        const int64_t size = std::count_if(items.begin(), items.end(), [&](int32_t item) { return item < cells(); });
        for (int32_t item : items) {
            if (item < cells()) continue;
            const int64_t repeats = std::count(items.begin(), items.end(), item);
            item -= cells();
            at_once[item] = std::max(at_once[item], repeats);
            smallest[item] = std::min(smallest[item], size);
            if (at > last[item]) last[item] = at, ++chances[item];
        }
    };
    for (int32_t option : first_options) note(option, -1);
    for (int32_t at = 0; at < cells(); ++at)
        for (int32_t option : options_at[at]) note(option, at);

    units_.resize(others);
    std::vector<uint64_t> ends(cells() + 1), exact_ends(cells() + 1);
    uint64_t overdrafts = 0;
    int bits = 0;
    for (const bool singles : {true, false}) {
        for (int32_t i = 0; i < others; ++i) {
            const int64_t possible = at_once[i] * std::min(chances[i], cells() / smallest[i]),
                          least = cover.lower[cells() + i];
            const int64_t most = std::min(possible, cover.upper[cells() + i]);
            is_impossible_ |= least > most;
            if (!most || least > most || (most == 1) != singles || (!least && most == possible)) continue;
            const int width = 64 - __builtin_clzll(most);
            if (bits + width + (at_once[i] > 1) > 64) return false;
            const uint64_t field = ((uint64_t{1} << width) - 1) << bits;
            units_[i] = uint64_t{1} << bits;
            full_stock_ |= uint64_t(most) << bits;
            if (!singles) counters_.push_back(field);
            if (least == most) exact_ends[last[i] + 1] |= field;
            else if (!least) ends[last[i] + 1] |= field;
            else ranges_.emplace_back(field, uint64_t(most - least) << bits);
            bits += width;
            if (at_once[i] > 1) overdrafts |= uint64_t{1} << bits++;
        }
        if (singles) stock_bytes_ = (bits + 7) / 8;
    }
    uint64_t spent = overdrafts, dropped = 0;
    for (int32_t at = 0; at <= cells(); ++at)
        cells_[at].spent = spent |= exact_ends[at], cells_[at].kept = ~(dropped |= ends[at]);
    return true;
}

void FirstCell::fill_tables(const std::vector<std::vector<int32_t>>& options_at, Poller& poller) {
    using Recipe = std::array<uint64_t, 10>;  // the options that each bit rules out; all options; whether a 0 does so
    std::map<Recipe, uint32_t> known;         // most cells share their tables with others
    const auto table_for = [&](const uint64_t* users, uint64_t all, bool zero_blocks) {
        Recipe recipe{};
        std::copy_n(users, 8, recipe.begin());
        recipe[8] = all, recipe[9] = zero_blocks;
        const auto [place, is_new] = known.emplace(recipe, tables_.size());
        if (is_new) {
            if (tables_.size() >= 1 << 26) throw std::bad_alloc();
            tables_.resize(tables_.size() + 256);
            uint64_t* const table = &tables_[place->second];
            const int flip = zero_blocks ? 255 : 0;
            table[flip] = all;
            for (int byte = 1; byte < 256; ++byte)
                table[byte ^ flip] = table[(byte & (byte - 1)) ^ flip] & ~users[__builtin_ctz(byte)];
        }
        tables_of_.push_back(place->second);
    };

    uint64_t counted = 0;
    for (uint64_t field : counters_) counted |= field;
    std::vector<uint64_t> cell_users(8 * filled_bytes_);
    for (int32_t at = 0; at <= cells(); ++at) {
        cells_[at].first_batch = moves_of_.size();
        const size_t count = at < cells() ? options_at[at].size() : 0;
        for (size_t first = 0; first < std::max<size_t>(count, 1); first += 64) {
            uint64_t all = 0, stock_users[64] = {}, single_users[64];
            std::fill(cell_users.begin(), cell_users.end(), 0);
            moves_of_.push_back(options_.size());
            for (size_t i = first; i < std::min(count, first + 64); ++i) {
                const uint64_t bit = uint64_t{1} << (i - first);
                all |= bit;
                options_.push_back(options_at[at][i]);
                moves_.resize(moves_.size() + words_ + 1);
                uint64_t* const move = &moves_.back() - words_;
                for (int32_t item : cover_->options[options_.back()]) {
                    if (item < cells())
                        move[(item - at) / 64] |= uint64_t{1} << (item - at) % 64, cell_users[item - at] |= bit;
                    else if (const uint64_t unit = units_[item - cells()])
                        move[words_] += unit, stock_users[__builtin_ctzll(unit)] |= bit;
                }
            }
            for (int bit = 0; bit < 64; ++bit) single_users[bit] = counted >> bit & 1 ? 0 : stock_users[bit];
            for (int byte = 0; byte < filled_bytes_; ++byte) table_for(&cell_users[8 * byte], all, false);
            for (int byte = 0; byte < stock_bytes_; ++byte) table_for(single_users + 8 * byte, all, true);
            for (uint64_t field : counters_) spared_.push_back(~stock_users[__builtin_ctzll(field)]);
            poller.spend(4096);
        }
        cells_[at].end_batch = moves_of_.size();
    }
}

FirstCell::Quads::Quads(const FirstCell& plan) : plan_(plan) {
    constexpr uint32_t kNone = UINT32_MAX;
    const size_t bytes = plan.filled_bytes_ + plan.stock_bytes_, counters = plan.counters_.size();
    std::map<std::array<uint32_t, 4>, uint32_t> known;
    for (const Cell& cell : plan.cells_) {
        first_quads_.push_back(first_quads_.back() + (cell.end_batch - cell.first_batch + 3) / 4);
        for (uint32_t first = cell.first_batch; first < cell.end_batch; first += 4) {
            for (size_t byte = 0; byte < bytes; ++byte) {
                std::array<uint32_t, 4> sources;
                for (uint32_t i = 0; i < 4; ++i)
                    sources[i] = first + i < cell.end_batch ? plan.tables_of_[(first + i) * bytes + byte] : kNone;
                tables_of_.push_back(known.emplace(sources, 256 * known.size()).first->second);
            }
            for (size_t counter = 0; counter < counters; ++counter)
                for (uint32_t batch = first; batch < first + 4; ++batch)
                    spared_.push_back(batch < cell.end_batch ? plan.spared_[batch * counters + counter] : 0);
        }
    }
    tables_.resize(known.size() * 128);
    for (const auto& [sources, start] : known)
        for (int i = 0; i < 4; ++i)
            for (int byte = 0; byte < 256 && sources[i] != kNone; ++byte)
                tables_[(start + byte) / 2].word[byte % 2 * 4 + i] = plan.tables_[sources[i] + byte];
}

// On a box, neighbors lie one of three steps apart in the order, so shifts find a walled-in cell.
void FirstCell::join_cells(const SparseRows& neighbors) {
    std::array<int64_t, 64> votes{};
    for (int32_t at = 0; at < cells(); ++at)
        for (int32_t other : neighbors[at])
            if (other > at && other - at < 64) ++votes[other - at];
    for (int& step : steps_) step = std::max_element(votes.begin() + 1, votes.end()) - votes.begin(), votes[step] = -1;

    std::vector<uint8_t> stands_alone(cells());
    for (int32_t option = 0; option < cover_->options.height(); ++option) {
        const auto items = cover_->options[option];
        const auto is_cell = [&](int32_t item) { return item < cells(); };
        if (std::count_if(items.begin(), items.end(), is_cell) == 1)
            stands_alone[*std::find_if(items.begin(), items.end(), is_cell)] = true;
    }
    for (int32_t at = cells(); at--;) {
        Cell& cell = cells_[at];
        bool is_lonely = !stands_alone[at];
        for (int i = 0; i < kSteps; ++i) cell.joined[i] = cells_[at + 1].joined[i] << 1;
        for (int32_t other : neighbors[at]) {
            const int* const step = std::find(steps_, steps_ + kSteps, std::abs(other - at));
            if (step == steps_ + kSteps) is_lonely = false;
            else if (other > at) cell.joined[step - steps_] |= 1;
        }
        cell.lonely = cells_[at + 1].lonely << 1 | is_lonely;
    }
}

}  // namespace xomino
