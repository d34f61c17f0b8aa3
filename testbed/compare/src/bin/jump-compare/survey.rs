//! Many generated scenarios, and their tally.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use jump_compare::{Cause, Scenario, Stage, Verdict, first_difference, generate, judge, parts_of};
use rayon::prelude::*;

use crate::{Options, unless_stopped};

/// Scenarios for each start of an engine.
const BATCH: usize = 25;

#[derive(Default)]
struct Tally {
    scenarios: usize,
    agreeing: usize,
    documented: usize,
    causes: BTreeMap<Cause, usize>,
    /// Seeds, with those of scenarios in which a server stopped.
    unexplained: Vec<u64>,
    commands: usize,
    finishes: usize,
}

/// Prints each difference and the tally. True if every difference has a documented cause.
pub fn run(libraries: [&Path; 2], options: &Options) -> Result<bool> {
    let is_wanted = |&seed: &u64| {
        let parts = parts_of(seed);
        let has_any = |names: &[String]| names.iter().any(|name| parts.contains(&name.as_str()));
        (options.with.is_empty() || has_any(&options.with)) && !has_any(&options.without)
    };
    let seeds: Vec<u64> = options.seeds.clone().filter(is_wanted).collect();
    ensure!(!seeds.is_empty(), "none of those seeds has such a part: widen --seeds");
    let verdicts = seeds.par_chunks(BATCH).flat_map_iter(|seeds| batch(libraries, seeds, options));
    let mut tally = Tally::default();
    verdicts.collect::<Vec<_>>().into_iter().for_each(|(seed, outcome)| tally.add(seed, outcome));
    tally.print();
    Ok(tally.unexplained.is_empty())
}

/// What the tally needs of a verdict, which is too large to keep.
struct Outcome {
    causes: Vec<Cause>,
    is_unexplained: bool,
    commands: usize,
    is_finished: bool,
}

/// Plays on one server for each library. A scenario that differs there is judged on new ones, as `--seed` would.
fn batch(libraries: [&Path; 2], seeds: &[u64], options: &Options) -> Vec<(u64, Outcome)> {
    let scenarios: Vec<Scenario> = seeds.iter().map(|&seed| options.marked(generate(seed))).collect();
    let mut stages = None;
    let mut outcomes = Vec::new();
    for (index, scenario) in scenarios.iter().enumerate() {
        let shared = unless_stopped(|| {
            let open = |library| Stage::open(Stage::setup(Some(library), &scenarios[index..], 0));
            let mut pair = stages.take().unwrap_or_else(|| libraries.map(open));
            let traces = pair.each_mut().map(|stage| stage.play(scenario));
            stages = Some(pair);
            traces
        });
        let verdict = match shared {
            Ok(traces) if first_difference(&traces[0], &traces[1]).is_none() => {
                Ok(Verdict { causes: Vec::new(), unexplained: None, traces })
            }
            _ => unless_stopped(|| judge(libraries.map(Some), scenario)),
        };
        outcomes.push((
            seeds[index],
            report(&format!("seed {} ({})", seeds[index], parts_of(seeds[index]).join(", ")), verdict),
        ));
    }
    outcomes
}

fn report(title: &str, verdict: Result<Verdict>) -> Outcome {
    let Ok(Verdict { causes, unexplained, traces }) =
        verdict.map_err(|reason| println!("{title}: {}", reason.to_string().lines().next().unwrap_or_default()))
    else {
        return Outcome { causes: Vec::new(), is_unexplained: true, commands: 0, is_finished: false };
    };
    match &unexplained {
        Some(difference) => println!("{title}: UNEXPLAINED: {difference}"),
        None if causes.is_empty() => {}
        None => println!("{title}: documented: {}", causes.iter().map(Cause::to_string).collect::<Vec<_>>().join(", ")),
    }
    let difference = first_difference(&traces[0], &traces[1]);
    let finish = traces[1].finish.as_ref();
    let end = difference.as_ref().map(|found| found.row).or(finish.map(|finish| finish.row + 1));
    let commands = traces[1].moves.iter().filter(|moved| end.is_none_or(|end| moved.row < end)).count();
    Outcome {
        causes,
        is_unexplained: unexplained.is_some(),
        commands,
        is_finished: difference.is_none() && finish.is_some(),
    }
}

impl Tally {
    fn add(&mut self, seed: u64, mut outcome: Outcome) {
        self.scenarios += 1;
        self.commands += outcome.commands;
        self.finishes += usize::from(outcome.is_finished);
        if outcome.is_unexplained {
            self.unexplained.push(seed);
        } else if outcome.causes.is_empty() {
            self.agreeing += 1;
        } else {
            self.documented += 1;
            outcome.causes.sort();
            outcome.causes.dedup();
            outcome.causes.into_iter().for_each(|cause| *self.causes.entry(cause).or_default() += 1);
        }
    }

    fn print(&self) {
        let Self { scenarios, agreeing, documented, commands, finishes, unexplained, .. } = self;
        println!("{scenarios} scenarios, in which {commands} commands and {finishes} finish times were the same");
        println!("{agreeing:6} agree in every command");
        println!("{documented:6} differ only as documented");
        self.causes.iter().for_each(|(cause, count)| println!("{count:10} by {cause}"));
        println!("{:6} are unexplained", unexplained.len());
        if let Some(first) = unexplained.first() {
            println!("To see one, add --seed {first}");
        }
    }
}
