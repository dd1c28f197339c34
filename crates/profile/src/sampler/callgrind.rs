//! Reads Callgrind's counts for each instruction and each call.
//! The format is in Valgrind's manual, under "Callgrind Format Specification".

use super::symbols::{Addresses, Role};
use crate::record::Events;
use crate::trace::{CallGraph, Cost};
use constlab_measure::os::callgrind::EVENT_NAMES;
use std::collections::HashMap;
use std::path::Path;

/// They make every line of a dump stand alone, with an address for its position.
pub const CALL_GRAPH_OPTIONS: [&str; 5] =
    ["--dump-instr=yes", "--dump-line=no", "--compress-pos=no", "--compress-strings=no", "--separate-recs=1"];

/// The program's files must still be there.
pub fn call_graph(dumps: &[String]) -> CallGraph {
    let mut addresses = Addresses::default();
    let mut functions = HashMap::new();
    let mut costs = Vec::new();
    for dump in dumps {
        let mut number = |module, name| {
            let next = functions.len();
            *functions.entry((module, name)).or_insert(next)
        };
        let (mut kinds, mut module, mut function) = (Vec::new(), addresses.module(Path::new("")), 0);
        let (mut called_module, mut callee) = (None, None);
        for line in dump.lines() {
            if let Some(names) = line.strip_prefix("events:") {
                kinds = names.split_whitespace().collect();
            } else if let Some((address, events)) = parse_cost(line, &kinds) {
                let site = addresses.site(module, address, Role::Exact);
                costs.push(Cost { function, site, callee: callee.take(), events });
            }
            match line.split_once('=') {
                Some(("ob", path)) => module = addresses.module(Path::new(path)),
                Some(("fn", name)) => function = number(module, name),
                Some(("cob", path)) => called_module = Some(addresses.module(Path::new(path))),
                Some(("cfn", name)) => callee = Some(number(called_module.take().unwrap_or(module), name)),
                _ => {}
            }
        }
    }
    CallGraph { sites: addresses.resolve(|_| 0.0).0.into_iter().map(|(site, _)| site).collect(), costs }
}

fn parse_cost(line: &str, kinds: &[&str]) -> Option<(u64, Events)> {
    let mut fields = line.strip_prefix("0x")?.split_whitespace();
    let address = u64::from_str_radix(fields.next()?, 16).ok()?;
    let counts: Vec<f64> = fields.map_while(|count| count.parse().ok()).collect();
    let sum = |wanted: &[&str]| {
        kinds.iter().zip(&counts).filter(|(kind, _)| wanted.contains(kind)).map(|(_, count)| count).sum()
    };
    Some((address, Events(EVENT_NAMES.map(sum))))
}
