//! Questions about x86-64 code that a look at a few bytes can answer.
//!
//! Nothing here knows where instructions begin, so now and then an operand passes for an opcode.

/// How far away a jump is looked for.
pub const REACH: u64 = 1024;

/// Whether the code starts with `div` or `idiv`, after any prefix for wide registers.
pub fn starts_with_division(code: &[u8]) -> bool {
    matches!(code, [0xf7, operand, ..] | [0x40..=0x4f, 0xf7, operand, ..] if operand >> 3 & 7 >= 6)
}

/// Whether the code ends with `div` or `idiv`.
pub fn ends_with_division(code: &[u8]) -> bool {
    (2..=7).filter_map(|length| code.get(code.len().checked_sub(length)?..)).any(|bytes| {
        let [0xf7, operand, rest @ ..] = bytes else { return false };
        let (mode, operation, base) = (operand >> 6, operand >> 3 & 7, operand & 7);
        let index_byte = usize::from(mode != 3 && base == 4);
        let displacement = match mode {
            0 if base == 5 || (base == 4 && rest.first().is_some_and(|index| index & 7 == 5)) => 4,
            1 => 1,
            2 => 4,
            _ => 0,
        };
        operation >= 6 && rest.len() == index_byte + displacement
    })
}

/// Whether a jump in `code` leads to `code[target]`.
pub fn is_jump_target(code: &[u8], target: usize) -> bool {
    (0..code.len()).any(|start| {
        let (length, distance) = match code[start..] {
            [0x70..=0x7f | 0xeb, distance, ..] => (2, i32::from(distance as i8)),
            [0xe9, a, b, c, d, ..] => (5, i32::from_le_bytes([a, b, c, d])),
            [0x0f, 0x80..=0x8f, a, b, c, d, ..] => (6, i32::from_le_bytes([a, b, c, d])),
            _ => return false,
        };
        (start + length).checked_add_signed(distance as isize) == Some(target)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_division_is_known_by_any_operand_and_a_multiplication_is_not() {
        // idiv rcx; div dword [rsp+8]; idiv qword [rip+0x2e10]
        for code in [&[0x48, 0xf7, 0xf9][..], &[0xf7, 0x74, 0x24, 8], &[0x48, 0xf7, 0x3d, 0x10, 0x2e, 0, 0]] {
            assert!(starts_with_division(code) && ends_with_division(code), "{code:x?}");
        }
        assert!(!starts_with_division(&[0x48, 0xf7, 0xe1]));
        // mul rcx; neg eax; idiv rcx, then nop
        for code in [&[0x48, 0xf7, 0xe1][..], &[0xf7, 0xd8], &[0x48, 0xf7, 0xf9, 0x90], &[]] {
            assert!(!ends_with_division(code), "{code:x?}");
        }
    }

    #[test]
    fn only_the_head_of_a_loop_is_a_jump_target() {
        // nop; head: dec ecx; jne head; ret
        let code = [0x90, 0xff, 0xc9, 0x75, 0xfc, 0xc3];
        assert_eq!((0..code.len()).filter(|&at| is_jump_target(&code, at)).collect::<Vec<_>>(), [1]);
    }
}
