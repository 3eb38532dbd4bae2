//! One data set, written in many ways, gives the clean result or a refusal that names an option. Never another result.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{labels, parse};
use crate::{Error, Frame, Purpose, ReadOptions, Result};

const ROUNDS: u64 = 600;
const POINTS: usize = 12;

/// The choices of one writer.
struct Writer {
    random: ChaCha8Rng,
    /// The points, in the order of the rows.
    order: Vec<usize>,
    /// Each point's name, if the rows have names.
    names: Option<Vec<String>>,
}

impl Writer {
    fn new(seed: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let schemes: [fn(usize) -> String; 5] = [
            |i| format!("p{i}"),
            |i| i.to_string(),
            |i| (1001 + 7 * i).to_string(),
            |i| format!("{}tag {i}", ["", "#", "%"][i % 3]),
            |i| format!("Smith, J{i}"),
        ];
        let names = schemes.get(random.random_range(0..7)).map(|scheme| (0..POINTS).map(scheme).collect());
        let mut writer = Self { random, order: Vec::new(), names };
        writer.order = writer.permutation(true);
        writer
    }

    fn permutation(&mut self, may_shuffle: bool) -> Vec<usize> {
        let mut order: Vec<usize> = (0..POINTS).collect();
        if may_shuffle && self.random.random() {
            order.shuffle(&mut self.random);
        }
        order
    }

    /// `rows` hold the numbers of the points in `self.order`, below the `headings` if there are any.
    fn table(&mut self, mut headings: Option<Vec<String>>, mut rows: Vec<Vec<f64>>) -> String {
        let has_totals = self.random.random_ratio(1, 4);
        if has_totals {
            rows.push((0..rows[0].len()).map(|j| rows.iter().map(|row| row[j]).sum()).collect());
        }
        let mut cells: Vec<Vec<String>> = rows.iter().map(|row| row.iter().map(f64::to_string).collect()).collect();
        if let Some(names) = &self.names {
            let row_names = self.order.iter().map(|&i| names[i].as_str()).chain(["Total"]);
            cells.iter_mut().zip(row_names).for_each(|(row, name)| row.insert(0, name.to_owned()));
            let corner = *["", "id", "sample_id", "who"].choose(&mut self.random).unwrap();
            headings.iter_mut().for_each(|headings| headings.insert(0, corner.to_owned()));
        }
        self.text(headings.into_iter().chain(cells).collect())
    }

    fn text(&mut self, rows: Vec<Vec<String>>) -> String {
        let separator = *[",", ";", "\t", "|", " "].choose(&mut self.random).unwrap();
        let ending = *["\n", "\r\n"].choose(&mut self.random).unwrap();
        let quoted = |cell: &String| {
            let needs_quotes = cell.contains(separator) || cell.is_empty() && separator == " ";
            if needs_quotes { format!("\"{cell}\"") } else { cell.clone() }
        };
        rows.iter().map(|row| row.iter().map(quoted).collect::<Vec<_>>().join(separator) + ending).collect()
    }
}

/// Sixteenths add up exactly, and the odd ones are never whole.
fn value(i: usize, j: usize) -> f64 {
    ((i * 37 + j * 11 + i * j * 5) % 53 * 2 + 1) as f64 / 16.0
}

fn class(i: usize) -> usize {
    i % 3
}

/// Whether the table was read. A refusal must name the option that settles it.
fn was_read(outcome: Result<Frame<'static>>, text: &str, check: impl FnOnce(Frame<'static>)) -> bool {
    match outcome {
        Ok(frame) => {
            check(frame);
            true
        }
        Err(error) => {
            assert!(matches!(&error, Error::Input(cause) if cause.contains(" --")), "{error}\n{text}");
            false
        }
    }
}

fn assert_both_outcomes_occur(round: impl Fn(u64) -> bool) {
    let read = (0..ROUNDS).filter(|&seed| round(seed)).count() as u64;
    assert!(ROUNDS / 3 < read && read < ROUNDS, "{read} of {ROUNDS} were read");
}

#[test]
fn a_matrix() {
    assert_both_outcomes_occur(|seed| {
        let mut writer = Writer::new(seed);
        let rows = writer.order.clone();
        let has_header = writer.random.random_ratio(3, 4);
        let is_named_twice = has_header && writer.names.is_some();
        let columns = if is_named_twice { writer.permutation(true) } else { rows.clone() };
        let heading =
            |(at, &j): (usize, &usize)| writer.names.as_ref().map_or(at.to_string(), |names| names[j].clone());
        let headings = has_header.then(|| columns.iter().enumerate().map(heading).collect());
        let text =
            writer.table(headings, rows.iter().map(|&i| columns.iter().map(|&j| value(i, j)).collect()).collect());

        let outcome = parse(&text, Purpose::Matrix, ReadOptions::default()).map(|read| read.0);
        let clean: Vec<f64> = rows.iter().flat_map(|&i| rows.iter().map(move |&j| value(i, j))).collect();
        was_read(outcome, &text, |frame| assert_eq!(frame.values.into_dense(), clean, "{text}"))
    });
}

#[test]
fn points_and_their_labels() {
    assert_both_outcomes_occur(|seed| {
        let mut writer = Writer::new(seed);
        let order = writer.order.clone();
        let width = writer.random.random_range(2..5);
        let mut rows: Vec<Vec<f64>> = order.iter().map(|&i| (0..width).map(|j| value(i, j)).collect()).collect();
        let clean = rows.concat();
        let schemes: [fn(usize) -> String; 3] =
            [|j| format!("x{j}"), |j| j.to_string(), |j| (410 + 10 * j).to_string()];
        let scheme = schemes.get(writer.random.random_range(0..4));
        let mut headings: Option<Vec<String>> = scheme.map(|scheme| (0..width).map(scheme).collect());
        if writer.random.random_ratio(1, 4) {
            let at = writer.random.random_range(0..=width);
            rows.iter_mut().zip(&order).for_each(|(row, &i)| row.insert(at, class(i) as f64));
            let heading = *["label", "kind"].choose(&mut writer.random).unwrap();
            headings.iter_mut().for_each(|headings| headings.insert(at, heading.to_owned()));
        }
        let text = writer.table(headings, rows);

        let label_rows = match writer.names.clone().filter(|_| writer.random.random()) {
            Some(names) => {
                writer.permutation(true).iter().map(|&i| vec![names[i].clone(), class(i).to_string()]).collect()
            }
            None => order.iter().map(|&i| vec![class(i).to_string()]).collect::<Vec<_>>(),
        };
        let header = ["id", "label"][2 - label_rows[0].len()..].iter().map(|&heading| heading.to_owned()).collect();
        let header = Some(header).filter(|_| writer.random.random());
        let label_text = writer.text(header.into_iter().chain(label_rows).collect());

        let outcome = parse(&text, Purpose::Points, ReadOptions::default()).map(|read| read.0);
        was_read(outcome, &text, |frame| {
            assert_eq!(frame.values.into_dense(), clean, "{text}");
            let truth: Vec<String> = order.iter().map(|&i| class(i).to_string()).collect();
            assert_eq!(labels(&label_text, POINTS, frame.row_names.as_deref()), Ok(truth), "{text}\n{label_text}");
        })
    });
}
