//! Runs a stopped thread one instruction at a time, to see its addresses and where its branches go.

use super::ptrace::{self, Event, ThreadId};
use super::unwind::Unwinder;
use crate::samples::LoggedStep;
use anyhow::Result;
use iced_x86::{Decoder, DecoderOptions, Instruction, Mnemonic, OpKind, Register};
use libc::user_regs_struct;
use std::collections::HashMap;

/// Enough for a few dozen rounds of a tight loop.
const STEPS: usize = 300;

/// With the event that cut it short, which the caller must handle.
pub fn take(id: ThreadId, unwinder: &mut Unwinder) -> Result<(Vec<LoggedStep>, Option<Event>)> {
    let (mut steps, mut decoded, mut state) = (Vec::new(), HashMap::new(), ptrace::registers(id));
    while let Some(before) = state.filter(|_| steps.len() < STEPS) {
        let decode =
            || Decoder::with_ip(64, &unwinder.code(before.rip), before.rip, DecoderOptions::NONE).decode();
        let instruction: Instruction = *decoded.entry(before.rip).or_insert_with(decode);
        // A system call may never return, and a trap of the program's own would be taken for ours.
        let is_risky = matches!(
            instruction.mnemonic(),
            Mnemonic::Syscall | Mnemonic::Int | Mnemonic::Int3 | Mnemonic::INVALID
        );
        let Some(at) = unwinder.locate(before.rip).filter(|_| !is_risky) else { break };
        if let Some(event) = ptrace::step(id)? {
            return Ok((steps, Some(event)));
        }
        state = ptrace::registers(id);
        let is_branch = instruction.op0_kind() == OpKind::NearBranch64
            && !matches!(instruction.mnemonic(), Mnemonic::Jmp | Mnemonic::Call);
        let is_taken = state.filter(|_| is_branch).map(|after| after.rip != instruction.next_ip());
        steps.push((at, accessed(&instruction, &before), is_taken));
    }
    Ok((steps, None))
}

fn accessed(instruction: &Instruction, r: &user_regs_struct) -> Option<u64> {
    let values = [
        r.rax, r.rcx, r.rdx, r.rbx, r.rsp, r.rbp, r.rsi, r.rdi, r.r8, r.r9, r.r10, r.r11, r.r12, r.r13,
        r.r14, r.r15,
    ];
    let value = |register, _, _| match register {
        Register::ES | Register::CS | Register::SS | Register::DS => Some(0),
        _ => values.get((register as usize).checked_sub(Register::RAX as usize)?).copied(),
    };
    let operand = (0..instruction.op_count()).find(|&one| instruction.op_kind(one) == OpKind::Memory)?;
    let is_access = !matches!(instruction.mnemonic(), Mnemonic::Lea | Mnemonic::Nop);
    instruction.virtual_address(operand, 0, value).filter(|_| is_access)
}
