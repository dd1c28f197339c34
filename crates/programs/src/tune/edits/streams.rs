//! `main` begins by parting `cin` and `cout` from C's streams, and from each other.
//!
//! C's streams must be unused, nothing may be read or written before `main`, and nobody may be
//! waiting for the output.

use super::{Proposal, Splice, forbid, lines_of};
use crate::tune::code::{Code, Doubt, Node, Region, among};

/// What reads or writes C's standard streams.
const STDIO: &str = "print println scanf vscanf printf vprintf getchar putchar getchar_unlocked putchar_unlocked \
    gets puts wscanf wprintf getwchar putwchar __builtin_printf __builtin_puts __builtin_putchar \
    __builtin_scanf";
/// What gets round a stream's buffer, looks into it, or ends the program without emptying it.
const UNBUFFERED: &str = "read write pread readv writev dprintf fdopen mmap syscall close dup2 system popen fork \
    execl execv execvp _exit _Exit quick_exit rdbuf readsome putback unget sync wcin wcout";

pub fn find(code: &Code) -> Vec<Proposal> {
    let uses: Vec<_> = code.mentions("cin cout").filter(|word| word.is_library()).collect();
    let Some(body) = code
        .mentions("main")
        .filter(|name| name.scope() == code.root())
        .find_map(|name| name.function()?.field("body"))
    else {
        return Vec::new();
    };
    let region = Region::of(vec![body]);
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
    let change = ensure_safe(code, body).map(|()| vec![Splice::after(brace, statements)]);
    vec![Proposal {
        title: format!("{} the streams", verbs.join(" and ")),
        lines: lines_of(uses),
        only_cures: None,
        change,
    }]
}

fn ensure_safe<'a>(code: &'a Code, main: Node<'a>) -> Result<(), Doubt> {
    ensure_output_can_wait(code)?;
    ensure_no_stdio(code, "{} shares the input or the output with the streams")?;
    let is_variable =
        |one: &Node<'_>| one.field("declarator").is_some_and(|it| !it.is("function_declarator"));
    let globals =
        code.all("declaration").filter(|one| one.inside("compound_statement").is_none()).filter(is_variable);
    // With the brace, which is never missing, comes all that runs without being named.
    let early = Region::of(globals.chain(main.parts().next()).collect());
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

/// Shows that output may stay in its buffer until the program ends.
pub fn ensure_output_can_wait(code: &Code) -> Result<(), Doubt> {
    ensure_absent(code, UNBUFFERED, "{} may depend on what is in a stream's buffer")?;
    ensure_absent(code, "flush fflush", "{} suggests that the problem is interactive")?;
    let texts = || code.all("string_literal char_literal");
    forbid(
        texts().filter(|text| text.text()[1..].starts_with('?') && text.parent().operator() == "<<"),
        "{} suggests that the problem is interactive",
    )?;
    forbid(texts().filter(|text| text.text().contains("/dev/")), "{} may be the same file as a stream")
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
