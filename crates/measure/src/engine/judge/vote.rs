//! Finds an answer where nothing gives one: the output that most programs agree on.

use super::Judge;
use crate::engine::{Attempt, Contender, Outcome, Placement, Ruling, Test};
use crate::os::scratch::Stored;
use crate::record::CollectVec;
use anyhow::Result;
use std::collections::HashSet;

/// It takes this many answers to tell who is wrong.
const FEWEST_VOTERS: usize = 3;

/// How far the answer to an input can be trusted.
pub enum Basis {
    Known,
    /// Only one program, in however many forms, gave an output.
    Unchecked,
    /// The answer is one output among equals, and these are their authors.
    Disputed(Vec<String>),
}

/// Outputs that agree with the first of them.
struct Camp {
    answer: Stored,
    voters: Vec<String>,
    /// Each has one vote, however many of its forms agree.
    sources: HashSet<String>,
    /// The checker refused it as an answer, or found an output that beats it.
    is_discredited: bool,
}

impl Judge<'_> {
    /// Gives a test that has no answer the one that most of these outputs agree on.
    pub(in crate::engine) fn vote(
        &mut self,
        test: &mut Test,
        outputs: &[(&dyn Contender, &Stored)],
    ) -> Result<Basis> {
        if test.answer.is_some() || outputs.is_empty() {
            return Ok(Basis::Known);
        }
        let mut camps = Vec::new();
        for (contender, output) in outputs.iter().filter(|(contender, _)| contender.is_independent()) {
            self.join(&mut camps, test, *contender, output)?;
        }
        let mut next = 0;
        while next < self.witnesses.len() && (votes(&camps) < FEWEST_VOTERS || leaders(&camps).len() > 1) {
            let witness = &self.witnesses[next];
            match witness.answer(test, Placement::default())? {
                Attempt { outcome: Outcome::Done(_), output: Some(output), .. } => {
                    self.join(&mut camps, test, &**witness, &output)?;
                    next += 1;
                }
                // It would only waste the same time on the next input.
                _ => drop(self.witnesses.remove(next)),
            }
        }
        let leaders = leaders(&camps);
        let trusted =
            self.most_trusted.iter().find_map(|name| leaders.iter().find(|camp| camp.voters.contains(name)));
        let Some(chosen) = trusted.or(leaders.first()) else {
            if !camps.is_empty() {
                // The checker refuses every output, with no answer to go by.
                return Ok(Basis::Known);
            }
            let (author, output) = outputs[0];
            test.set_answer(output.clone(), author.name());
            return Ok(Basis::Unchecked);
        };
        let is_alone = camps.len() == 1 && chosen.sources.len() == 1;
        let is_majority = !is_alone && 2 * chosen.sources.len() > votes(&camps);
        let standing = if is_majority { " (the majority)" } else { "" };
        test.set_answer(chosen.answer.clone(), format!("{}{standing}", chosen.voters[0]));
        Ok(if is_alone && !self.passes_alone(test, &chosen.answer)? {
            Basis::Unchecked
        } else if leaders.len() > 1 && trusted.is_none() {
            Basis::Disputed(leaders.iter().flat_map(|camp| camp.voters.clone()).collect_vec())
        } else {
            Basis::Known
        })
    }

    /// An output is held against one of each camp, so agreeing programs cost one check each.
    fn join(&self, camps: &mut Vec<Camp>, test: &Test, voter: &dyn Contender, output: &Stored) -> Result<()> {
        let name = voter.name().to_owned();
        let source = voter.info().source.clone().unwrap_or(name.clone());
        let check = |output: &Stored, answer: &Stored| {
            self.checker_of(test).check_against_peer(test.input.path(), output.path(), answer.path())
        };
        let mut is_discredited = false;
        for camp in camps.iter_mut().filter(|camp| !camp.is_discredited) {
            match check(output, &camp.answer)? {
                Ruling::Right => {
                    camp.voters.push(name);
                    camp.sources.insert(source);
                    return Ok(());
                }
                Ruling::AnswerAtFault(_) => camp.is_discredited = true,
                _ => is_discredited |= matches!(check(&camp.answer, output)?, Ruling::AnswerAtFault(_)),
            }
        }
        is_discredited |= check(output, output)? != Ruling::Right;
        camps.push(Camp {
            answer: output.clone(),
            voters: vec![name],
            sources: [source].into(),
            is_discredited,
        });
        Ok(())
    }
}

fn votes(camps: &[Camp]) -> usize {
    camps.iter().map(|camp| camp.sources.len()).sum()
}

/// The largest of the camps that may be right.
fn leaders(camps: &[Camp]) -> Vec<&Camp> {
    let credible = || camps.iter().filter(|camp| !camp.is_discredited);
    let most = credible().map(|camp| camp.sources.len()).max();
    credible().filter(|camp| Some(camp.sources.len()) == most).collect_vec()
}
