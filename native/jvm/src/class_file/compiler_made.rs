//! Knows the calls that javac and common test tools write into a class, and that its author has not.
//!
//! Anybody can write the same bytes, so each of these members is of no use for a forbidden purpose.

use super::mentions::{INVOKEDYNAMIC, INVOKEVIRTUAL, LDC, LDC2_W, Step};
use super::{MemberName, Pool};

const IALOAD: u8 = 46;
const IASTORE: u8 = 79;
const POP: u8 = 87;
const DUP: u8 = 89;
const TABLESWITCH: u8 = 170;
const LOOKUPSWITCH: u8 = 171;

/// How the names of classes start whose every use is the compiler's or a tool's.
const CLASSES: &[&str] = &[
    "[",
    "java/lang/$JaCoCo",
    "java/lang/AssertionError",
    "java/lang/Enum$EnumDesc",
    "java/lang/IncompatibleClassChangeError",
    "java/lang/MatchException",
    "java/lang/Record",
    "java/lang/invoke/LambdaMetafactory",
    "java/lang/invoke/SerializedLambda",
    "java/lang/invoke/StringConcatFactory",
    "java/lang/runtime/",
    "org/jacoco/agent/rt/",
    "org/mockito/internal/creation/bytebuddy/inject/",
];
const BOXES: &[&str] = &["Boolean", "Byte", "Character", "Double", "Float", "Integer", "Long", "Short"];

/// A method's instructions.
pub struct Surroundings<'a> {
    method: &'a str,
    steps: &'a [Step],
    switches_on_strings: bool,
}

impl<'a> Surroundings<'a> {
    pub fn new(method: &'a str, steps: &'a [Step], pool: &Pool) -> Self {
        let is_switch_on_hash = |pair: &[Step]| match pair {
            [Step { opcode: INVOKEVIRTUAL, constant, .. }, Step { opcode: TABLESWITCH | LOOKUPSWITCH, .. }] => {
                pool.method_at(*constant).is_ok_and(|it| it.name == b"hashCode")
            }
            _ => false,
        };
        Self { method, steps, switches_on_strings: steps.windows(2).any(is_switch_on_hash) }
    }

    /// Whether the instruction at `index` names `member` for a construct of the language.
    pub fn is_compiler_made(&self, index: usize, member: &MemberName) -> bool {
        let opcode =
            |distance: isize| index.checked_add_signed(distance).and_then(|it| self.steps.get(it)).map(|it| it.opcode);
        let is_dynamic = opcode(0) == Some(INVOKEDYNAMIC);
        let is_switched_on = matches!(opcode(1), Some(TABLESWITCH | LOOKUPSWITCH));
        let MemberName { class, name, descriptor } = member;
        let is_for_construct = match (class.strip_prefix("java/lang/").unwrap_or(class), name.as_str()) {
            ("Object" | "Enum", "<init>") | ("Enum", "valueOf") => true,
            ("Class", "desiredAssertionStatus") | ("Throwable", "addSuppressed" | "toString") => true,
            ("Object", "equals") => self.method.starts_with('$'),
            ("String", "hashCode") => is_switched_on,
            ("String", "equals") => self.switches_on_strings && matches!(opcode(-1), Some(LDC..LDC2_W)),
            ("String", "valueOf") => {
                let is_concatenation = |step: &Step| step.opcode == INVOKEDYNAMIC;
                descriptor.starts_with("(Ljava/lang/Object;)")
                    && self.steps.iter().skip(index + 1).any(is_concatenation)
            }
            ("java/util/Objects", "requireNonNull") => (opcode(-1), opcode(1)) == (Some(DUP), Some(POP)),
            ("invoke/ConstantBootstraps", "invoke" | "primitiveClass") | ("constant/ClassDesc", "of") => is_dynamic,
            (_, "ordinal") => is_switched_on || opcode(1) == Some(IALOAD) || opcode(2) == Some(IASTORE),
            (class, "valueOf") => BOXES.contains(&class) && descriptor.as_bytes().get(2) == Some(&b')'),
            (class, name) => BOXES.contains(&class) && name.ends_with("Value") && descriptor.starts_with("()"),
        };
        is_for_construct || CLASSES.iter().any(|start| class.starts_with(start))
    }
}
