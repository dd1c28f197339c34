//! Which files are inputs, and which their answers, going by the names that judges and editors give them.

use crate::toolchain::Language;
use constlab_measure::os::files::{folder_of, identity};
use itertools::Itertools;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// An `.ans` comes first, since an `.out` is as often what a program last printed.
const ANSWER_EXTENSIONS: [&str; 3] = ["ans", "out", "a"];
const INPUT_FOLDERS: [&str; 3] = ["in", "input", "inputs"];
const ANSWER_FOLDERS: [&str; 6] = ["ans", "answer", "answers", "out", "output", "outputs"];
/// A word in an input's name, and what stands in its place in the answer's.
const ANSWER_WORDS: [(&str, &[&str]); 2] =
    [("input", &["answer", "expected", "expected_output", "output"]), ("in", &["ans", "out"])];

fn lowered_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn is_in_input_folder(path: &Path) -> bool {
    path.parent().is_some_and(|folder| INPUT_FOLDERS.contains(&&*lowered_name(folder)))
}

pub fn is_input(path: &Path) -> bool {
    let name = lowered_name(path);
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    if name.ends_with(".in") || is_number(name.strip_prefix("i.").unwrap_or(&name)) {
        return true;
    }
    let is_text = name.ends_with(".txt") || !name.contains('.');
    let starts_as_input = name.starts_with("input") && !name.contains("output");
    if is_text && (starts_as_input || is_in_input_folder(path) && !name.starts_with("readme")) {
        return true;
    }
    // Elsewhere in a name, "in" or "input" may be chance. A number after it, or an answer, settles that.
    let stem = name.strip_suffix(".txt").unwrap_or(&name);
    let is_numbered = stem.rsplit_once("input").is_some_and(|(_, number)| is_number(number));
    let has_answer = || renamed(path).iter().any(|name| path.with_file_name(name).is_file());
    is_text && is_numbered || (is_text || name.rsplit('.').next().is_some_and(is_number)) && has_answer()
}

/// A compiler's `a.out`, or the `1` built from `1.cpp`: ELF, Mach-O or an archive.
pub fn is_compiled(path: &Path) -> bool {
    const MARKS: [&[u8]; 4] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"!<arch>\n"];
    let mut start = Vec::new();
    let is_read =
        path.is_file() && File::open(path).and_then(|file| file.take(8).read_to_end(&mut start)).is_ok();
    is_read && MARKS.iter().any(|mark| start.starts_with(mark))
}

/// What `race` and `stress` save. It is a copy of a test, or was never meant as one.
pub fn is_saved_failure(path: &Path) -> bool {
    let name = lowered_name(path);
    let digest = name.strip_prefix("failed-").and_then(|rest| rest.strip_suffix(".in"));
    name == "stress-failure.in"
        || digest.is_some_and(|digest| digest.len() == 8 && u32::from_str_radix(digest, 16).is_ok())
}

/// Whether it looks like what a run left behind: an empty file, as after a crash, or the `output.txt` of a
/// folder where programs are run. An `.ans` or an `.a` is always meant as an answer.
pub fn is_leftover(answer: &Path) -> bool {
    let name = lowered_name(answer);
    if name.ends_with(".ans") || name.ends_with(".a") {
        return false;
    }
    let is_empty = answer.metadata().is_ok_and(|metadata| metadata.len() == 0);
    is_empty || name == "output.txt" && is_working_folder(folder_of(answer))
}

fn is_working_folder(folder: &Path) -> bool {
    let mut entries = folder.read_dir().into_iter().flatten().flatten();
    identity(folder) == identity(Path::new(".")) || entries.any(|entry| Language::of(&entry.path()).is_some())
}

/// The files that may hold an input's answer, the likeliest first.
pub fn answers_of(input: &Path) -> Vec<PathBuf> {
    let (Some(folder), Some(name)) = (input.parent(), input.file_name().map(Path::new)) else {
        return Vec::new();
    };
    let in_both_cases = |word: &&str| [word.to_string(), word.to_uppercase()];
    let mut names: Vec<_> =
        ANSWER_EXTENSIONS.iter().flat_map(in_both_cases).map(|end| name.with_extension(end)).collect();
    names.extend(renamed(input).into_iter().map(PathBuf::from));
    let mut answers: Vec<_> = names.iter().map(|name| folder.join(name)).collect();
    let absolute = std::path::absolute(input).unwrap_or_default();
    if is_in_input_folder(&absolute) {
        let above = if is_in_input_folder(input) { folder.with_file_name("") } else { folder.join("..") };
        names.push(name.to_owned());
        let siblings = ANSWER_FOLDERS.iter().flat_map(in_both_cases).map(|sibling| above.join(sibling));
        for sibling in siblings.filter(|sibling| sibling.is_dir()) {
            answers.extend(names.iter().map(|name| sibling.join(name)));
        }
    }
    answers.retain(|answer| answer != input && answer.is_file() && !is_compiled(answer));
    answers.into_iter().unique().collect()
}

/// The input's name with a word for the answer in the place of its word for the input, in the same case.
fn renamed(input: &Path) -> Vec<String> {
    let Some(name) = input.file_name().and_then(|name| name.to_str()) else { return Vec::new() };
    let mut names = Vec::new();
    for (from, to) in [("I.", "O."), ("i.", "o.")] {
        names.extend(name.strip_prefix(from).map(|rest| format!("{to}{rest}")));
    }
    let capitalized = |word: &str| word[..1].to_uppercase() + &word[1..];
    for (word, replacements) in ANSWER_WORDS {
        for cased in [str::to_owned, capitalized, str::to_uppercase] {
            for (start, _) in name.rmatch_indices(&cased(word)) {
                let before = &name[..start];
                let after = &name[start + word.len()..];
                let is_whole =
                    !before.ends_with(char::is_alphabetic) && !after.starts_with(char::is_alphabetic);
                // "in" is a part of too many words.
                if is_whole || word == "input" {
                    names.extend(replacements.iter().map(|new| format!("{before}{}{after}", cased(new))));
                }
            }
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A folder that holds these files, each with a line in it.
    fn folder_with(names: &[&str]) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        for path in names.iter().map(|name| folder.path().join(name)) {
            std::fs::create_dir_all(folder_of(&path)).unwrap();
            std::fs::write(path, "1\n").unwrap();
        }
        folder
    }

    #[test]
    fn every_usual_pair_of_names_is_an_input_and_its_answer() {
        for names in [
            ["deep/1.in", "deep/1.ans"],
            ["in/x.in", "out/x.out"],
            ["in/x.txt", "out/x.txt"],
            ["01", "01.a"],
            ["I.1", "O.1"],
            ["input1.txt", "output1.txt"],
            ["inputA.txt", "outputA.txt"],
            ["input/input00.txt", "output/output00.txt"],
            ["B.Add_input0.txt", "B.Add_output0.txt"],
            ["input_tree_input0.txt", "input_tree_output0.txt"],
            ["1_Input.txt", "1_Output.txt"],
            ["input.txt", "expected_output.txt"],
            ["in1.txt", "ans1.txt"],
            ["main.in.txt", "main.out.txt"],
            ["TASK.IN.12", "TASK.OUT.12"],
        ] {
            let folder = folder_with(&names);
            let [input, answer] = names.map(|name| folder.path().join(name));
            assert!(is_input(&input) && !is_input(&answer), "{names:?}");
            assert_eq!(
                answers_of(&input).first().and_then(|path| identity(path)),
                identity(&answer),
                "{names:?}"
            );
        }
    }

    #[test]
    fn a_word_in_a_name_does_not_make_an_input() {
        let names = ["all_in_one.txt", "about_input.txt", "input.cpp", "main.txt", "maout.txt"];
        let folder = folder_with(&names);
        assert_eq!(names.map(|name| is_input(&folder.path().join(name))), [false; 5]);
    }

    #[test]
    fn an_empty_output_or_the_output_txt_beside_a_source_is_a_leftover() {
        let folder =
            folder_with(&["work/a.cpp", "work/output.txt", "work/output1.txt", "tests/1/output.txt"]);
        let is_leftover = |name| is_leftover(&folder.path().join(name));
        assert!(is_leftover("work/output.txt"));
        assert!(!is_leftover("work/output1.txt") && !is_leftover("tests/1/output.txt"));
        for name in ["1.out", "1.ans"] {
            std::fs::write(folder.path().join(name), "").unwrap();
        }
        assert!(is_leftover("1.out") && !is_leftover("1.ans"));
    }
}
