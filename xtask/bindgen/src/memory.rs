//! Copies and fills memory with WebAssembly 1.0's instructions, eight bytes at a time.
//!
//! Binaryen has a pass for this, but it goes byte by byte, and every move of a struct pays for that.

use walrus::ir::{
    BinaryOp, Call, ExtendedLoad, Instr, InstrSeq, LoadKind, MemArg, StoreKind, UnaryOp, VisitorMut,
};
use walrus::{FunctionBuilder, FunctionId, InstrSeqBuilder, LocalId, MemoryId, Module, ValType};

const UNALIGNED: MemArg = MemArg { align: 1, offset: 0 };
/// Words, and then the bytes that are left.
const STRIDES: [(i32, LoadKind, StoreKind); 2] = [
    (8, LoadKind::I64 { atomic: false }, StoreKind::I64 { atomic: false }),
    (1, LoadKind::I64_8 { kind: ExtendedLoad::ZeroExtend }, StoreKind::I64_8 { atomic: false }),
];

struct Calls {
    copy: FunctionId,
    fill: FunctionId,
}

impl VisitorMut for Calls {
    fn start_instr_seq_mut(&mut self, sequence: &mut InstrSeq) {
        for (instruction, _) in &mut sequence.instrs {
            match instruction {
                Instr::MemoryCopy(_) => *instruction = Call { func: self.copy }.into(),
                Instr::MemoryFill(_) => *instruction = Call { func: self.fill }.into(),
                _ => {}
            }
        }
    }
}

pub fn lower_copies(module: &mut Module) {
    let Some(memory) = module.memories.iter().next().map(walrus::Memory::id) else { return };
    let mut calls = Calls { copy: copy(module, memory), fill: fill(module, memory) };
    for (_, function) in module.funcs.iter_local_mut() {
        walrus::ir::dfs_pre_order_mut(&mut calls, function, function.entry_block());
    }
}

/// While `left` is at least `stride`, takes that from it and does `work`.
fn repeat(
    code: &mut InstrSeqBuilder,
    left: LocalId,
    stride: i32,
    work: impl FnOnce(&mut InstrSeqBuilder),
) {
    code.loop_(None, |again| {
        let start = again.id();
        let round = |round: &mut InstrSeqBuilder| {
            add(round, left, -stride);
            work(round);
            round.br(start);
        };
        again.local_get(left).i32_const(stride).binop(BinaryOp::I32GeU).if_else(
            None,
            round,
            |_| {},
        );
    });
}

fn add(code: &mut InstrSeqBuilder, local: LocalId, amount: i32) {
    code.local_get(local).i32_const(amount).binop(BinaryOp::I32Add).local_set(local);
}

fn copy(module: &mut Module, memory: MemoryId) -> FunctionId {
    let [to, from, left] = [(); 3].map(|()| module.locals.add(ValType::I32));
    let mut function = FunctionBuilder::new(&mut module.types, &[ValType::I32; 3], &[]);
    let forwards = |code: &mut InstrSeqBuilder| {
        for (stride, load, store) in STRIDES {
            repeat(code, left, stride, |code| {
                code.local_get(to).local_get(from).load(memory, load, UNALIGNED);
                code.store(memory, store, UNALIGNED);
                [to, from].into_iter().for_each(|address| add(code, address, stride));
            });
        }
    };
    let backwards = |code: &mut InstrSeqBuilder| {
        for (stride, load, store) in STRIDES {
            repeat(code, left, stride, |code| {
                for address in [to, from] {
                    code.local_get(address).local_get(left).binop(BinaryOp::I32Add);
                }
                code.load(memory, load, UNALIGNED).store(memory, store, UNALIGNED);
            });
        }
    };
    // Going forwards is safe unless the copy starts within its source.
    let mut body = function.func_body();
    body.local_get(to).local_get(from).binop(BinaryOp::I32Sub).local_get(left);
    body.binop(BinaryOp::I32GeU).if_else(None, forwards, backwards);
    function.finish(vec![to, from, left], &mut module.funcs)
}

fn fill(module: &mut Module, memory: MemoryId) -> FunctionId {
    let [to, byte, left] = [(); 3].map(|()| module.locals.add(ValType::I32));
    let word = module.locals.add(ValType::I64);
    let mut function = FunctionBuilder::new(&mut module.types, &[ValType::I32; 3], &[]);
    let mut body = function.func_body();
    body.local_get(byte).i32_const(255).binop(BinaryOp::I32And).unop(UnaryOp::I64ExtendUI32);
    body.i64_const(0x0101_0101_0101_0101).binop(BinaryOp::I64Mul).local_set(word);
    for (stride, _, store) in STRIDES {
        repeat(&mut body, left, stride, |code| {
            code.local_get(to).local_get(word).store(memory, store, UNALIGNED);
            add(code, to, stride);
        });
    }
    function.finish(vec![to, byte, left], &mut module.funcs)
}
