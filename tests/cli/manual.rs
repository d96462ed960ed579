//! The help and the manual say what the program does.

use crate::work::*;

#[test]
fn every_command_has_help_with_an_example_and_a_place_in_the_manual() {
    let work = Work::new();
    let (help, page) = (work.run("--help").ok().out, include_str!("../../docs/commands.md"));
    let lines = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands = Vec::from_iter(lines.map_while(|line| line.split_whitespace().next()));
    assert!(commands.len() > 10);
    for command in commands.into_iter().filter(|&command| command != "help") {
        let help = work.run(&format!("{command} --help")).ok().prints("Example").out;
        assert!(page.contains(&format!("`{command}")), "{command}");
        let words = help.split(|c: char| c != '-' && !c.is_alphanumeric());
        for flag in words.filter(|word| word.starts_with("--")) {
            assert!(page.contains(flag), "{command} {flag}");
        }
    }
    work.run("--version").ok().prints(env!("CARGO_PKG_VERSION"));
    work.run("completions bash").ok().prints("--districts");
}

#[test]
fn every_json_key_is_in_the_manual() {
    let work = Work::new();
    let case = work.write("a.in", ISLAND).case("solve island a.in -o a.out");
    for key in case.as_object().unwrap().keys() {
        assert!(include_str!("../../docs/commands.md").contains(&format!("`{key}`")), "{key}");
    }
}

#[test]
fn the_report_shows_names_as_text_and_has_a_picture_of_every_task() {
    let work = Work::samples();
    work.write("inputs/disparity/<b>&.in", DISPARITY).run("run").ok();
    work.run("report -o page.html").ok();
    let page = work.read("page.html");
    assert!(page.contains("&lt;b&gt;&amp;") && !page.contains("<b>") && !page.contains("://"));
    for mark in ["district 1: ", "record 4 fails", "level 1, height 9, boss at height 1"] {
        assert!(page.contains(mark), "{mark}");
    }
}
