use ares_policy::Request;
use ares_policy::advice::Reader;
use ares_policy::message::Language;
use ares_policy::rules::files::{FileAccess, Operation};

use crate::project::Judge;

fn advice(judge: &Judge, operation: Operation, path: &str, language: Language) -> String {
    let request = Request::File(FileAccess::new(operation, judge.project.path(path)));
    judge.denies(request.clone());
    assert_eq!(judge.policy.advice(&request, Reader::Operator, language), None);
    judge.policy.advice(&request, Reader::Student, language).unwrap()
}

fn exercise() -> Judge {
    let files = ["data/words.txt", "data/answers.txt", "data/link -> ../hidden", "hidden/solution.txt", "out/"];
    Judge::new(&files, "files: {read: [data], write: [out], deny: [data/answers.txt]}")
}

#[test]
fn a_slip_in_a_path_gets_the_file_that_was_meant() {
    for slip in [r"data\words.txt", "Data/Words.txt", "dta/word.txt", "words.txt", r"C:\Users\me\data\words.txt"] {
        let advice = advice(&exercise(), Operation::Read, slip, Language::English);
        assert_eq!(advice, "You may only read: data, out. Did you mean data/words.txt?", "{slip}");
    }
    let advice = advice(&exercise(), Operation::Write, "result.txt", Language::German);
    assert_eq!(advice, "Du darfst nur ändern: out. Meintest du out/result.txt?");
}

#[test]
fn it_reveals_nothing_about_other_files() {
    for asked in ["data/answers.txt", "answer.txt", "hidden/solution.txt", "hidden/absent.txt", "solution.txt"] {
        assert_eq!(advice(&exercise(), Operation::Read, asked, Language::English), "You may only read: data, out.");
    }
    assert_eq!(advice(&Judge::new(&[], ""), Operation::Read, "a", Language::English), "You may read no file here.");
}
