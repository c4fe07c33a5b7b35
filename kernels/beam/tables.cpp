// Builds the tables of beam.hpp.
#include <cmath>
#include <map>
#include <stdexcept>
#include <utility>

#include "beam/beam.hpp"

namespace xomino {

using StepLists = std::vector<std::vector<int32_t>>;

Beam::Beam(Packing packing, const Cover* cover, Poller& poller)
    : packing_(std::move(packing)), has_cover_(cover), pieces_(packing_.pieces) {
    for (int32_t option = 0; cover && option < cover->options.height(); ++option) {
        uint64_t hash = 0;
        for (int32_t item : cover->options[option]) hash += mixed(item);
        options_.emplace(hash, option);
        poller.spend(64);
    }
    // A very small box may lack a phase that some shape has.
    phases_.resize(1 + std::max(*std::max_element(packing_.phase_at.begin(), packing_.phase_at.end()),
                                *std::max_element(packing_.shape_phases.begin(), packing_.shape_phases.end())));
    for (int32_t place : packing_.places) phases_[packing_.phase_at[place]].place = place;

    std::vector<StepLists> anchored_steps(phases_.size());
    for (int32_t shape = 0; shape < packing_.shapes.height(); ++shape) {
        const int32_t first = phases_[packing_.shape_phases[shape]].place;
        const int32_t piece = packing_.shape_pieces[shape];
        const SparseRows::Span steps = packing_.shapes[shape];
        pieces_[piece].size = steps.size();
        if (piece != packing_.gap) smallest_piece_ = std::min<size_t>(smallest_piece_, steps.size());
        for (int32_t anchor : first < 0 ? SparseRows::Span{} : steps) {
            const int phase = packing_.phase_at[first + anchor];
            if (phases_[phase].place < 0) continue;
            if (!anchor) pieces_[piece].shapes.emplace_back(phase, phases_[phase].anchored.size());
            phases_[phase].anchored.push_back({shape, piece, 0, uint16_t(steps.size()), 0});
            auto& own = anchored_steps[phase].emplace_back(steps.begin(), steps.end());
            for (int32_t& step : own) step -= anchor;
        }
    }
    // A set of few shapes is soon solved, and would spend most of its time on a full table.
    const size_t most_bits = packing_.shapes.columns.size() < 3000 ? 14 : kWindowBits;
    for (size_t phase = 0; phase < phases_.size(); ++phase)
        choose_window(phases_[phase], anchored_steps[phase], most_bits);
    for (size_t phase = 0; phase < phases_.size(); ++phase) {
        add_entries(phases_[phase], anchored_steps[phase], poller);
        add_rooms(phases_[phase], anchored_steps[phase]);
    }
    rooms_.resize(filled_word() + 1);
    set_up_empty_board();
    color_cells();
    try_pieces(poller);
}

// The cells that the most anchored shapes cover. Cells that tie are alike by symmetry, so all or none are taken.
void Beam::choose_window(Phase& phase, const StepLists& anchored_steps, size_t most_bits) {
    std::map<int32_t, int64_t> uses;
    for (const auto& steps : anchored_steps)
        for (int32_t step : steps) ++uses[step];
    uses.erase(0);
    std::vector<std::pair<int64_t, int32_t>> ranked;
    for (const auto& [step, count] : uses) ranked.emplace_back(-count, step);
    std::sort(ranked.begin(), ranked.end());
    size_t bits = std::min(most_bits, ranked.size());
    while (bits < ranked.size() && bits > most_bits / 2 && ranked[bits].first == ranked[bits - 1].first) --bits;
    for (size_t bit = 0; bit < bits; ++bit) phase.window.push_back(ranked[bit].second);
    window_bits_ = std::max<int>(window_bits_, bits);
}

void Beam::add_entries(Phase& phase, const StepLists& anchored_steps, Poller& poller) {
    std::unordered_map<int32_t, uint32_t> slot_of;
    const auto slot = [&](int32_t step) {
        const auto [place, is_new] = slot_of.emplace(step, phase.slots.size());
        if (is_new) phase.slots.push_back(step);
        if (phase.slots.size() > 1 << (32 - kWindowBits)) throw std::overflow_error("the pieces are too large");
        return place->second;
    };
    for (const auto& steps : anchored_steps)
        for (int32_t step : steps) slot(step);
    phase.covered_slots = phase.slots.size();

    // For each covered slot, the slots in whose windows it lies, each with its bit there.
    std::vector<std::vector<uint32_t>> watchers(phase.covered_slots);
    for (size_t covered = 0; covered < phase.covered_slots; ++covered)
        for (size_t other = 0; other < phases_.size(); ++other)
            for (size_t bit = 0; bit < phases_[other].window.size(); ++bit) {
                const int32_t step = phase.slots[covered] - phases_[other].window[bit];
                if (packing_.phase_at[phase.place + step] == other)
                    watchers[covered].push_back(slot(step) << kWindowBits | 1 << bit);
            }

    phase.lines = anchored_steps.size() / 512 + 1;
    phase.users.resize(phase.covered_slots * phase.lines);
    std::vector<uint32_t> changes(phase.slots.size());
    std::vector<uint32_t> changed;
    std::vector<uint32_t> by_bits[kWindowBits + 1];
    for (size_t index = 0; index < anchored_steps.size(); ++index) {
        Anchored& anchored = phase.anchored[index];
        anchored.first_entry = phase.entries.size();
        for (int32_t step : anchored_steps[index]) {
            const uint32_t own = slot(step);
            phase.entries.push_back(own << kWindowBits);
            phase.users[own * phase.lines + index / 512].word[index % 512 / 64] |= uint64_t{1} << index % 64;
            for (uint32_t watcher : watchers[own]) {
                if (!changes[watcher >> kWindowBits]) changed.push_back(watcher >> kWindowBits);
                changes[watcher >> kWindowBits] |= watcher;
            }
        }
        for (size_t i = anchored.first_entry; i < phase.entries.size(); ++i)
            changes[phase.entries[i] >> kWindowBits] = 0;
        // The windows that change most come first, since they soonest show that a placement is bad.
        for (uint32_t other : changed)
            if (const uint32_t entry = std::exchange(changes[other], 0))
                by_bits[__builtin_popcount(entry << (32 - kWindowBits))].push_back(entry);
        for (int bits = kWindowBits; bits > 0; --bits) {
            phase.entries.insert(phase.entries.end(), by_bits[bits].begin(), by_bits[bits].end());
            by_bits[bits].clear();
        }
        anchored.entries = phase.entries.size() - anchored.first_entry;
        changed.clear();
        poller.spend(anchored.entries * 32);
    }
}

// A window allows the shapes that lie within its empty cells, so their number is a sum over subsets.
void Beam::add_rooms(const Phase& phase, const StepLists& anchored_steps) {
    const uint32_t size = 1 << window_bits_;
    std::vector<uint32_t> allowed(size);  // by the window's empty cells
    uint32_t all = 0;
    for (size_t index = 0; index < anchored_steps.size(); ++index) {
        if (phase.anchored[index].piece == packing_.gap) continue;
        uint32_t cells = 0;
        for (size_t bit = 0; bit < phase.window.size(); ++bit)
            for (int32_t step : anchored_steps[index]) cells |= uint32_t{step == phase.window[bit]} << bit;
        ++allowed[cells];
        ++all;
    }
    dispatch([&](auto) XOMINO_KERNEL {
        uint32_t* const sums = allowed.data();
        for (uint32_t half = 1; half < size; half *= 2)
            for (uint32_t block = 0; block < size; block += 2 * half)
                for (uint32_t i = 0; i < half; ++i) sums[block + half + i] += sums[block + i];
    });
    std::vector<int16_t> room_of{kNoRoom};
    for (uint32_t count = 1; count <= all; ++count)
        room_of.push_back(std::lround(kRoomUnit * std::log(1.0 * count / all)));
    rooms_.resize(rooms_.size() + size);
    int16_t* const rooms = &rooms_[rooms_.size() - size];
    for (uint32_t window = 0; window < size; ++window) rooms[window] = room_of[allowed[size - 1 - window]];
}

void Beam::set_up_empty_board() {
    for (int32_t cell = 0; cell < cells(); ++cell) {
        const Phase& phase = phases_[phase_of(cell)];
        uint32_t word = phase_of(cell) << window_bits_;
        for (size_t bit = 0; bit < phase.window.size(); ++bit)
            word |= uint32_t{cell_at(cell, phase.window[bit]) < 0} << bit;
        empty_board_.push_back(word);
    }
}

void Beam::color_cells() {
    colors_.assign(cells(), 0);
    std::vector<int32_t> reached;
    for (int32_t first = 0; first < cells(); ++first) {
        if (colors_[first]) continue;
        colors_[first] = 1;
        reached.assign(1, first);
        for (size_t i = 0; i < reached.size(); ++i)
            for (int32_t next : packing_.neighbors[reached[i]]) {
                if (colors_[next] == colors_[reached[i]]) return colors_.assign(cells(), 0);  // an odd cycle
                if (colors_[next]) continue;
                colors_[next] = -colors_[reached[i]];
                reached.push_back(next);
            }
    }
}

// A piece has a hole if it walls off too small a region nearly wherever it is laid.
void Beam::try_pieces(Poller& poller) {
    constexpr int kTries = 400;
    constexpr int kEnoughFits = 16;
    SmallRegions regions(*this);
    std::vector<int32_t> laid;
    uint64_t random = 0;
    for (Piece& piece : pieces_) {
        int fits = 0;
        int walls = 0;
        for (int tries = 0; tries < kTries && fits < kEnoughFits && !piece.shapes.empty(); ++tries) {
            random = mixed(random);
            const auto [phase, index] = piece.shapes[uint32_t(random) % piece.shapes.size()];
            const int32_t center = (random >> 32) % cells();
            if (phase_of(center) != phase) continue;
            if (!find_cells(empty_board_.data(), center, phases_[phase].anchored[index], laid)) continue;
            int imbalance = 0;
            for (int32_t cell : laid) imbalance += colors_[cell];
            piece.variance = std::max(piece.variance, imbalance * imbalance);
            ++fits;
            walls += !regions.all_beside(empty_board_.data(), laid, smallest_piece_ - 1, [](auto...) { return false; });
        }
        piece.has_hole = fits == kEnoughFits && 4 * walls > 3 * fits;
        poller.spend(kTries * 64);
    }
}

bool Beam::find_cells(const uint32_t* words, int32_t center, const Anchored& anchored,
                      std::vector<int32_t>& cells) const {
    const Phase& phase = phases_[phase_of(center)];
    cells.clear();
    for (size_t i = 0; i < anchored.size; ++i) {
        const int32_t cell = cell_at(center, phase.slots[phase.entries[anchored.first_entry + i] >> kWindowBits]);
        if (cell < 0 || words[cell] == filled_word()) return false;
        cells.push_back(cell);
    }
    if (has_cover_) return options_.count(hash_of(anchored.piece, cells));
    return anchored.piece != packing_.gap || packing_.may_be_empty[center];
}

uint64_t Beam::hash_of(int32_t piece, const std::vector<int32_t>& cells) const {
    uint64_t hash = mixed(this->cells() + piece);
    for (int32_t cell : cells) hash += mixed(cell);
    return hash;
}

}  // namespace xomino
