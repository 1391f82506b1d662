//! One report type for every command, and a writer for each format. Nothing here knows a game.

mod chart;
mod delimited;
mod grid;
mod json;
mod markdown;
mod svg;
mod table;
mod target;
mod workbook;

pub use chart::{Chart, Mark, Plot};
pub use grid::{Grid, Item};
pub use table::{Block, View};
pub use target::Target;
pub use workbook::check_workbook_size;

use crate::number::{Decimal, Fraction};
use anyhow::Result;
use num_bigint::BigInt;
use std::fmt::{self, Write as _};
use std::io::Write;

/// The most characters that a spreadsheet keeps in one cell.
const CELL_LIMIT: usize = 32_767;

pub struct Report {
    pub command: &'static str,
    pub columns: Vec<&'static str>,
    /// One for each question asked; they share the columns.
    pub answers: Vec<Answer>,
    /// What a person reads in the terminal.
    pub page: Vec<Block>,
    pub chart: Chart,
}

pub struct Answer {
    /// Tells this answer from the others, in a legend or heading.
    pub name: String,
    pub parameters: Facts,
    pub summary: Facts,
    /// Computed as they are written, so a long table needs the memory of one row.
    pub rows: Box<dyn Iterator<Item = Row>>,
}

pub type Row = Vec<Cell>;

#[derive(Clone, Debug)]
pub enum Cell {
    Empty,
    Text(String),
    Integer(i128),
    Number(Decimal),
    /// A numerator or denominator: text wherever a reader would round a number.
    Long(BigInt),
}

pub type Facts = Vec<(&'static str, Fact)>;

/// A parameter, or an entry of the summary.
#[derive(Clone, Debug)]
pub enum Fact {
    Flag(bool),
    Plain(Cell),
    /// A computed number, with its fraction under `--exact`.
    Measured(Cell, Option<Fraction>),
    List(Vec<Fact>),
    Group(Facts),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Table,
    Csv,
    Tsv,
    Json,
    #[value(alias = "md")]
    Markdown,
    Xlsx,
    Svg,
}

impl Format {
    pub fn is_delimited(self) -> bool {
        matches!(self, Self::Csv | Self::Tsv)
    }
}

/// A format and its options.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub format: Format,
    pub delimiter: u8,
    pub decimal_comma: bool,
    pub bom: bool,
    pub colour: bool,
}

impl Report {
    /// Writes the report, and returns what the user should be warned of.
    pub fn write(self, style: Style, out: &mut dyn Write) -> Result<Option<String>> {
        match style.format {
            Format::Csv | Format::Tsv => return Ok(delimited::write(self, style, out)?),
            Format::Xlsx => return workbook::write(self, out),
            Format::Table => table::write(self, style, out)?,
            Format::Json => json::write(self, out)?,
            Format::Markdown => markdown::write(self, style, out)?,
            Format::Svg => svg::write(self, out)?,
        }
        Ok(None)
    }
}

impl Cell {
    /// Appends the cell's text, unescaped.
    fn push_to(&self, text: &mut String, decimal_comma: bool) {
        match self {
            Self::Number(number) if decimal_comma => text.push_str(&number.to_string().replace('.', ",")),
            Self::Number(number) => number.push_to(text),
            Self::Integer(integer) => text.push_str(itoa::Buffer::new().format(*integer)),
            _ => write!(text, "{self}").expect("a string takes any text"),
        }
    }

    fn to_text(&self, decimal_comma: bool) -> String {
        let mut text = String::new();
        self.push_to(&mut text, decimal_comma);
        text
    }

    /// The value to draw.
    pub fn to_f64(&self) -> f64 {
        match self {
            Self::Integer(integer) => *integer as f64,
            Self::Number(number) => number.to_f64(),
            _ => 0.0,
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Text(text) => f.write_str(text),
            Self::Integer(integer) => integer.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Long(integer) => integer.fmt(f),
        }
    }
}

macro_rules! cell_from {
    ($($source:ty => $make:expr),* $(,)?) => {$(
        impl From<$source> for Cell {
            fn from(source: $source) -> Self {
                $make(source)
            }
        }

        impl From<$source> for Fact {
            fn from(source: $source) -> Self {
                Self::Plain(source.into())
            }
        }
    )*};
}

cell_from! {
    String => Cell::Text,
    &str => |text: &str| Cell::Text(text.into()),
    Decimal => Cell::Number,
    i128 => Cell::Integer,
    u64 => |count: u64| Cell::Integer(count.into()),
    usize => |count: usize| Cell::Integer(count as i128),
}

/// One line of facts laid flat, for the formats that cannot nest.
struct FlatFact<'a> {
    name: String,
    value: Cell,
    fraction: Option<&'a Fraction>,
}

fn flatten(facts: &Facts) -> Vec<FlatFact<'_>> {
    fn visit<'a>(name: String, fact: &'a Fact, flat: &mut Vec<FlatFact<'a>>) {
        let (value, fraction) = match fact {
            Fact::Flag(flag) => (if *flag { "yes" } else { "no" }.into(), None),
            Fact::Plain(cell) => (cell.clone(), None),
            Fact::Measured(cell, fraction) => (cell.clone(), fraction.as_ref()),
            Fact::List(items) => {
                return (1..)
                    .zip(items)
                    .for_each(|(place, item)| visit(format!("{name} {place}"), item, flat));
            }
            Fact::Group(facts) => {
                return facts.iter().for_each(|(key, item)| visit(format!("{name} {key}"), item, flat));
            }
        };
        flat.push(FlatFact { name, value, fraction });
    }
    let mut flat = Vec::new();
    facts.iter().for_each(|(name, fact)| visit((*name).into(), fact, &mut flat));
    flat
}

/// Where the column called `name` stands.
fn column_index(columns: &[&str], name: &str) -> usize {
    columns.iter().position(|column| *column == name).expect("a command shows only its own columns")
}
