// Fills the cells of a colored cover in a fixed order. What fits a cell is looked up by the colors already set.
#pragma once

#include "cover/cover.hpp"

namespace xomino {

// The cells are the first items. The cover suits this search if each option has one cell, one *stock* (an item without
// colors, of which all are used up just when the cells are), and up to four *joints* (items with colors), and all the
// options of a cell have the same joints. Items that can never clash are ignored. So are costs.
bool suits_color_fill(const Cover& cover, int32_t cells);

// The cells in their own order; or always next the one that is expected to have the fewest options that fit.
enum class FillOrder { given, tightest };

// Gets the most options that have been chosen together so far, now and then.
using PartialReport = std::function<void(const std::vector<int32_t>& options)>;

// Remembers the number of solutions below a state in at most `memo_bytes`.
void search_color_fill(const Cover& cover, int32_t cells, FillOrder order, const Search& search,
                       const PartialReport& partial, size_t memo_bytes, Outcome& outcome, Poller& poller);
// An estimate of that search's nodes at each depth, from random descents.
std::vector<double> estimate_color_fill(const Cover& cover, int32_t cells, FillOrder order, int descents,
                                        Poller& poller);

}  // namespace xomino
