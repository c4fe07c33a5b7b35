// Ties a worker process to the process that started it.
#pragma once

namespace xomino {

// Ends this process and its descendants once `parent` is gone. A thread of C++ watches, since a SAT solver may hold
// Python's lock for as long as it runs.
void end_with_parent(int parent);

}  // namespace xomino
