//! What the x86-64 code of a function says about where its time goes.

use iced_x86::{Decoder, DecoderOptions, Mnemonic};
use std::collections::HashSet;

#[derive(Default)]
pub struct Instructions {
    /// The addresses at which divisions start, and those just after them.
    division_starts: HashSet<u64>,
    division_ends: HashSet<u64>,
    /// The addresses that may be reached other than from the instruction before.
    entries: HashSet<u64>,
}

impl Instructions {
    /// `code` is a whole function, which starts at `address`.
    pub fn decode(code: &[u8], address: u64) -> Self {
        let mut found = Self { entries: HashSet::from([address]), ..Self::default() };
        for instruction in Decoder::with_ip(64, code, address, DecoderOptions::NONE) {
            match instruction.mnemonic() {
                Mnemonic::Div | Mnemonic::Idiv => {
                    found.division_starts.insert(instruction.ip());
                    found.division_ends.insert(instruction.next_ip());
                }
                // What follows is reached by a jump, if only through a table.
                Mnemonic::Jmp | Mnemonic::Ret => found.entries.extend([instruction.next_ip()]),
                _ => {}
            }
            // It is 0 for all but a branch.
            found.entries.insert(instruction.near_branch_target());
        }
        found
    }

    /// An address within the instruction that took the time, when an interrupt found `next` about
    /// to run, and whether that instruction is a division.
    pub fn culprit(&self, next: u64) -> (u64, bool) {
        // Some processors give up a division that has begun, and take the interrupt first.
        if self.division_starts.contains(&next) {
            (next, true)
        } else if self.division_ends.contains(&next) {
            (next - 1, true)
        } else if self.entries.contains(&next) {
            // The instruction that ran last could be anywhere.
            (next, false)
        } else {
            (next - 1, false)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn culprit(code: &[u8], offset: usize) -> (u64, bool) {
        let (address, is_division) = Instructions::decode(code, 0x1000).culprit(0x1000 + offset as u64);
        (address - 0x1000, is_division)
    }

    #[test]
    fn a_division_is_known_by_any_operand_and_an_operand_is_no_division() {
        // idiv rcx; div dword [rsp+8]; div cl; div cx
        for code in [&[0x48, 0xf7, 0xf9][..], &[0xf7, 0x74, 0x24, 8], &[0xf6, 0xf1], &[0x66, 0xf7, 0xf1]] {
            assert!(culprit(code, 0).1 && culprit(code, code.len()).1, "{code:x?}");
        }
        // mul rcx; mov eax, 0xf9f70000
        for code in [&[0x48, 0xf7, 0xe1][..], &[0xb8, 0, 0, 0xf7, 0xf9]] {
            assert!(!culprit(code, 0).1 && !culprit(code, code.len()).1, "{code:x?}");
        }
    }

    #[test]
    fn the_instruction_before_is_blamed_unless_a_jump_may_have_come() {
        // mov ax, 0x0274; head: dec ecx; jne head; ret; nop
        let code = [0x66, 0xb8, 0x74, 0x02, 0xff, 0xc9, 0x75, 0xfc, 0xc3, 0x90];
        assert_eq!([0, 4, 6, 8, 9].map(|next| culprit(&code, next).0), [0, 4, 5, 7, 9]);
    }
}
