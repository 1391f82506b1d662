//! CSV and TSV.

use super::{CELL_LIMIT, Cell, Report, Style};
use crate::text::{self, grouped};
use anyhow::Result;
use std::io::Write;

/// A spreadsheet takes a cell that starts with one of these for a formula.
const FORMULA_STARTS: [char; 11] = ['=', '+', '-', '@', '＝', '＋', '－', '＠', '\t', '\r', '\n'];

pub fn write(report: Report, style: Style, out: &mut dyn Write) -> Result<Option<String>> {
    if style.bom {
        out.write_all("\u{feff}".as_bytes())?;
    }
    let mut writer = csv::WriterBuilder::new().delimiter(style.delimiter).from_writer(out);
    writer.write_record(&report.columns).map_err(unwrap_io)?;
    let (mut field, mut record) = (String::new(), csv::ByteRecord::new());
    let mut too_long = false;
    for row in report.answers.into_iter().flat_map(|answer| answer.rows) {
        record.clear();
        for cell in &row {
            field.clear();
            match cell {
                Cell::Text(text) => push_guarded(text, &mut field),
                number => number.push_to(&mut field, style.decimal_comma),
            }
            too_long |= field.len() > CELL_LIMIT && field.encode_utf16().count() > CELL_LIMIT;
            record.push_field(field.as_bytes());
        }
        writer.write_byte_record(&record).map_err(unwrap_io)?;
    }
    writer.flush()?;
    Ok(too_long.then(|| {
        format!(
            "some cells are longer than the {} characters that a spreadsheet keeps. They are \
             written whole, but use --format json to read them safely.",
            grouped(CELL_LIMIT)
        )
    }))
}

fn push_guarded(text: &str, field: &mut String) {
    if text.starts_with(FORMULA_STARTS) {
        field.push('\'');
    }
    // Quoting carries tabs and line breaks. Other controls would act on a terminal.
    field.push_str(&text::escape(text, |c| text::is_control(c) && !matches!(c, '\t' | '\r' | '\n')));
}

/// `csv::Error` hides a broken pipe from `source()`.
fn unwrap_io(error: csv::Error) -> std::io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => std::io::Error::other(format!("{other:?}")),
    }
}
