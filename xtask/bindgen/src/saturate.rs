//! Gives casts from floats to integers their meaning in Rust, with WebAssembly 1.0's instructions.
//!
//! Binaryen has a pass for this, but it keeps only C's meaning, under which a float that is out of
//! range becomes any integer at all. Rust's saturate, and turn NaN into zero.

use std::collections::HashMap;
use std::mem::discriminant;

use walrus::ir::{BinaryOp, Call, Instr, InstrSeq, UnaryOp, Unop, Value, VisitorMut};
use walrus::{FunctionBuilder, FunctionId, Module, ValType};

/// The instructions that saturate, from `f32` and from `f64`; the one that traps in their place; and
/// the integer's least and greatest values.
const CASTS: [([UnaryOp; 2], UnaryOp, [i128; 2]); 4] = {
    use UnaryOp::*;
    [
        ([I32TruncSSatF32, I32TruncSSatF64], I32TruncSF64, [-1 << 31, (1 << 31) - 1]),
        ([I32TruncUSatF32, I32TruncUSatF64], I32TruncUF64, [0, (1 << 32) - 1]),
        ([I64TruncSSatF32, I64TruncSSatF64], I64TruncSF64, [-1 << 63, (1 << 63) - 1]),
        ([I64TruncUSatF32, I64TruncUSatF64], I64TruncUF64, [0, (1 << 64) - 1]),
    ]
};

struct Calls(HashMap<std::mem::Discriminant<UnaryOp>, FunctionId>);

impl VisitorMut for Calls {
    fn start_instr_seq_mut(&mut self, sequence: &mut InstrSeq) {
        for (instruction, _) in &mut sequence.instrs {
            if let Instr::Unop(Unop { op }) = instruction
                && let Some(&func) = self.0.get(&discriminant(op))
            {
                *instruction = Call { func }.into();
            }
        }
    }
}

pub fn lower_casts(module: &mut Module) {
    let mut calls = Calls(HashMap::new());
    for (saturating, trapping, limits) in CASTS {
        for (op, float) in saturating.into_iter().zip([ValType::F32, ValType::F64]) {
            calls.0.insert(discriminant(&op), cast(module, float, trapping, limits));
        }
    }
    for (_, function) in module.funcs.iter_local_mut() {
        walrus::ir::dfs_pre_order_mut(&mut calls, function, function.entry_block());
    }
}

/// Adds a function that casts. The usual case, a number in range, comes first.
fn cast(module: &mut Module, float: ValType, trapping: UnaryOp, limits: [i128; 2]) -> FunctionId {
    let is_long = limits[1] > u32::MAX.into();
    let integer = if is_long { ValType::I64 } else { ValType::I32 };
    let constant =
        |value: i128| if is_long { Value::I64(value as i64) } else { Value::I32(value as i32) };
    let (given, number) = (module.locals.add(float), module.locals.add(ValType::F64));
    let mut function = FunctionBuilder::new(&mut module.types, &[float], &[integer]);
    let mut body = function.func_body();
    body.local_get(given);
    if float == ValType::F32 {
        body.unop(UnaryOp::F64PromoteF32);
    }
    body.local_tee(number).f64_const(limits[0] as f64).binop(BinaryOp::F64Ge);
    body.local_get(number).f64_const((limits[1] + 1) as f64).binop(BinaryOp::F64Lt);
    body.binop(BinaryOp::I32And).if_else(
        integer,
        |in_range| _ = in_range.local_get(number).unop(trapping),
        |beyond| {
            beyond.const_(constant(limits[1])).const_(constant(limits[0])).const_(constant(0));
            beyond.local_get(number).f64_const(0.0).binop(BinaryOp::F64Lt).select(None);
            beyond.local_get(number).f64_const(0.0).binop(BinaryOp::F64Gt).select(None);
        },
    );
    function.finish(vec![given], &mut module.funcs)
}
