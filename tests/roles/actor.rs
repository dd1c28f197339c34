//! The programs under test, and their compiler. No system is sure to have a shell or a C++ compiler.

use std::fs::File;
use std::hint::black_box;
use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

/// The first argument that makes this executable an actor.
pub const FLAG: &str = "play";

/// The role that this process was started in, if any. One that the compiler made has it in a file.
pub fn role() -> Option<Vec<String>> {
    let compiled = std::fs::read_to_string(std::env::current_exe().ok()?.with_extension("role"));
    let mut words = std::env::args().skip(1);
    let typed = || (words.next()? == FLAG).then(|| words.collect());
    compiled.ok().map(|role| vec![role]).or_else(typed)
}

/// The right answer is the sum of the input's numbers.
pub fn play(role: &[String]) {
    let numbers = || {
        let input = std::io::read_to_string(std::io::stdin()).unwrap();
        Vec::from_iter(input.split_whitespace().map(|word| word.parse::<u64>().unwrap()))
    };
    let sum = || numbers().iter().sum::<u64>();
    match Vec::from_iter(role.iter().map(String::as_str))[..] {
        ["right", ..] => println!("{}", sum()),
        ["crlf"] => print!("{}\r\n", sum()),
        ["wrong"] => println!("{}", sum() + 1),
        ["without-third"] => {
            let numbers = numbers();
            println!("{}", numbers.iter().sum::<u64>() - numbers.get(3).unwrap_or(&0));
        }
        ["file", name] => println!("{}", std::fs::read_to_string(name).unwrap()),
        ["status"] => std::process::exit(3),
        // SAFETY: none. This is the crash.
        ["crash"] => unsafe { black_box(std::ptr::null_mut::<u8>()).write_volatile(1) },
        ["spin"] => loop {
            black_box(());
        },
        ["slower", when, ..] => {
            let before = voluntary_switches();
            work();
            let has_taken_turns = voluntary_switches() > before;
            if has_taken_turns == (when == "in-turns") {
                work();
            }
            println!("{}", sum());
        }
        ["thread"] => std::thread::spawn(|| ()).join().unwrap(),
        ["cores"] => println!("{}", std::thread::available_parallelism().unwrap()),
        ["nap"] => {
            std::thread::sleep(Duration::from_millis(200));
            println!("{}", sum());
        }
        ["sleep"] => sleep(),
        ["hoard"] => {
            let _held = black_box(vec![1_u8; 400 << 20]);
            sleep();
        }
        ["flood"] => while std::io::stdout().write_all(&[b'1'; 1 << 16]).is_ok() {},
        ["hold", lock] => {
            let lock = File::create(lock).unwrap();
            lock.lock().unwrap();
            sleep();
        }
        ["parent", lock, then] => {
            #[expect(clippy::zombie_processes, reason = "the lab is to reap it")]
            Command::new(std::env::current_exe().unwrap()).args([FLAG, "hold", lock]).spawn().unwrap();
            while !is_held(Path::new(lock)) {
                std::thread::sleep(Duration::from_millis(10));
            }
            play(&[then.to_owned()]);
        }
        ["compile", ref arguments @ ..] => compile(arguments),
        _ => panic!("no such role: {role:?}"),
    }
}

/// A lock ends with its process, on every system.
pub fn is_held(lock: &Path) -> bool {
    File::open(lock).is_ok_and(|file| file.try_lock_shared().is_err())
}

/// For longer than a turn, however fast the machine is. A pause counts as a millisecond at most.
fn work() {
    let (mut left, mut last) = (Duration::from_millis(120), Instant::now());
    while !left.is_zero() {
        let step = last.elapsed();
        left = left.saturating_sub(step.min(Duration::from_millis(1)));
        last += step;
    }
}

/// Linux counts the end of each turn as a voluntary switch. Starting up makes some too.
fn voluntary_switches() -> u32 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let switches = status.lines().find_map(|line| line.strip_prefix("voluntary_ctxt_switches:"));
    switches.map_or(0, |count| count.trim().parse().unwrap())
}

fn sleep() {
    std::thread::sleep(Duration::from_secs(600));
}

/// A source ends with the name of a role. The result is a copy of this executable.
fn compile(arguments: &[&str]) {
    let source = arguments.iter().find(|word| word.ends_with(".cpp"));
    let output = arguments.iter().skip_while(|&&word| word != "-o").nth(1).map(Path::new);
    let (Some(source), Some(output)) = (source, output) else { return };
    let role = std::fs::read_to_string(source).unwrap();
    let has_stack = arguments.iter().any(|word| word.contains("--stack="));
    if role.contains("typo") || arguments.contains(&"-c") || has_stack != cfg!(windows) {
        eprintln!("error: cannot build that");
        std::process::exit(1);
    }
    std::fs::copy(std::env::current_exe().unwrap(), output).unwrap();
    std::fs::write(output.with_extension("role"), role.lines().last().unwrap()).unwrap();
}
