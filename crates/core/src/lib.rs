//! Exact, fast algorithms for three olympiad problems.
