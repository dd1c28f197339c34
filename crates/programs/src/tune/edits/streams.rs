//! `main` begins by parting `cin` and `cout` from C's streams, and from each other.
//!
//! C's streams must be unused, nothing may be read or written before `main`, and nobody may be
//! waiting for the output.

use super::declaration::names_in;
use super::{Change, Cures, Proposal, Splice, forbid, lines_of};
use crate::tune::code::{Code, Doubt, Node, Region, among};
use constlab_profile::record::Cause;

/// What reads or writes C's standard streams.
const STDIO: &str = "print println scanf vscanf printf vprintf getchar putchar getchar_unlocked putchar_unlocked \
    gets puts wscanf wprintf getwchar putwchar __builtin_printf __builtin_puts __builtin_putchar \
    __builtin_scanf";
/// What gets round a stream's buffer, looks into it, or ends the program without emptying it.
const UNBUFFERED: &str = "read write pread readv writev dprintf fdopen mmap syscall close dup2 system popen fork \
    execl execv execvp _exit _Exit quick_exit rdbuf readsome putback unget sync wcin wcout";

pub fn find(code: &Code) -> Vec<Proposal> {
    let uses: Vec<_> = code.mentions("cin cout").filter(|word| word.is_library()).collect();
    let Some(body) = code.main() else { return Vec::new() };
    let region = Region::of(globals(code).chain([body]).collect());
    let calls = |name| {
        region.tokens().any(|word| {
            word.text() == name
                && word.call().is_some_and(|call| name != "tie" || call.field("function") != Some(word))
        })
    };
    let reads = uses.iter().any(|word| word.text() == "cin");
    let statements = [
        (!calls("sync_with_stdio")).then_some(("unsynchronise", "\nstd::ios::sync_with_stdio(false);")),
        (reads && !calls("tie")).then_some(("untie", "\nstd::cin.tie(nullptr);")),
    ];
    let (verbs, statements): (Vec<_>, String) = statements.into_iter().flatten().unzip();
    let Some(brace) = body.parts().next().filter(|_| !uses.is_empty() && !verbs.is_empty()) else {
        return Vec::new();
    };
    let splices = ensure_unused_before(code, body).map(|()| vec![Splice::after(brace, statements)]);
    let change = with_waiting_output(code, splices.into()).provided(
        "neither the input nor the output goes through both the streams and C's stdio",
        ensure_no_stdio(code, "{} shares the input or the output with the streams"),
    );
    let causes: &[Cause] = match verbs[..] {
        ["unsynchronise"] => &[Cause::StreamSynchronisation],
        ["untie"] => &[Cause::Flushing],
        _ => &[Cause::StreamSynchronisation, Cause::Flushing],
    };
    vec![Proposal {
        title: format!("{} the streams", verbs.join(" and ")),
        lines: lines_of(uses),
        cures: Cures::Harmlessly(causes),
        change,
    }]
}

/// The declarations that run before `main`.
fn globals(code: &Code) -> impl Iterator<Item = Node<'_>> {
    let outermost = code.all("declaration").filter(|one| one.inside("compound_statement").is_none());
    outermost.filter(|one| names_in(*one).into_iter().any(Node::names_a_variable))
}

fn ensure_unused_before<'a>(code: &'a Code, main: Node<'a>) -> Result<(), Doubt> {
    // With the brace, which is never missing, comes all that runs without being named.
    let early = Region::of(globals(code).chain(main.parts().next()).collect());
    forbid(early.tokens().filter(|word| among(word.text(), "cin cout")), "{} may be used before main")
}

/// Shows that C's standard streams are unused, but for being redirected before anything else is done.
pub fn ensure_no_stdio(code: &Code, reason: &str) -> Result<(), Doubt> {
    let is_redirected_first = |word: &Node<'_>| {
        let main = word.inside("function_definition").filter(|it| {
            it.field("declarator").and_then(Node::declared_name).is_some_and(|name| name.text() == "main")
        });
        let mut before = main
            .and_then(|main| main.field("body"))
            .into_iter()
            .flat_map(Node::tokens)
            .take_while(|token| token != word);
        let is_idle = |token: Node<'_>| {
            !token.is("identifier for while do")
                || among(token.text(), "freopen stdin stdout sync_with_stdio NULL")
                || token.parent().last_name().text() == "tie"
        };
        let callee = word.parent().parent().field("function");
        main.is_some() && callee.is_some_and(|it| it.last_name().text() == "freopen") && before.all(is_idle)
    };
    let streams = code.mentions("stdin stdout").filter(|word| !is_redirected_first(word));
    ensure_absent(code, STDIO, reason).and(forbid(streams, reason))
}

/// For an edit after which output may stay in its buffer until the program ends.
pub fn with_waiting_output(code: &Code, change: Change) -> Change {
    let devices = code.all("string_literal").filter(|text| text.text().contains("/dev/"));
    let buffered = ensure_absent(code, UNBUFFERED, "{} may depend on what is in a stream's buffer")
        .and(forbid(devices, "{} may be the same file as a stream"));
    match buffered {
        Ok(()) => change.provided("the problem is not interactive", ensure_no_dialogue(code)),
        Err(doubt) => Change::Blocked(doubt),
    }
}

fn ensure_no_dialogue(code: &Code) -> Result<(), Doubt> {
    const REASON: &str = "{} suggests that the problem is interactive";
    ensure_absent(code, "flush fflush", REASON)?;
    // However a question is put together, it starts from such a text.
    let may_be_printed =
        |text: &Node<'_>| !among(text.parent().operator(), "== !=") && !text.parent().is("case_statement");
    let texts = code.all("string_literal raw_string_literal char_literal").filter(may_be_printed);
    forbid(
        texts.filter(|text| text.text().trim_start_matches(['R', '"', '(', '\'']).starts_with('?')),
        REASON,
    )?;
    forbid(code.mentions("endl").filter(|&end| is_answered(end)), "a read follows {}, as a reply would")
}

/// Whether the next statement that does anything reads from `cin`.
fn is_answered(end: Node<'_>) -> bool {
    let Some(statement) = end.inside("expression_statement") else { return false };
    let is_idle = |next: &Node<'_>| {
        next.is("declaration") && !next.descendants().any(|part| part.is("init_declarator"))
    };
    let mut later = statement.parent().children().skip_while(|one| *one != statement).skip(1);
    statement.parent().is("compound_statement")
        && later.find(|next| !is_idle(next)).is_some_and(|next| {
            next.is("expression_statement") && next.tokens().any(|word| word.text() == "cin")
        })
}

/// Shows that the library's functions of these names are unused, under any flags.
pub fn ensure_absent(code: &Code, names: &str, reason: &str) -> Result<(), Doubt> {
    let is_the_programs = |word: &Node<'_>| {
        // Programs and streams have functions of these names too. The system's take three arguments.
        let is_namesake = among(word.text(), "print println read write close")
            && (word.is("field_identifier") || word.declarations().any(|name| name.function().is_some()))
            && word.call().is_none_or(|call| call.arguments().len() != 3);
        is_namesake || word.resolve().is_some_and(|name| name.names_a_variable())
    };
    forbid(code.mentions(names).filter(|word| !is_the_programs(word)), reason)?;
    code.ensure_none_left_out(&names.replace("print println ", ""), 0..=u32::MAX)
}
