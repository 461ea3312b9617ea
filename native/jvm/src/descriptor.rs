//! Method descriptors, such as `(Ljava/lang/String;[I)V`.

/// How a value is passed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Void,
    Boolean,
    /// `byte`, `char` or `short`.
    Narrow,
    Int,
    Long,
    Float,
    Double,
    Reference,
}

impl Type {
    pub(super) fn of(descriptor: &str) -> Self {
        match descriptor.as_bytes().first() {
            Some(b'Z') => Self::Boolean,
            Some(b'B' | b'C' | b'S') => Self::Narrow,
            Some(b'I') => Self::Int,
            Some(b'J') => Self::Long,
            Some(b'F') => Self::Float,
            Some(b'D') => Self::Double,
            Some(b'L' | b'[') => Self::Reference,
            _ => Self::Void,
        }
    }

    /// How many of a frame's local slots a value takes.
    pub fn slots(self) -> i32 {
        if matches!(self, Self::Long | Self::Double) { 2 } else { 1 }
    }
}

/// A method's parameter types and return type.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Descriptor(pub String);

impl Descriptor {
    pub fn parameters(&self) -> impl Iterator<Item = Type> {
        self.parameter_descriptors().map(Type::of)
    }

    pub fn returns(&self) -> Type {
        Type::of(self.0.rsplit(')').next().unwrap_or_default())
    }

    /// The internal name of the class or array that it returns.
    pub fn returned_class(&self) -> Option<&str> {
        let returned = self.0.rsplit(')').next()?;
        if returned.starts_with('[') { Some(returned) } else { returned.strip_prefix('L')?.strip_suffix(';') }
    }

    /// The parameter types as source code has them: `java.lang.String,int[]`.
    pub fn in_source_form(&self) -> String {
        self.parameter_descriptors().map(source_form).collect::<Vec<_>>().join(",")
    }

    pub fn parameter_descriptors(&self) -> impl Iterator<Item = &str> {
        let mut rest = self.0.get(1..).unwrap_or_default();
        std::iter::from_fn(move || {
            let element = rest.trim_start_matches('[');
            let element_length = match element.chars().next()? {
                ')' => return None,
                'L' => element.find(';')? + 1,
                _ => 1,
            };
            let (parameter, after) = rest.split_at_checked(rest.len() - element.len() + element_length)?;
            rest = after;
            Some(parameter)
        })
    }
}

fn source_form(descriptor: &str) -> String {
    let element = descriptor.trim_start_matches('[');
    let name = match element {
        "Z" => "boolean",
        "B" => "byte",
        "C" => "char",
        "S" => "short",
        "I" => "int",
        "J" => "long",
        "F" => "float",
        "D" => "double",
        class => class.get(1..).unwrap_or_default().trim_end_matches(';'),
    };
    name.replace('/', ".") + &"[]".repeat(descriptor.len() - element.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_kind_of_parameter() {
        let descriptor = Descriptor("([Ljava/lang/String;J[[ILLong;Z)[B".to_owned());
        assert_eq!(descriptor.in_source_form(), "java.lang.String[],long,int[][],Long,boolean");
        assert_eq!(descriptor.parameters().map(Type::slots).sum::<i32>(), 6);
        assert_eq!(descriptor.returns(), Type::Reference);
        assert_eq!(Descriptor("()V".to_owned()).in_source_form(), "");
    }
}
