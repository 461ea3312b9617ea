//! Times and sizes.

use std::time::Duration;

use crate::read::error::Fault;
use crate::{Size, TimeLimit};

const UNLIMITED: &str = "unlimited";

pub fn timeout(text: &str) -> Result<TimeLimit, Fault> {
    match humantime::parse_duration(text) {
        _ if text.trim().eq_ignore_ascii_case(UNLIMITED) => Ok(TimeLimit::UNLIMITED),
        Ok(duration) if duration >= Duration::from_millis(1) => Ok(TimeLimit(duration)),
        Ok(_) => Err(Fault::new("the time limit is less than a millisecond").help("write `unlimited` for no limit")),
        Err(_) => Err(Fault::new(format!("`{text}` is not a time"))
            .help("write a number and a unit, such as `10s` or `500ms`, or `unlimited`")),
    }
}

pub fn amount(text: &str) -> Result<Size, Fault> {
    let mistake = |what: &str| {
        Fault::new(format!("`{text}` {what}"))
            .help("write a number and a unit, such as `64KB` or `256MB`, or `unlimited`")
    };
    let number = text.trim_end_matches(|c: char| c.is_alphabetic() || c.is_whitespace());
    match parse_size::Config::new().with_binary().parse_size(text.trim()) {
        _ if text.trim().eq_ignore_ascii_case(UNLIMITED) => Ok(Size::UNLIMITED),
        Err(_) => Err(mistake("is not a size")),
        Ok(_) if number == text.trim_end() => Err(mistake("has no unit")),
        // `1.024 MB` is a thousand megabytes to a German reader.
        Ok(_) if number.split_once('.').is_some_and(|(_, decimals)| decimals.len() == 3) => {
            Err(mistake("can be read in two ways"))
        }
        Ok(..1024) => Err(mistake("is less than 1KB")),
        Ok(bytes) => Ok(Size(bytes)),
    }
}
