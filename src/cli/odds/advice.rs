//! `--advise`: the options of each decision that can come first, best first.

use super::choices::{CUT_OFF, NO_DECISION, mean_cell};
use super::request::{Picture, Request};
use crate::api::{Context, Ranked, Ranking, Rankings, with_values};
use crate::cli::output::Output;
use crate::error::refuse;
use crate::number::Precision;
use crate::report::{Block, Cell, Grid, Item, Mark, Plot, Report, Row};
use crate::text::clip;
use anyhow::Result;

const COLUMNS: [&str; 5] = ["names", "rank", "option", "mean", "loss"];

pub fn report(request: &Request, context: &mut Context, output: &mut Output) -> Result<Report> {
    if let Some(name) = request.names.iter().find(|name| COLUMNS.contains(name)) {
        refuse!("'{name}' is already a column; choose another name for --for");
    }
    let (mut answers, mut page, mut marks, mut count) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for (index, question) in request.questions.iter().enumerate() {
        let mut rows = Vec::new();
        for (point, rankings) in context.rankings(index)?.into_iter().enumerate() {
            note_gaps(&rankings, output);
            let title = request.sweep.label(&question.title, point);
            page.extend([Block::Gap, Block::Headline(clip(&title, 600))]);
            if rankings.decisions.is_empty() {
                page.push(Block::Text(NO_DECISION.into()));
            }
            let has_one_place = rankings.decisions.windows(2).all(|pair| pair[0].place == pair[1].place);
            for decision in &rankings.decisions {
                let names = with_values(&decision.names);
                let lead = [request.cells(point), vec![names.as_str().into()]].concat();
                let cells = Vec::from_iter(decision.options.iter().map(|option| cells(option, request)));
                rows.extend(cells.iter().map(|cells| [&lead[..], cells].concat()));
                page.push(Block::Gap);
                page.extend(position(decision, has_one_place).map(Block::Text));
                // The table may shorten an option, so the one taken is also given in full.
                page.extend([Block::Headline(format!("Take: {}", decision.options[0].text)), table(cells)]);
                let is_alone = request.questions.len() * request.sweep.points() == 1;
                let apart = [(!is_alone, &title), (rankings.decisions.len() > 1, &names)];
                let labels = apart.into_iter().filter(|(differs, _)| *differs);
                let lead = String::from_iter(labels.map(|(_, label)| format!("{label}: ")));
                marks.extend(decision.options.iter().filter_map(|option| mark(&lead, option)));
            }
        }
        count += rows.len() as u64;
        answers.push(request.answer(question, Vec::new(), Box::new(rows.into_iter())));
    }
    if count == 0 {
        refuse!(
            "--advise ranks the options of best(…) or worst(…), and these questions meet neither; ask about \
             a position where there is a choice, or leave it out"
        );
    }
    output.check_size(count, 100.0)?;
    page.remove(0);
    let picture = Picture { x_title: "Option".into(), y_title: "Mean".into(), plot: Plot::Bars(marks) };
    Ok(request.report(request.columns(&COLUMNS), answers, page, Some(picture)))
}

fn note_gaps(rankings: &Rankings, output: &mut Output) {
    let notes = [
        (rankings.is_cut_off && rankings.decisions.len() > 1, CUT_OFF),
        (
            rankings.lacks_a_decision,
            "a decision is left out, as the mean of one of its options is not proved.",
        ),
        (
            rankings.options().any(|option| option.is_unsure),
            "some options share a rank because they could not be told apart; they may tie.",
        ),
        (rankings.options().any(Ranked::lacks_a_figure), "a mean or loss that is not proved is left empty."),
    ];
    notes.into_iter().filter(|note| note.0).for_each(|note| output.note(note.1.into()));
}

/// The cells from `rank` on.
fn cells(option: &Ranked, request: &Request) -> Row {
    let mut cells = vec![
        option.rank.into(),
        option.text.as_str().into(),
        mean_cell(&option.means),
        option.loss.as_ref().map_or(Cell::Empty, |loss| loss.decimal.clone().into()),
    ];
    if request.numbers.exact {
        let fraction =
            option.means.first().and_then(|mean| request.numbers.fraction_cells(mean.value.clone()));
        cells.extend(fraction.unwrap_or(vec![Cell::Empty; 2]));
    }
    cells
}

/// Such as `With turn = 9:`, if there is anything to tell the decision by.
fn position(decision: &Ranking, has_one_place: bool) -> Option<String> {
    let names = with_values(&decision.names);
    match (has_one_place, names.is_empty()) {
        (true, true) => None,
        (true, false) => Some(format!("With {names}:")),
        (false, true) => Some(format!("At {}:", decision.place)),
        (false, false) => Some(format!("At {}, with {names}:", decision.place)),
    }
}

fn table(rows: Vec<Row>) -> Block {
    let (shown, has_fractions) = (COLUMNS.len() - 1, rows[0].len() >= COLUMNS.len());
    let headers = COLUMNS[1..].iter().copied().chain(has_fractions.then_some("fraction"));
    let line = move |row: Row| {
        let fraction = has_fractions.then(|| Item::fraction(&row[shown..]));
        row.into_iter().take(shown).map(Item::Cell).chain(fraction).collect()
    };
    Block::Grid(Grid {
        headers: headers.map(Into::into).collect(),
        lines: Box::new(rows.into_iter().map(line)),
    })
}

fn mark(lead: &str, option: &Ranked) -> Option<Mark> {
    let value = Precision::Digits(3).round_past_half(&option.means.first()?.value)?;
    Some(Mark { label: format!("{lead}{}", option.text), value })
}
