//! Files as people save them, and files that are wrong.

use crate::support::{Desk, Ran};

fn solve(content: impl AsRef<[u8]>, flags: &str) -> Ran {
    let desk = Desk::new();
    desk.write("input", content);
    desk.run(&format!("solve split input {flags}"))
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_way_of_saving_a_file_gives_the_same_answers() {
    // Long enough for the fast path, and for several refills of the buffer.
    let clean = Desk::new().run("gen split log-uniform --n 3000 --cases 5").expect(0).out;
    let right = solve(&clean, "").expect(0).out;
    let texts = [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace(' ', "\u{a0}"),
        clean.replace(' ', " \t\u{3000}\u{200b}"),
        clean.replace(' ', " +000000000000"),
        clean.trim_end().to_owned(),
        format!("\u{feff}\n\n{clean}\n \n"),
    ];
    let wide = [utf16(&texts[0], u16::to_le_bytes), utf16(&texts[2], u16::to_be_bytes)];
    for saved in texts.map(String::into_bytes).into_iter().chain(wide) {
        assert_eq!(solve(saved, "").expect(0).out, right);
    }
}

#[test]
fn bad_input_is_refused_with_its_case_line_and_cause() {
    let bad: [(&[u8], &str); 13] = [
        (b"", "line 1: the input ends before the number of cases"),
        (b"2\n2\n1 2\n3\n1 2\n", "case 2, line 5: the input ends before value 3 of 3"),
        (b"1\n2\n1 x2\n", "case 1, line 3: value 2 of 2 is \"x2\", which is not a whole number"),
        (b"1\r2\r1 1.5\r", "case 1, line 3: value 2 of 2 is \"1.5\""),
        (b"1\n2\n1\n-2\n", "case 1, line 4: value 2 of 2 is -2, which is negative"),
        (b"1\n1\n4294967296\n", "too large; the most is 4294967295"),
        (b"1\n1\n9999999999999999999999999999999999999999999\n", "too large"),
        (b"1\n0\n", "case 1, line 2: n is 0, but split takes n from 1 to 2,000,000"),
        (b"1\n2000001\n", "case 1, line 2: n is 2,000,001"),
        (b"1\n1\n5\n6\n", "case 1, line 4: data after the last case: \"6\""),
        (b"4000000000\n2000000\n1\n", "ends before value 2 of 2,000,000"),
        (b"1\n2\n1\xa02\n", "line 3: byte 0xA0 is not text in UTF-8"),
        (b"1\0\n\0", "byte 0x00 is not text"),
    ];
    for (content, message) in bad {
        assert_eq!(solve(content, "").expect(2).says(message).out, "");
    }
    solve("1\n7000\n", "--variant published")
        .expect(2)
        .says("takes n up to 6,000; --variant auto can take it");
    solve("7".repeat(1 << 20), "").expect(2).says("longer than 1000 bytes");
}

#[test]
fn a_fault_deep_in_a_file_is_placed_exactly() {
    for word in ["4294967296", "12345678901", "-7", "7x"] {
        let lines = "4294967295\n".repeat(10_000);
        solve(format!("1\n20001\n{lines}{word}\n{lines}"), "")
            .expect(2)
            .says("case 1, line 10003: value 10,001 of 20,001");
    }
}
