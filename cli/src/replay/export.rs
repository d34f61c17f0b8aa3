//! `jumpctl replay export`.

use std::{
    fs,
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Error, bail};
use clap::ValueEnum;
use jump_mapfile::{MapFiles, Msets, Physics};
use jump_runs::{
    replay::{Beginning, Command, Event, FrameMark, Header, Keys, Playback, Replay, Stance},
    scene::Scene,
};
use serde::Serialize;

use super::{Loaded, Source};
use crate::tools::Tools;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// The file to write [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// What to write [default: by the output's extension, else json]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// Leave out the raw inputs, which could be played back as a cheat
    #[arg(long)]
    public: bool,
    // For a demo, whose movers and items are filmed on an engine
    #[command(flatten)]
    tools: Tools,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// Everything in the replay
    Json,
    /// A row for each sample, with its command
    Csv,
    /// A demo for any Quake 2 client
    Dm2,
    /// A replay file
    Q2jr,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let format = args.format()?;
    let Loaded { mut replay, mut bytes } = args.source.load()?;
    let scene = if format == Format::Dm2 { args.scene(&replay) } else { Scene::default() };
    if args.public {
        replay = replay.without_inputs();
        bytes = replay.encode();
    }
    let contents = match format {
        Format::Json => json(&replay)?,
        Format::Csv => csv(&replay)?,
        Format::Dm2 => jump_dm2::export(&Playback::new(replay), &scene),
        Format::Q2jr => bytes,
    };
    match &args.output {
        Some(path) => fs::write(path, contents).with_context(|| format!("cannot write {}", path.display())),
        None if matches!(format, Format::Dm2 | Format::Q2jr) && io::stdout().is_terminal() => {
            bail!("this format is not text: name a file with --output")
        }
        None => Ok(io::stdout().write_all(&contents)?),
    }
}

impl Args {
    fn format(&self) -> anyhow::Result<Format> {
        let Some(output) = &self.output else { return Ok(self.format.unwrap_or(Format::Json)) };
        if self.source.dir.is_none() && same_file(output, &self.source.name) {
            bail!("{} is the replay being read: name another file with --output", output.display());
        }
        let by_extension = || Format::from_str(output.extension()?.to_str()?, true).ok();
        self.format.or_else(by_extension).with_context(|| {
            format!("{} does not end in .json, .csv, .dm2 or .q2jr: say what to write with --format", output.display())
        })
    }

    /// The best that can be had here. Whatever the demo will lack is said.
    fn scene(&self, replay: &Replay) -> Scene {
        let (map, port_dir) = (&replay.header.run.map, self.source.dir.as_deref());
        let dir = self.tools.jump_dir(port_dir);
        let files = MapFiles::scan(&dir, &[dir.clone(), dir.join("../baseq2")]);
        let Ok(text) = files.entity_text(map) else {
            eprintln!(
                "jumpctl: without {map}.bsp the demo has no movers, items or boxes, and Q2PRO will warn of the map's \
                 version: name its jump folder with --jump-dir"
            );
            return Scene::default();
        };
        let filmed = self.tools.verifier(port_dir).and_then(|mut verifier| verifier.film(replay)?.map_err(Error::msg));
        filmed.unwrap_or_else(|error| {
            eprintln!("jumpctl: the demo has no movers or items: {error:#}");
            let loaded = files.load(map, &text, &Msets::default(), &Physics::default());
            let stills = jump_dm2::stills(&loaded.entities, loaded.model_count.unwrap_or(0));
            Scene { checksum: files.checksum(map).ok(), ..stills }
        })
    }
}

fn same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

/// The field names are a public interface.
#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    header: &'a Header,
    path: Vec<Point>,
    events: Vec<&'a Event>,
    beginning: Option<&'a Beginning>,
    commands: Vec<&'a Command>,
    server_frames: Vec<&'a FrameMark>,
}

/// A sample in map units and degrees, at its time on the run's timer.
#[derive(Serialize)]
struct Point {
    time_ms: i64,
    origin: [f32; 3],
    velocity: [f32; 3],
    view: [f32; 3],
    keys: Keys,
    stance: Stance,
}

fn points(replay: &Replay) -> impl Iterator<Item = Point> {
    replay.path.iter().enumerate().map(|(index, sample)| Point {
        time_ms: replay.moment_of(index) as i64,
        origin: sample.position(),
        velocity: sample.units_per_second(),
        view: sample.view_degrees(),
        keys: sample.keys,
        stance: sample.stance,
    })
}

fn json(replay: &Replay) -> serde_json::Result<Vec<u8>> {
    let inputs = replay.inputs.as_ref();
    let mut text = serde_json::to_vec(&Document {
        header: &replay.header,
        path: points(replay).collect(),
        events: replay.events.iter().collect(),
        beginning: inputs.map(|inputs| &inputs.beginning),
        commands: inputs.iter().flat_map(|inputs| inputs.commands.iter()).collect(),
        server_frames: inputs.iter().flat_map(|inputs| inputs.frames.iter()).collect(),
    })?;
    text.push(b'\n');
    Ok(text)
}

const POINT_COLUMNS: &str = "time_ms,x,y,z,vx,vy,vz,pitch,yaw,roll,keys,stance";
const COMMAND_COLUMNS: &str = "msec,buttons,cmd_pitch,cmd_yaw,cmd_roll,forward,side,up,impulse,light_level";

fn csv(replay: &Replay) -> anyhow::Result<Vec<u8>> {
    let mut table = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
    match &replay.inputs {
        Some(inputs) => {
            table.write_record(POINT_COLUMNS.split(',').chain(COMMAND_COLUMNS.split(',')))?;
            points(replay).zip(inputs.commands.iter()).try_for_each(|row| table.serialize(row))?;
        }
        None => {
            table.write_record(POINT_COLUMNS.split(','))?;
            points(replay).try_for_each(|point| table.serialize(point))?;
        }
    }
    Ok(table.into_inner()?)
}
