//! A problem's inputs, for `race`, `stress` and `hunt`. A draft is the cases of one file.

use anyhow::{Result, ensure};
use constlab_lab::problem::suite::varied_case;
use constlab_lab::problem::{AnyGenerator, AnyProblem, Case};
use constlab_measure::engine::Test;
use constlab_measure::engine::input_source::{Draft, Draw, InputSource, Selection};
use constlab_measure::os::console::warn;
use constlab_measure::record::Rng;
use std::cell::OnceCell;
use std::iter::Peekable;

/// A race checks this many files of small cases, besides the inputs that it times.
const SMALL_FILES_IN_A_RACE: usize = 8;

pub struct ProblemInputs<'a> {
    problem: &'a AnyProblem,
    fixed_files: OnceCell<Vec<Vec<Case>>>,
}

fn cases(draft: &Draft) -> &[Case] {
    draft.get::<Vec<Case>>()
}

impl<'a> ProblemInputs<'a> {
    pub fn new(problem: &'a AnyProblem) -> Self {
        Self { problem, fixed_files: OnceCell::new() }
    }

    /// The samples and the small cases that the judge allows, in files that it allows.
    fn fixed_files(&self) -> &[Vec<Case>] {
        self.fixed_files.get_or_init(|| {
            let samples = (self.problem.samples)().into_iter().map(|(case, _)| case);
            let all = (self.problem.small_cases)().into_iter().chain(samples);
            let mut allowed = all.filter(|case| self.problem.judge_allows(case)).peekable();
            std::iter::from_fn(|| Some(self.fill_file(&mut allowed)).filter(|file| !file.is_empty()))
                .collect()
        })
    }

    /// Files hold many cases, as the judge's do, so that state left over between them shows.
    fn random_file(&self, most_n: usize, rng: &mut Rng) -> Vec<Case> {
        let (least, most) = self.problem.spec.judge_n.clone().into_inner();
        // The oracle is cubic or worse, so larger cases come fewer to a file.
        let count = (2000 / most_n).max(3);
        let cases = (0..count)
            .map(|_| varied_case(self.problem, (most_n - rng.below(most_n * 3 / 4)).clamp(least, most), rng));
        self.fill_file(&mut cases.filter(|case| self.problem.judge_allows(case)).peekable())
    }

    fn fill_file(&self, cases: &mut Peekable<impl Iterator<Item = Case>>) -> Vec<Case> {
        let (spec, size) = (&self.problem.spec, self.problem.size);
        let (mut file, mut total) = (Vec::new(), 0);
        while file.len() < spec.most_cases_a_file()
            && let Some(case) = cases.next_if(|case| total + size(case) <= spec.judge_total_n)
        {
            total += size(&case);
            file.push(case);
        }
        file
    }

    /// Asked for one case, a generator of many small ones only repeats another.
    fn founding_generators(&self) -> Vec<&AnyGenerator> {
        let generators = self.problem.generators.iter().enumerate();
        generators.filter(|(index, one)| *index == 0 || !one.many_small).map(|(_, one)| one).collect()
    }
}

impl InputSource for ProblemInputs<'_> {
    fn tests(&self, selection: &Selection) -> Result<Vec<Test>> {
        let (problem, spec) = (self.problem, &self.problem.spec);
        selection.n.map_or(Ok(()), |n| problem.check_size(n, None))?;
        let generators = match &selection.generators[..] {
            [] => problem.generators.iter().collect(),
            names => names.iter().map(|name| problem.generator(name)).collect::<Result<Vec<_>>>()?,
        };
        let small = self.fixed_files().iter().take(SMALL_FILES_IN_A_RACE);
        let small = small
            .map(|cases| Ok(Test { is_timed: false, ..problem.test_of_cases("small cases", "", cases)? }));
        let large = generators.into_iter().map(|generator| {
            let sizes = match selection.n {
                None if !generator.many_small => spec.judge_file_sizes(),
                n => generator.sizes(spec, n.unwrap_or(spec.judge_total_n)),
            };
            problem.generated_test(generator, sizes, selection.seed)
        });
        small.chain(large).collect()
    }

    fn draw(&self, draw: Draw) -> Result<Draft> {
        if let Some(file) = self.fixed_files().get(draw.step as usize) {
            return Ok(Draft::new("", file.clone()));
        }
        // Sizes climb to the judge's bound and start again, so that most files are small.
        let next = |&n: &usize| (n < *self.problem.spec.judge_n.end()).then(|| n + n.div_ceil(3));
        let climb: Vec<_> = std::iter::successors(Some(4), next).collect();
        let most_n = climb[(draw.step as usize - self.fixed_files().len()) % climb.len()];
        let mut rng = Rng::new(Rng::new(draw.seed).bits().wrapping_add(draw.step));
        let file = (0..100).map(|_| self.random_file(most_n, &mut rng)).find(|file| !file.is_empty());
        ensure!(
            file.is_some(),
            "the generators of {} make no case that its judge allows",
            self.problem.spec.name
        );
        Ok(Draft::new("", file.unwrap_or_default()))
    }

    fn starts(&self, n: Option<usize>, seed: u64) -> Result<Vec<Draft>> {
        let (spec, size) = (&self.problem.spec, n.unwrap_or(self.problem.spec.usual_n));
        self.problem.check_size(size, None)?;
        if !spec.judge_n.contains(&size) {
            warn(format_args!("the judge allows n from {} to {}", spec.judge_n.start(), spec.judge_n.end()));
        }
        (0..self.founding_generators().len()).map(|index| self.fresh(index, n, &mut Rng::new(seed))).collect()
    }

    fn fresh(&self, start: usize, n: Option<usize>, rng: &mut Rng) -> Result<Draft> {
        let generators = self.founding_generators();
        let generator = generators[start % generators.len()];
        Ok(Draft::new(generator.name, vec![generator.case(rng, n.unwrap_or(self.problem.spec.usual_n))]))
    }

    fn test_of(&self, draft: &Draft) -> Result<Test> {
        Ok(Test { is_own: true, ..self.problem.test_of_cases(&draft.origin, "", cases(draft))? })
    }

    fn draft_of(&self, test: Test) -> Result<Draft> {
        let mut cases = Vec::new();
        self.problem.read_each(constlab_measure::os::files::open(test.input.path())?, None, |case, _| {
            cases.push(case);
            Ok(())
        })?;
        Ok(Draft::new(test.about.name, cases))
    }

    fn mutate(&self, draft: &Draft, donor: &Draft, rng: &mut Rng) -> Option<Draft> {
        let mut file = cases(draft).to_vec();
        let at = if file.len() > 1 { rng.below(file.len()) } else { 0 };
        file[at] = (self.problem.mutate)(file.get(at)?, cases(donor).first()?, rng)?;
        Some(Draft::new("", file))
    }

    /// With fewer cases, later ones going first, and then with one case simpler.
    fn smaller<'a>(&'a self, draft: &'a Draft) -> Option<Box<dyn Iterator<Item = Draft> + 'a>> {
        let (problem, cases) = (self.problem, cases(draft));
        let count = cases.len();
        let widths =
            std::iter::successors(Some(count / 2), |width| Some(width / 2)).take_while(|&width| width > 0);
        let fewer = widths.flat_map(move |width| {
            let starts = (0..count).step_by(width).rev();
            starts.map(move |at| [&cases[..at], &cases[count.min(at + width)..]].concat())
        });
        let simpler = (0..count).flat_map(move |at| {
            let allowed = (problem.simpler)(&cases[at]).filter(|case| problem.judge_allows(case));
            allowed.map(move |case| [&cases[..at], &[case], &cases[at + 1..]].concat())
        });
        Some(Box::new(fewer.chain(simpler).map(|file| Draft::new("", file))))
    }

    fn cases_alone(&self, draft: &Draft) -> Vec<Draft> {
        let several = Some(cases(draft)).filter(|cases| cases.len() > 1).unwrap_or_default();
        several.chunks(1).map(|case| Draft::new("", case.to_vec())).collect()
    }
}
