// Each phase is one line, and is timed by the program's own clock. The input is a size.
// With a file's name as its argument, it appends a line number and nanoseconds for each phase.
use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::Write;
use std::time::Instant;

struct Clock(Instant, Option<File>);

impl Clock {
    /// Ends the phase on the line above.
    #[track_caller]
    fn lap(&mut self) {
        let line = std::panic::Location::caller().line() - 1;
        let nanos = std::mem::replace(&mut self.0, Instant::now()).elapsed().as_nanos();
        self.1.iter_mut().for_each(|laps| writeln!(laps, "{line} {nanos}").unwrap());
    }
}

fn solve() {
    let laps = std::env::args().nth(1).map(|name| File::options().append(true).create(true).open(name).unwrap());
    let n: u64 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    let (mut tree, mut table, mut seed) = (BTreeMap::new(), HashMap::new(), 1u32);
    let mut clock = Clock(Instant::now(), laps);
    let mut a: Vec<u32> = (0..n).map(|_| { seed = seed.wrapping_mul(1664525).wrapping_add(1013904223); seed >> 8 }).collect();
    clock.lap();
    for &x in &a[..a.len() / 2] { *tree.entry(x).or_insert(0) += 1 }
    clock.lap();
    for &x in &a { *table.entry(x).or_insert(0) += 1 }
    clock.lap();
    a.sort();
    clock.lap();
    let sum = std::hint::black_box((0..20 * n).fold(1, |sum, i| (sum * 1000003 + i) % (n + 7)));
    clock.lap();
    let pages = std::hint::black_box(vec![sum as u8 | 1; 100 * n as usize]);
    clock.lap();
    drop(pages);
    clock.lap();
    println!("{sum} {} {} {}", tree.len(), table.len(), a[a.len() / 2]);
    std::mem::forget((tree, table));
}

fn main() {
    // As contestants do, for a large stack.
    std::thread::Builder::new().stack_size(64 << 20).spawn(solve).unwrap().join().unwrap();
}
