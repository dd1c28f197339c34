//! Reads the layout of the packages that Polygon exports.

use super::description::{
    Description, GeneratorCall, Input, MOST_TESTS, Solution, Test, existing_file, mebibytes, parse_file,
    seconds,
};
use super::expectation::{CRASHED, FAILED, OUT_OF_MEMORY, Rule, SLOW, WRONG};
use super::layout::unsupported;
use super::program::{Build, Program};
use anyhow::{Context, Result, bail, ensure};
use roxmltree::{Document, Node};
use std::path::Path;

/// The file that describes the problem.
pub const MANIFEST: &str = "problem.xml";

/// Describes the package in `folder`.
pub fn read(folder: &Path) -> Result<Description> {
    parse_file(&folder.join(MANIFEST), |text| {
        Reader { folder, problem: Document::parse(text)?.root_element() }.describe()
    })
}

struct Reader<'a> {
    folder: &'a Path,
    problem: Node<'a, 'a>,
}

impl Reader<'_> {
    fn describe(&self) -> Result<Description> {
        let judging = child(self.problem, "judging")?;
        ensure!(all(self.problem, "assets/interactor").is_empty(), unsupported("interactive"));
        ensure!(judging.attribute("run-count").is_none_or(|count| count == "1"), unsupported("multi-pass"));
        let testsets = all(judging, "testset");
        let testset = testsets.iter().find(|testset| testset.attribute("name") == Some("tests"));
        let &testset = testset.or(testsets.first()).context("<judging> has no <testset>")?;
        let names = all(self.problem, "names/name");
        let name = names.iter().find(|name| name.attribute("language") == Some("english")).or(names.first());
        let programs =
            |path| all(self.problem, path).into_iter().map(|node| self.program(node)).collect::<Result<_>>();
        let named_files = [("input-file", "stdin"), ("output-file", "stdout")]
            .map(|(key, stream)| judging.attribute(key).filter(|name| !name.is_empty()).unwrap_or(stream));
        for name in named_files {
            ensure!(
                !name.contains(['/', '\\', ':', ',']),
                "{name:?} is no plain name for a solution's input or output file"
            );
        }
        let mut description = Description {
            title: name.and_then(|name| name.attribute("value")).map(str::to_owned),
            time_limit: Some(seconds("<time-limit>", number(testset, "time-limit")? / 1000.0)?),
            memory_limit: Some(mebibytes(
                "<memory-limit>",
                number(testset, "memory-limit")? / f64::from(1 << 20),
            )?),
            file_io: (named_files != ["stdin", "stdout"]).then(|| named_files.join(",")),
            seed_follows_arguments: true,
            validators: programs("assets/validators/validator")?,
            checkers: programs("assets/checker")?,
            ..Description::default()
        };
        for other in testsets.iter().filter(|&&other| other != testset) {
            description.unused.push(format!("the testset {}", attribute(*other, "name")?));
        }
        self.add_tests(testset, &mut description)?;
        self.add_solutions(&mut description)?;
        Ok(description)
    }

    fn add_tests(&self, testset: Node, description: &mut Description) -> Result<()> {
        let tests = all(testset, "tests/test");
        ensure!(tests.len() <= MOST_TESTS, "it has more than {MOST_TESTS} tests");
        if !all(testset, "test-count").is_empty() {
            let count = number(testset, "test-count")?;
            ensure!(
                count == tests.len() as f64,
                "<test-count> is {count}, but <tests> lists {}",
                tests.len()
            );
        }
        if tests.iter().any(|test| test.has_attribute("points")) {
            description.unused.push("the tests' points, since each test is passed or failed".to_owned());
        }
        let inputs = text(testset, "input-path-pattern")?;
        let answers = text(testset, "answer-path-pattern")?;
        for (test, index) in tests.into_iter().zip(1..) {
            let name = numbered(inputs, index)?;
            let path = self.folder.join(&name);
            let call =
                test.attribute("cmd").map(|command| self.call(test, command, &mut description.generators));
            let (input, made_by) = match call {
                Some(call) if !path.is_file() => {
                    (Input::Generated(call.with_context(|| format!("test {index}"))?), None)
                }
                call => (Input::File(existing_file(path)?), call.and_then(Result::ok)),
            };
            let mut arguments = vec!["--testset", testset.attribute("name").unwrap_or("tests")];
            arguments.extend(test.attribute("group").into_iter().flat_map(|group| ["--group", group]));
            let arguments = arguments.into_iter().map(str::to_owned).collect();
            description.tests.push(Test {
                answer: Some(self.folder.join(numbered(answers, index)?)).filter(|answer| answer.is_file()),
                validator_arguments: vec![arguments; description.validators.len()],
                made_by,
                ..Test::new(name, input)
            });
        }
        Ok(())
    }

    fn call(&self, test: Node, command: &str, generators: &mut Vec<Program>) -> Result<GeneratorCall> {
        let words = shlex::split(command).with_context(|| format!("{command:?} has an unclosed quote"))?;
        let (name, arguments) = words.split_first().context("its cmd is empty")?;
        let is_named = |path: &str| {
            let path = Path::new(path);
            [path.file_stem(), path.file_name()].contains(&Some(name.as_ref()))
        };
        let generator = generators.iter().position(|known| is_named(&known.name)).unwrap_or(generators.len());
        if generator == generators.len() {
            let sources = all(self.problem, "files/executables/executable/source");
            let source = sources.iter().find(|source| source.attribute("path").is_some_and(is_named));
            let executable = source.and_then(Node::parent);
            generators
                .push(self.program(executable.with_context(|| format!("no <executable> is named {name}"))?)?);
        }
        let file = test.attribute("from-file").map(str::to_owned);
        Ok(GeneratorCall { generator, arguments: arguments.to_vec(), file })
    }

    fn add_solutions(&self, description: &mut Description) -> Result<()> {
        let mut solutions = all(self.problem, "assets/solutions/solution");
        solutions.sort_by_key(|solution| solution.attribute("tag") != Some("main"));
        for solution in solutions {
            let mut program = self.program(solution)?;
            let rule = match attribute(solution, "tag")? {
                "main" | "accepted" => Rule::new(&[], &[]),
                "wrong-answer" | "presentation-error" => Rule::new(WRONG, &[]),
                "time-limit-exceeded" => Rule::new(SLOW, &[]),
                "time-limit-exceeded-or-accepted" => Rule::new(&[], SLOW),
                "time-limit-exceeded-or-memory-limit-exceeded" => {
                    Rule::new(&[SLOW, OUT_OF_MEMORY].concat(), &[])
                }
                "memory-limit-exceeded" => Rule::new(OUT_OF_MEMORY, &[]),
                "runtime-error" => Rule::new(CRASHED, &[]),
                "rejected" | "failed" => Rule::new(FAILED, &[]),
                "do-not-run" => {
                    description.notes.push(format!("{} was skipped: its tag is do-not-run.", program.name));
                    continue;
                }
                tag => bail!("{} has the unknown tag {tag:?}", program.name),
            };
            for grader in all(self.problem, "files/resources/file") {
                let path = self.folder.join(attribute(grader, "path")?);
                let is_for_solutions = all(grader, "assets/asset")
                    .iter()
                    .any(|asset| asset.attribute("name") == Some("solution"));
                let is_linked = program.build.language().is_some_and(|language| !language.finds_own_files);
                if is_for_solutions && is_linked && Build::of(&path) == program.build {
                    program.sources.push(existing_file(path)?);
                }
            }
            description.solutions.push(Solution { program, expectation: rule.into() });
        }
        Ok(())
    }

    /// `node` has a `<source>`. Its ready binary is for Windows, and is not used.
    fn program(&self, node: Node) -> Result<Program> {
        let source = child(node, "source")?;
        let mut program = Program::of_file(self.folder, attribute(source, "path")?.as_ref())?;
        let kind = source.attribute("type").unwrap_or_default();
        if ["python.2", "python.pypy2"].contains(&kind) {
            program.build = Build::OtherLanguage;
        }
        // Such as cpp.g++17, cpp.ms2017 or cpp.gcc13-64-winlibs-g++20.
        let standard = ["11", "14", "17", "20", "23"].into_iter().find(|year| kind.ends_with(year));
        program.cxx_flags = standard.map(|year| format!("-O2 -std=gnu++{year} -DONLINE_JUDGE"));
        program.has_x87_floats = ["cpp.g++", "cpp.g++11", "cpp.g++14", "cpp.g++17"].contains(&kind);
        program.include_folders.push(self.folder.join("files"));
        for resource in all(self.problem, "files/resources/file") {
            let path = self.folder.join(attribute(resource, "path")?);
            let imports = program.build.language().is_some_and(|language| language.finds_own_files);
            if imports && Build::of(&path) == program.build {
                let beside = program.sources[0].with_file_name(path.file_name().unwrap_or_default());
                program.companions.insert(beside, path);
            }
        }
        Ok(program)
    }
}

/// Fills in a pattern such as `tests/%02d`.
fn numbered(pattern: &str, index: usize) -> Result<String> {
    let fill = || {
        let (before, rest) = pattern.split_once('%')?;
        let (width, after) = rest.split_once('d')?;
        let width = usize::from(if width.is_empty() { 0 } else { width.parse::<u8>().ok()? });
        Some(format!("{before}{index:0width$}{after}"))
    };
    fill().with_context(|| format!("the pattern {pattern:?} has no place for a number, such as %02d"))
}

/// The elements at a path of names below `node`.
fn all<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![node], |nodes, name| {
        nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(name)).collect()
    })
}

fn child<'a>(node: Node<'a, 'a>, name: &str) -> Result<Node<'a, 'a>> {
    all(node, name).first().copied().with_context(|| format!("{} has no <{name}>", located(node)))
}

fn attribute<'a>(node: Node<'a, 'a>, name: &str) -> Result<&'a str> {
    node.attribute(name).with_context(|| format!("{} has no {name}", located(node)))
}

fn text<'a>(node: Node<'a, 'a>, name: &str) -> Result<&'a str> {
    Ok(child(node, name)?.text().unwrap_or_default().trim())
}

fn number(node: Node, name: &str) -> Result<f64> {
    let text = text(node, name)?;
    text.parse().ok().with_context(|| format!("<{name}> is {text:?}, which is not a number"))
}

fn located(node: Node) -> String {
    format!("<{}> on line {}", node.tag_name().name(), node.document().text_pos_at(node.range().start).row)
}
