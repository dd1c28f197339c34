use super::*;
use crate::record::Source;
use crate::trace::{Cost, Kernel, Step};

const TEXT: &str = "main\nfill\nsort\ncompare\nrecurse\n";

fn own(function: &str, line: u32) -> Frame {
    Frame { function: function.to_owned(), place: Some(("a.cpp".to_owned(), line)), is_inlined: false }
}

fn library(function: &str) -> Frame {
    Frame {
        function: function.to_owned(),
        place: Some(("/usr/include/x.h".to_owned(), 2)),
        is_inlined: false,
    }
}

/// Each stack is innermost first, and is sampled so many times, for a microsecond each.
fn observed(stacks: Vec<(usize, Vec<Frame>)>) -> Observed {
    let mut trace = Trace::default();
    for (site, (count, frames)) in stacks.into_iter().enumerate() {
        trace.sites.push(frames);
        let sample = Sample { stack: vec![site], time: Nanos(1000.0), ..Sample::default() };
        trace.samples.extend(vec![sample; count]);
    }
    Observed { name: "a".to_owned(), input: "1.in".to_owned(), trace, runs: 1, counts: None }
}

fn profile_of(observed: &Observed, text: &str) -> Profile {
    profile(observed, &|path| {
        (path == "a.cpp").then(|| Source { file: path.to_owned(), text: text.to_owned() })
    })
}

fn line(profile: &Profile, number: u32) -> &Line {
    profile.lines.iter().find(|line| line.line == number).unwrap()
}

fn causes(line: &Line) -> Vec<Cause> {
    line.causes.iter().map(|finding| finding.cause).collect()
}

#[test]
fn a_library_is_charged_to_its_caller_and_a_callback_to_itself() {
    let seen = observed(vec![
        (50, vec![library("std::_Rb_tree_increment"), library("std::map::find"), own("main", 2)]),
        (25, vec![library("std::sort"), own("main", 3)]),
        (15, vec![own("compare", 4), library("std::sort"), own("main", 3)]),
        (10, vec![library("_start")]),
    ]);
    let profile = profile_of(&seen, TEXT);
    let shares: Vec<_> = profile.lines.iter().map(|line| (line.line, line.share, line.total_share)).collect();
    assert_eq!(shares, [(2, 0.5, 0.5), (3, 0.25, 0.4), (4, 0.15, 0.15)]);
    assert_eq!(profile.outside, 0.1);
    assert_eq!(line(&profile, 2).mostly_in.as_deref(), Some("std::map::find"));
    assert_eq!((causes(line(&profile, 2)), causes(line(&profile, 3))), (vec![Cause::TreeContainer], vec![]));
    let main = &profile.functions[0];
    assert_eq!((&*main.name, main.share, main.total_share), ("main", 0.75, 0.9));
}

#[test]
fn recursion_counts_once_and_is_folded() {
    let mut seen = observed(vec![(
        10,
        vec![own("f", 4), own("g", 5), own("f", 3), own("g", 5), own("f", 3), own("main", 1)],
    )]);
    seen.trace.samples.iter_mut().for_each(|sample| sample.kernel = Some(Kernel::PageFault));
    let profile = profile_of(&seen, TEXT);
    assert!(profile.lines.iter().all(|line| line.total_share == 1.0));
    assert!(profile.functions.iter().all(|function| function.total_share == 1.0));
    let [main, f] = ["main", "f"].map(|name| Call::Own(name.to_owned()));
    let ends = [Call::Line("a.cpp".to_owned(), 4), Call::Kernel("page faults".to_owned())];
    assert_eq!(profile.stacks[0].calls, [[main, f], ends].concat());
}

#[test]
fn a_cause_needs_enough_samples_and_enough_of_the_line() {
    let allocating = |count, number| (count, vec![library("malloc"), own("main", number)]);
    let seen =
        observed(vec![allocating(10, 1), allocating(20, 2), (100, vec![own("main", 2)]), allocating(30, 3)]);
    let profile = profile_of(&seen, TEXT);
    assert_eq!(
        [1, 2, 3].map(|number| causes(line(&profile, number))),
        [vec![], vec![], vec![Cause::Allocation]]
    );
}

#[test]
fn what_a_library_does_within_itself_is_no_cause_of_its_own() {
    let bits =
        |function| Frame { place: Some(("/usr/include/stl_bvector.h".to_owned(), 9)), ..library(function) };
    let cases = [
        (vec![library("malloc"), library("std::_Rb_tree::_M_insert")], vec![Cause::TreeContainer]),
        (vec![library("memmove"), library("std::__insertion_sort")], vec![]),
        (vec![library("memcpy"), library("std::basic_filebuf::xsputn")], vec![]),
        (vec![library("memmove"), library("std::vector::erase")], vec![Cause::Copying]),
        (vec![bits("std::_Bit_reference::operator=")], vec![Cause::PackedBits]),
        (vec![library("memset"), bits("std::vector::assign")], vec![]),
    ];
    for (mut frames, expected) in cases {
        frames.push(own("main", 1));
        assert_eq!(causes(line(&profile_of(&observed(vec![(40, frames)]), TEXT), 1)), expected);
    }
}

#[test]
fn only_small_system_calls_are_too_many() {
    let read = || "read".to_owned();
    for (kernel, expected) in
        [(Kernel::Call(read()), vec![Cause::SystemCalls]), (Kernel::Transfer(read()), vec![])]
    {
        let mut seen = observed(vec![(40, vec![library("read"), own("main", 1)])]);
        seen.trace.samples.iter_mut().for_each(|sample| sample.kernel = Some(kernel.clone()));
        assert_eq!(causes(line(&profile_of(&seen, TEXT), 1)), expected);
    }
}

/// The causes of a line all of whose time is at one instruction, which does this in each round of a loop.
fn causes_of(step: impl Fn(u64) -> (Option<u64>, Option<bool>)) -> Vec<String> {
    let mut seen = observed(vec![(40, vec![own("main", 1)])]);
    for (index, sample) in (0..).zip(&mut seen.trace.samples) {
        let steps = (30 * index..30 * index + 30).map(&step);
        sample.steps =
            steps.map(|(accessed, is_taken)| Step { at: (0, 0), site: 0, accessed, is_taken }).collect();
    }
    let found = line(&profile_of(&seen, TEXT), 1).causes.clone();
    found.into_iter().map(|found| format!("{:?}: {}", found.cause, found.evidence)).collect()
}

#[test]
fn only_far_accesses_and_erratic_branches_are_causes() {
    let random = |round| constlab_measure::record::Rng::new(round).bits();
    let missing = "CacheMisses: 100% of the line's time, with a stride of 4,096 bytes";
    assert_eq!(causes_of(|round| (Some(4096 * round), None)), [missing]);
    assert!(causes_of(|round| (Some(random(round) % (1 << 26)), None))[0].contains("scattered"));
    assert!(causes_of(|round| (None, Some(random(round) % 2 == 0)))[0].starts_with("BranchMisses"));
    for length in 2..30 {
        assert!(causes_of(|round| (Some(8 * round), Some(round % length == 0))).is_empty());
    }
    assert!(causes_of(|round| (Some(random(round) % (1 << 18)), None)).is_empty());
}

#[test]
fn counts_pass_up_through_libraries_that_call_each_other() {
    // Lines 2 and 3 call function 1, which calls 2, which calls 1 again and the user's line 4.
    let sites = vec![vec![own("main", 2)], vec![own("main", 3)], vec![library("x")], vec![own("compare", 4)]];
    let cost = |function, site, callee, count| Cost {
        function,
        site,
        callee,
        events: Events([count, 0.0, 0.0, 0.0]),
    };
    let costs = vec![
        cost(0, 0, None, 5.0),
        cost(0, 0, Some(1), 900.0),
        cost(0, 1, Some(1), 300.0),
        cost(1, 2, None, 300.0),
        cost(1, 2, Some(2), 1400.0),
        cost(2, 2, None, 500.0),
        cost(2, 2, Some(1), 500.0),
        cost(2, 2, Some(3), 400.0),
        cost(3, 3, None, 400.0),
    ];
    let profile =
        profile_of(&Observed { counts: Some(CallGraph { sites, costs }), ..observed(vec![]) }, TEXT);
    assert_eq!([2, 3, 4].map(|number| line(&profile, number).instructions), [605, 200, 400].map(Some));
}

#[test]
fn a_line_that_an_edit_renumbered_is_still_the_same_line() {
    let before =
        profile_of(&observed(vec![(70, vec![own("main", 1)]), (30, vec![own("main", 2)])]), "slow\nkept\n");
    let after = profile_of(
        &observed(vec![(15, vec![own("main", 2)]), (31, vec![own("main", 3)])]),
        "\nfast\n  kept\n",
    );
    let moved = difference([&before, &after]);
    let changes: Vec<_> = moved.lines.iter().map(|line| (&*line.text, line.change())).collect();
    assert_eq!(changes, [("slow", -70e3), ("fast", 15e3)]);
    assert_eq!(moved.functions[0].change(), -54e3);
}
