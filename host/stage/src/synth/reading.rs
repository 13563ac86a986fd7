//! Reading and checking a `.sound` file.

use std::sync::Arc;

use serde_json::Value as Json;
use towbar::Vec2;
use towbar::catalog::text::suggestion;
use towbar::catalog::{JsonFile, Problem};

use super::graph::{Amount, Distortion, Driver, Kind, Node, Noise, Parameter, Pass, Wave};
use super::part::{Part, Range};
use super::{CURVE_POINTS, Graph, PARAMETERS};
use crate::Audio;

const FILE_KIB: usize = 256;
const NODES: usize = 32;
const INPUTS: usize = 16;
const NAME_BYTES: usize = 64;

const ANY: Range = (-1e9, 1e9);
const FREQUENCIES: Range = (0.0, 20_000.0);

/// The key that says what a node is, and its other keys beside `name` and `gain`.
const KINDS: [(&str, &[&str]); 6] = [
    ("sample", &["pitch", "loop"]),
    ("noise", &[]),
    ("oscillator", &["frequency"]),
    ("filter", &["input", "frequency", "resonance"]),
    ("distortion", &["input", "drive"]),
    ("mix", &[]),
];
const NOISES: [(&str, Noise); 3] =
    [("white", Noise::White), ("pink", Noise::Pink), ("brown", Noise::Brown)];
const WAVES: [(&str, Wave); 4] = [
    ("sine", Wave::Sine),
    ("triangle", Wave::Triangle),
    ("saw", Wave::Saw),
    ("square", Wave::Square),
];
const PASSES: [(&str, Pass); 4] = [
    ("lowpass", Pass::Low),
    ("highpass", Pass::High),
    ("bandpass", Pass::Band),
    ("notch", Pass::Notch),
];
const DISTORTIONS: [(&str, Distortion); 3] =
    [("soft", Distortion::Soft), ("hard", Distortion::Hard), ("fold", Distortion::Fold)];

/// Decodes the recording at a resource path.
type Samples<'a> = &'a mut dyn FnMut(&str) -> Result<Arc<Audio>, String>;

pub fn read(path: &str, bytes: &[u8], samples: Samples<'_>) -> Result<Graph, Problem> {
    if bytes.len() > FILE_KIB << 10 {
        return Err(Problem::new(format!("a `.sound` file has at most {FILE_KIB} KiB")));
    }
    let file = JsonFile::parse(path, bytes)?;
    let top = Part::top(&file);
    top.only("a sound", &["$schema", "seconds", "parameters", "nodes"])?;
    let (mut reader, listed) = (Reader { names: vec![("time", Driver::Time)] }, top.need("nodes")?);
    let parameters = top.get("parameters").map_or(Ok(Vec::new()), |it| reader.parameters(&it))?;
    let mut nodes = Vec::new();
    for part in listed.items(NODES)? {
        nodes.push(reader.node(&part, samples)?);
        if let Some(name) = part.get("name") {
            reader.define(name.text()?, Driver::Node(nodes.len() - 1), &name)?;
        }
    }
    let recordings = nodes.iter().filter_map(|node| match &node.kind {
        Kind::Sample { audio, .. } => Some(audio.seconds().max(0.02)),
        _ => None,
    });
    let seconds =
        top.number_or("seconds", recordings.reduce(f32::max).unwrap_or(1.0), (0.02, 600.0))?;
    Ok(Graph { parameters, nodes, seconds })
}

struct Reader<'a> {
    /// What has been named so far.
    names: Vec<(&'a str, Driver)>,
}

impl<'a> Reader<'a> {
    fn define(&mut self, name: &'a str, driver: Driver, at: &Part<'a>) -> Result<(), Problem> {
        if name.len() > NAME_BYTES {
            return Err(at.refuse(format!("a name has at most {NAME_BYTES} bytes")));
        } else if self.names.iter().any(|it| it.0 == name) {
            return Err(at.refuse(format!("the name `{name}` is taken")));
        }
        self.names.push((name, driver));
        Ok(())
    }

    fn parameters(&mut self, part: &Part<'a>) -> Result<Vec<Parameter>, Problem> {
        let all = part.json.as_object().ok_or_else(|| part.must_be("an object, in { }"))?;
        if all.len() > PARAMETERS {
            return Err(part.refuse(format!("a sound has at most {PARAMETERS} parameters")));
        }
        let parameter = |(place, (name, json)): (usize, (&'a String, &'a Json))| {
            let own = part.inner(json, name, name);
            self.define(name, Driver::Parameter(place), &own)?;
            let start = match json.is_object() {
                true => own
                    .only("a parameter", &["start", "glide"])
                    .and(own.number_or("start", 0.0, ANY)),
                false => own.number(ANY),
            };
            Ok(Parameter {
                name: name.clone(),
                start: start?,
                glide: own.number_or("glide", 0.02, (0.0, 60.0))?,
            })
        };
        all.iter().enumerate().map(parameter).collect()
    }

    fn node(&self, part: &Part<'a>, samples: Samples<'_>) -> Result<Node, Problem> {
        let mut kinds = KINDS.iter().filter_map(|&(key, more)| Some((key, more, part.get(key)?)));
        let (Some((key, more, own)), None) = (kinds.next(), kinds.next()) else {
            let keys = KINDS.map(|it| it.0).join(", ");
            return Err(part.refuse(format!("a node has exactly one of the keys {keys}")));
        };
        part.only(&format!("a node with `{key}`"), &[&["name", "gain", key], more].concat())?;
        let amount = |key, default: Option<f32>, range| match (part.get(key), default) {
            (None, Some(default)) => Ok(Amount::Fixed(default)),
            _ => self.amount(&part.need(key)?, range),
        };
        let kind = match key {
            "sample" => Kind::Sample {
                audio: samples(own.text()?).map_err(|why| own.refuse(why))?,
                loops: part.get("loop").map_or(Ok(true), |it| it.boolean())?,
                pitch: amount("pitch", Some(1.0), (0.0, 16.0))?,
            },
            "noise" => Kind::Noise(own.choice(&NOISES)?),
            "oscillator" => Kind::Oscillator {
                wave: own.choice(&WAVES)?,
                frequency: amount("frequency", None, FREQUENCIES)?,
            },
            "filter" => Kind::Filter {
                pass: own.choice(&PASSES)?,
                frequency: amount("frequency", None, (1.0, FREQUENCIES.1))?,
                resonance: amount("resonance", Some(0.707), (0.1, 50.0))?,
            },
            "distortion" => Kind::Distortion {
                shape: own.choice(&DISTORTIONS)?,
                drive: amount("drive", Some(1.0), (0.0, 100.0))?,
            },
            _ => Kind::Mix,
        };
        let inputs = match kind {
            Kind::Mix => self.inputs(&own)?,
            Kind::Filter { .. } | Kind::Distortion { .. } => self.inputs(&part.need("input")?)?,
            _ => Vec::new(),
        };
        Ok(Node { kind, inputs, gain: amount("gain", Some(1.0), (-16.0, 16.0))? })
    }

    /// One name, or a list of them.
    fn inputs(&self, part: &Part<'a>) -> Result<Vec<usize>, Problem> {
        let node = |part: &Part<'a>| match self.driver(part, "node")? {
            Driver::Node(node) => Ok(node),
            _ => Err(part.refuse(format!("`{}` is not a node, and has no sound", part.text()?))),
        };
        match part.json.is_array() {
            true => part.items(INPUTS)?.iter().map(node).collect(),
            false => Ok(vec![node(part)?]),
        }
    }

    fn driver(&self, part: &Part<'a>, what: &str) -> Result<Driver, Problem> {
        let name = part.text()?;
        self.names.iter().find(|it| it.0 == name).map(|it| it.1).ok_or_else(|| {
            let similar = suggestion(name, self.names.iter().map(|it| it.0));
            part.refuse(format!("no {what} `{name}` comes before this{similar}"))
        })
    }

    fn amount(&self, part: &Part<'a>, range: Range) -> Result<Amount, Problem> {
        if !part.json.is_object() {
            return part.number(range).map(Amount::Fixed);
        }
        part.only("a driven number", &["by", "curve"])?;
        let driver = self.driver(&part.need("by")?, "parameter or node")?;
        let Some(listed) = part.get("curve") else {
            // The number is then its driver's own, as far as its range allows.
            let ends = [range.0, 0.0, range.1].map(|it| it.max(range.0));
            return Ok(Amount::Driven(driver, ends.map(|it| Vec2 { x: it, y: it }).into()));
        };
        let mut curve: Vec<Vec2> = Vec::new();
        for point in listed.items(CURVE_POINTS)? {
            let Ok([x, mut y]) = <[_; 2]>::try_from(point.items(2).unwrap_or_default()) else {
                return Err(point.refuse("a point of a curve is two numbers, as in [0, 440]"));
            };
            y.name = part.name;
            let (x, y) = (x.number(ANY)?, y.number(range)?);
            if curve.last().is_some_and(|last| last.x >= x) {
                return Err(point.refuse("the first numbers of a curve's points must rise"));
            }
            curve.push(Vec2 { x, y });
        }
        Ok(Amount::Driven(driver, curve))
    }
}
