"""What the kernels' steps take, in seconds, as measured on one core of one machine.

These only choose among methods that are all exact. No answer and no stored format may depend on them.
"""

# Parity codes
SCAN_WORD = 6e-11
SCAN_TERM = 8e-9  # to set a scan up
SCAN_CALL = 1e-4  # to start one from Python
GROUPS_ROUND = 5e-3
GROUPS_PAIR = 1e-9  # to weigh one pair of shares
SET_CALL = 1e-4  # to make an information set,
SET_TERM = 5e-8  # and for each term,
SET_ELIMINATION = 1e-12  # and for each term, times the rank squared
PATTERN_CALL = 5e-6
PATTERN = 4e-9  # to try one, and as much again for each 32 limbs read
NEAR_SCAN = 2e-3  # to scan a small subspace through the best word
TRELLIS_STATE = 6e-9
TRELLIS_TERM = 1e-5

# The lightest word of a code
CLUSTER_NODE = 2e-8
CLUSTER_PLANE = 1e-9
CYCLE_CALL = 3e-3  # for each observable,
CYCLE_EDGE = 1e-8  # and for each edge that Dijkstra's algorithm passes
FOLDED_PATTERN = 3e-10  # to try one, where a fold shows most to be too heavy

# Cosets modulo k
COSET_SCAN_WORD = 6e-11  # times k²
WALK_CALL = 3e-5
WALK_WORD = 2e-8
WALK_NARROW_ENTRY = 2e-10  # for each entry of a word, with k below 128
WALK_WIDE_ENTRY = 2e-9
HOWELL_ENTRY = 3e-8

# Covers, for each node of a search
BEAM_RUN = 1e-4
BEAM_STEP = 4e-8
FIRST_CELL_NODE = 2e-8
FRONTIER_NODE = 4e-8  # for each node of the first-cell search, if no states merge
BIT_SET_NODE = 3e-8
NARROWING_NODE = 2e-7
COLOR_FILL_NODE = 2e-8
FEWEST_NODE = 1e-7
FEWEST_ITEM = 1e-9
FEWEST_REMOVAL = 1.5e-9
