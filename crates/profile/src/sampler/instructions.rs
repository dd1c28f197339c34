//! What the x86-64 code of a function says about where its time goes.

use crate::record;
use iced_x86::{Decoder, DecoderOptions, FastFormatter, Instruction, Mnemonic};
use std::collections::HashSet;
use std::ops::Range;

/// A longer stretch is no tight loop, and nobody would read it.
const LONGEST_LISTING: usize = 200;

pub struct Instructions {
    all: Vec<Instruction>,
    /// The addresses that may be reached other than from the instruction before.
    entries: HashSet<u64>,
    /// From the target of each jump backwards to the end of that jump.
    loops: Vec<Range<u64>>,
}

impl Instructions {
    /// `code` is a whole function, which starts at `address`.
    pub fn decode(code: &[u8], address: u64) -> Self {
        let all: Vec<_> = Decoder::with_ip(64, code, address, DecoderOptions::NONE).into_iter().collect();
        // What follows these is reached by a jump, if only through a table.
        let ends = all.iter().filter(|one| matches!(one.mnemonic(), Mnemonic::Jmp | Mnemonic::Ret));
        // The target is 0 for all but a branch.
        let targets = all.iter().map(Instruction::near_branch_target);
        let entries = targets.chain(ends.map(Instruction::next_ip)).chain([address]).collect();
        let jumps = all.iter().filter(|one| one.mnemonic() != Mnemonic::Call);
        let back = jumps.filter(|jump| (address..=jump.ip()).contains(&jump.near_branch_target()));
        Self { loops: back.map(|jump| jump.near_branch_target()..jump.next_ip()).collect(), entries, all }
    }

    /// The instruction that took the time, when an interrupt found `next` about to run, and whether
    /// it is a division.
    pub fn culprit(&self, next: u64) -> (u64, bool) {
        let divides = |one: &Instruction| matches!(one.mnemonic(), Mnemonic::Div | Mnemonic::Idiv);
        let (earlier, later) = self.all.split_at(self.all.partition_point(|one| one.ip() < next));
        match earlier.last() {
            // Some processors give up a division that has begun, and take the interrupt first.
            _ if later.first().is_some_and(divides) => (next, true),
            Some(last) if divides(last) || !self.entries.contains(&next) => (last.ip(), divides(last)),
            // The instruction that ran last could be anywhere.
            _ => (next, false),
        }
    }

    /// The innermost loop around an address, with all its ways round, or else the whole function.
    pub fn stretch(&self, address: u64) -> Option<(Range<u64>, bool)> {
        let around =
            self.loops.iter().filter(|one| one.contains(&address)).min_by_key(|one| one.end - one.start);
        let Some(inner) = around else {
            return Some((self.all.first()?.ip()..self.all.last()?.next_ip(), false));
        };
        let ways =
            self.loops.iter().filter(|way| inner.contains(&way.start) || inner.contains(&(way.end - 1)));
        let short = ways.filter(|way| {
            way.end - way.start <= 4 * (inner.end - inner.start)
                && (way.start >= inner.start || way.end < inner.end)
        });
        Some((short.fold(inner.clone(), |all, way| all.start.min(way.start)..all.end.max(way.end)), true))
    }

    /// None if it is too long.
    pub fn listing(&self, stretch: &Range<u64>) -> Option<Vec<record::Instruction>> {
        let mut formatter = FastFormatter::new();
        formatter.options_mut().set_uppercase_hex(false);
        formatter.options_mut().set_use_hex_prefix(true);
        formatter.options_mut().set_space_after_operand_separator(true);
        let within: Vec<_> = self.all.iter().filter(|one| stretch.contains(&one.ip())).collect();
        let listed = |instruction: &&Instruction| {
            let mut text = String::new();
            formatter.format(instruction, &mut text);
            record::Instruction {
                address: instruction.ip(),
                vector_bits: vector_bits(&text),
                text,
                share: 0.0,
                line: None,
            }
        };
        (within.len() <= LONGEST_LISTING).then(|| within.iter().map(listed).collect())
    }
}

fn vector_bits(text: &str) -> Option<u32> {
    let name = text.split(' ').next()?.trim_start_matches('v');
    let is_scalar = ["movd", "movq"].contains(&name)
        || !name.starts_with(['p', 'b'])
            && (name.ends_with("ss") || name.ends_with("sd") || name.ends_with("2si"));
    let widths = [("zmm", 512), ("ymm", 256), ("xmm", 128)];
    widths.into_iter().find(|(register, _)| !is_scalar && text.contains(register)).map(|(_, bits)| bits)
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
        assert_eq!([0, 4, 6, 8, 9].map(|next| culprit(&code, next).0), [0, 4, 4, 6, 9]);
    }

    #[test]
    fn a_loop_is_listed_with_the_width_of_its_vectors() {
        // nop; head: vpaddd ymm0, ymm0, [rax]; addsd xmm1, [rax]; pminsd xmm0, xmm1; jne head; ret
        let code =
            [0x90, 0xc5, 0xfd, 0xfe, 0, 0xf2, 0x0f, 0x58, 8, 0x66, 0x0f, 0x38, 0x39, 0xc1, 0x75, 0xf1, 0xc3];
        let function = Instructions::decode(&code, 0x1000);
        assert_eq!(
            [0, 5].map(|at| function.stretch(0x1000 + at)),
            [(0x1000..0x1011, false), (0x1001..0x1010, true)].map(Some)
        );
        let listing = function.listing(&(0x1001..0x1010)).unwrap();
        assert_eq!(
            Vec::from_iter(listing.iter().map(|one| one.vector_bits)),
            [Some(256), None, Some(128), None]
        );
        assert_eq!(listing[3].text, "jne 0x1001");
    }
}
