//! `perimeter`

use super::Graded;
use super::measure::{Measure, Source, Spelling};
use super::scale::Scale;
use crate::Fault;
use crate::search::Goal;
use crate::search::Value;
use crate::tasks::districts::request::Material;
use crate::tasks::districts::solve::terms::{self, Term};

pub const SPELLING: Spelling =
    Spelling { name: "perimeter", argument: None, goal: Goal::Min, nouns: None, read };

fn read(source: &Source, _: Option<&str>) -> Result<Box<dyn Measure>, Fault> {
    let lack =
        || Fault::new("perimeter needs shapes, or `shared_perim` on every edge of the graph");
    let total = source.map.lengths.as_ref().ok_or_else(lack)?.iter().sum();
    Ok(Box::new(Perimeter(Scale::new(total, 15., 12.))))
}

struct Perimeter(Scale);

impl Measure for Perimeter {
    fn count(&self, &Graded { map, plan, .. }: &Graded) -> i64 {
        let (graph, lengths) = (&map.graph, map.lengths.as_deref().unwrap_or_default());
        let cut = |unit: usize| {
            let borders = graph.neighbours(unit).iter().zip(&lengths[graph.slots(unit)]);
            borders.filter(move |&(&next, _)| {
                unit < next as usize && plan.districts[unit] != plan.districts[next as usize]
            })
        };
        (0..graph.units()).flat_map(cut).map(|(_, &length)| self.0.steps(length)).sum()
    }

    fn term(&self, material: &mut Material) -> Box<dyn Term> {
        let lengths = material.lengths().map(|length| self.0.steps(length)).collect();
        let column = material.columns.add_borders(lengths, material.map.graph.units());
        Box::new(terms::borders::Cut::Length(column))
    }

    fn step(&self, _: usize) -> Value {
        self.0.step()
    }

    fn format(&self, value: &Value) -> String {
        if value.to_f64() >= 1. { format!("{:.3}", value.to_f64()) } else { value.to_string() }
    }
}
