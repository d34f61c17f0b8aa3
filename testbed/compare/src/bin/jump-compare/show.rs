//! One scenario in full.

use std::collections::BTreeSet;

use jump_compare::{Scenario, Trace, Verdict};
use jump_testbed::host::text;

/// Prints the course, the rows that lead to the difference, and the verdict.
pub fn scenario(scenario: &Scenario, verdict: &Verdict, context: usize) {
    for (path, contents) in &scenario.files {
        let text = text::from_bytes(if path.ends_with(".bsp") { entity_text(contents) } else { contents });
        println!("{path}:\n  {}", text.replace('\n', " ").replace("} ", "}\n  ").trim_end());
    }
    if let Some(difference) = &verdict.unexplained {
        let first = difference.row.saturating_sub(context);
        for (number, row) in scenario.rows.iter().enumerate().take(difference.row + 1) {
            if number >= first || !matches!(row, jump_compare::Row::Move(_)) {
                side_by_side(&verdict.traces, |trace| frames(trace, number).filter(|_| number >= first).collect());
                println!("{number:5} {row}");
            }
            side_by_side(&verdict.traces, |trace| results(trace, number, number >= first));
        }
    }
    let finish = |trace: &Trace| trace.finish.as_ref().map_or("none", |finish| &finish.seconds).to_owned();
    println!("Finish: ours {}, theirs {}", finish(&verdict.traces[0]), finish(&verdict.traces[1]));
    verdict.causes.iter().for_each(|cause| println!("Documented: {cause}"));
    match &verdict.unexplained {
        Some(difference) => println!("Unexplained: {difference}"),
        None if verdict.causes.is_empty() => println!("They agree in every command."),
        None => {}
    }
}

fn frames(trace: &Trace, row: usize) -> impl Iterator<Item = String> {
    trace.frames.iter().filter(move |frame| frame.row == row).flat_map(|frame| {
        [format!("frame: {frame}")].into_iter().chain(frame.things.iter().flatten().map(ToString::to_string))
    })
}

fn results(trace: &Trace, row: usize, with_move: bool) -> Vec<String> {
    let moves = trace.moves.iter().filter(|moved| with_move && moved.row == row).map(ToString::to_string);
    let prints = trace.prints.iter().filter(|(at, _)| *at == row).map(|(_, line)| format!("{line:?}"));
    moves.chain(prints).collect()
}

/// Prints what both sides have once, and the rest under the side's name.
fn side_by_side(traces: &[Trace; 2], lines_of: impl Fn(&Trace) -> Vec<String>) {
    let [ours, theirs] = traces.each_ref().map(lines_of);
    let shared: BTreeSet<_> = ours.iter().filter(|line| theirs.contains(line)).collect();
    for line in &ours {
        println!("      {:8}{line}", if shared.contains(line) { "" } else { "ours:" });
    }
    theirs.iter().filter(|line| !shared.contains(line)).for_each(|line| println!("      theirs: {line}"));
}

/// The first lump of a BSP, without its closing zero.
fn entity_text(bsp: &[u8]) -> &[u8] {
    let start = bsp.get(8..12).and_then(|bytes| bytes.try_into().ok()).map_or(0, u32::from_le_bytes) as usize;
    bsp.get(start..).unwrap_or_default().split(|&byte| byte == 0).next().unwrap_or_default()
}
