//! Exact, fast algorithms for three olympiad problems, with no I/O and no dependencies.
//!
//! | Module | Problem | Idea |
//! |---|---|---|
//! | [`coupon`] | Three books whose costs add up to a coupon | Sieve pairs by short hashes |
//! | [`highjump`] | The podium, from the order of attempts | One bit per jumper per round |
//! | [`slayers`] | Three fighters' health in huge integers | Never leave [`decimal`] |

pub mod coupon;
pub mod decimal;
pub mod highjump;
pub mod slayers;
