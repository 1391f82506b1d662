//! Sharing work among the cores. Starting threads would slow the quickest commands, so work is
//! shared only inside [`on_all_cores`].

use rayon::prelude::*;

/// Runs `work`, sharing out the maps within it if it is `long` enough to gain by that.
pub fn on_all_cores<R: Send>(long: bool, work: impl FnOnce() -> R + Send) -> R {
    if long { rayon::scope(|_| work()) } else { work() }
}

/// `items.map(job)`, in order.
pub fn map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    job: impl Fn(T) -> R + Send + Sync,
) -> Vec<R> {
    match cores() {
        1 => items.into_iter().map(job).collect(),
        _ => Vec::from_iter(items).into_par_iter().map(job).collect(),
    }
}

/// How many cores a map would use here.
pub fn cores() -> usize {
    rayon::current_thread_index().map_or(1, |_| rayon::current_num_threads())
}
