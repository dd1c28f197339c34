//! This machine, and the build of the lab that runs on it.

use crate::record::units::Nanos;
use crate::record::{CollectVec, Machine, Rng, sort_by};
use constlab_variants::common::cpu::VectorPath;
use std::process::Command;

/// The target triple that the lab was built for.
pub const TARGET: &str = env!("CONSTLAB_TARGET");

/// What a record says of where it was made.
pub fn describe() -> Machine {
    Machine {
        cpu: super::system::cpu_name().unwrap_or_else(|| Machine::UNKNOWN_CPU.to_owned()),
        cores: cores(),
        system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
        vector_path: VectorPath::current().name().to_owned(),
        compiler: env!("CONSTLAB_COMPILER").to_owned(),
        flags: env!("CONSTLAB_FLAGS").to_owned(),
        bench_options: None,
        lab_version: env!("CARGO_PKG_VERSION").to_owned(),
        commit: None,
        counter: None,
    }
}

/// The time of work that no change to a contender can touch. Records are compared by it, so it must
/// stay as it is.
pub fn yardstick() -> Nanos {
    let times = [(); 5].map(|()| {
        let mut rng = Rng::new(0);
        let mut values: [u64; 2048] = std::array::from_fn(|_| rng.bits());
        let start = std::time::Instant::now();
        std::hint::black_box(&mut values).sort_unstable();
        start.elapsed().into()
    });
    Nanos::median(&times).expect("there are five")
}

/// How many the lab may use.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Of the checkout that the working folder is in.
pub fn checkout_commit() -> Option<String> {
    first_line("git", &["describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"])
}

/// None if the program is missing or fails.
pub fn first_line(program: &str, arguments: &[&str]) -> Option<String> {
    let output =
        Command::new(program).args(arguments).output().ok().filter(|output| output.status.success())?;
    String::from_utf8_lossy(&output.stdout).lines().next().map(str::to_owned)
}

/// How many jobs run at once where nothing is timed.
pub(crate) fn jobs_at_once() -> usize {
    cores().min(8)
}

/// Runs `work` on each item, on up to eight cores. Nothing may be timed meanwhile.
pub fn on_all_cores<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    on_cores(jobs_at_once(), items, work)
}

pub(crate) fn on_cores<T: Sync, R: Send>(most: usize, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    if most == 1 {
        return items.iter().map(work).collect_vec();
    }
    let queue = std::sync::Mutex::new(items.iter().enumerate());
    let serve = || {
        let queued = std::iter::from_fn(|| queue.lock().ok()?.next());
        queued.map(|(index, item)| (index, work(item))).collect_vec()
    };
    let mut results = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..cores().min(most)).map(|_| scope.spawn(serve)).collect_vec();
        threads.into_iter().flat_map(|thread| thread.join().expect("the work does not panic")).collect_vec()
    });
    sort_by(&mut results, |&(index, _)| index as f64);
    results.into_iter().map(|(_, result)| result).collect_vec()
}
