//! The report's figures: the map with its districts, and their deviations.

mod outlines;
mod raster;

use std::collections::HashSet;

use super::instance::Layout;
use super::{Instance, NOWHERE, Plan, PlanMeasures, counted};
use crate::task::Figure;
use crate::task::figure::colour;

/// With more districts than this, a bar stands for several.
const MOST_BARS: usize = 150;

/// Gives the path of each of so many districts, and the marks that go over them.
type Paint<'a> = &'a dyn Fn(&[u32], usize) -> (Vec<String>, String);

/// A way to draw a map's plans.
struct Canvas<'a> {
    size: [f64; 2],
    paint: Paint<'a>,
    /// Attributes of the group that holds the districts.
    look: &'static str,
    /// What the caption adds.
    note: String,
    /// The unit of each cell, in rows of this width. Cells may touch where their units do not.
    cells: (usize, &'a [u32]),
}

impl Instance {
    /// Pictures of an answer that can be read: its map, the old plan's, and its deviations.
    pub fn figures(&self, answer: &[u8]) -> Vec<Figure> {
        let Ok(plan) = self.read_plan(answer) else { return Vec::new() };
        let mut figures = match &self.layout {
            Layout::Grid { width, cells } => {
                self.raster_maps(&plan, raster::sample(*width, cells), "")
            }
            Layout::Points(points) => {
                let note = " Shapes are guessed from the units' centres.";
                self.raster_maps(&plan, raster::spread(self, points), note)
            }
            Layout::Shapes(layout) => {
                let painter = outlines::Painter::new(self, layout);
                let regions = self.layers.first().map(|_| " White lines part the regions.");
                let links = (!self.links.is_empty()).then_some(" Dashed lines are links.");
                self.maps(
                    &plan,
                    &Canvas {
                        size: painter.size,
                        paint: &|districts, count| painter.paint(districts, count),
                        look: r#"class="shapes""#,
                        note: regions.into_iter().chain(links).collect(),
                        cells: (1, &[NOWHERE]),
                    },
                )
            }
            Layout::Unknown => Vec::new(),
        };
        figures.push(deviations(&plan, &self.measure(&plan)));
        figures
    }

    fn raster_maps(
        &self,
        plan: &Plan,
        (width, cells): (usize, Vec<u32>),
        note: &str,
    ) -> Vec<Figure> {
        self.maps(
            plan,
            &Canvas {
                size: [width as f64, (cells.len() / width) as f64],
                paint: &|districts, count| {
                    (raster::paths(width, &of_cells(&cells, districts), count), String::new())
                },
                look: r#"shape-rendering="crispEdges""#,
                note: note.into(),
                cells: (width, &cells),
            },
        )
    }

    /// The plan's map, and the old plan's. A label has one colour in both.
    fn maps(&self, plan: &Plan, canvas: &Canvas) -> Vec<Figure> {
        let mut labels = if self.old.is_some() { self.labels.clone() } else { Vec::new() };
        let mut places = self.places(&plan.labels);
        for (place, label) in places.iter_mut().zip(&plan.labels) {
            if *place == NOWHERE || self.old.is_none() {
                *place = labels.len() as u32;
                labels.push(label.clone());
            }
        }
        let new = Vec::from_iter(plan.districts.iter().map(|&district| places[district as usize]));
        let plans = Vec::from_iter([&new].into_iter().chain(&self.old));
        let (width, cells) = canvas.cells;
        let cells = Vec::from_iter(plans.iter().map(|districts| of_cells(cells, districts)));
        let in_picture = cells.iter().flat_map(|cells| raster::touching(width, cells));
        let colours = colours(
            labels.len(),
            plans.iter().flat_map(|own| touching(self, own)).chain(in_picture),
        );
        let ideal = self.graph.population.iter().sum::<u64>() as f64 / self.graph.districts as f64;
        let captions = [
            format!(
                "{}; hover for a population.{}",
                counted(plan.labels.len(), "district"),
                canvas.note
            ),
            "The old plan, with today's populations.".into(),
        ];
        let figure = |(districts, caption): (&Vec<u32>, String)| {
            let mut people = vec![0; labels.len()];
            for (&district, more) in districts.iter().zip(&self.graph.population) {
                people.get_mut(district as usize).into_iter().for_each(|people| *people += more);
            }
            let (paths, over) = (canvas.paint)(districts, labels.len());
            let drawn = paths.iter().enumerate().filter(|(_, path)| !path.is_empty());
            let areas = String::from_iter(drawn.map(|(at, path)| {
                let (fill, title) = (colour(colours[at]), title(&labels[at], people[at], ideal));
                format!("<path class=\"area\" fill=\"{fill}\" d=\"{path}\">{title}</path>")
            }));
            Figure::new(caption, canvas.size, &format!("<g {}>{areas}</g>{over}", canvas.look))
        };
        plans.into_iter().zip(captions).map(figure).collect()
    }
}

/// The district of each cell.
fn of_cells(cells: &[u32], districts: &[u32]) -> Vec<u32> {
    cells.iter().map(|&unit| districts.get(unit as usize).copied().unwrap_or(NOWHERE)).collect()
}

/// The districts at the ends of each edge.
fn touching(instance: &Instance, districts: &[u32]) -> impl Iterator<Item = (u32, u32)> {
    districts.iter().enumerate().flat_map(move |(unit, &own)| {
        instance.graph.neighbours(unit).iter().map(move |&next| (own, districts[next as usize]))
    })
}

/// A colour for each of `count` districts. Those that touch get different ones.
fn colours(count: usize, touching: impl Iterator<Item = (u32, u32)>) -> Vec<usize> {
    let mut earlier = vec![Vec::new(); count];
    for (a, b) in touching.filter(|&(a, b)| a != b && a.max(b) != NOWHERE) {
        earlier[a.max(b) as usize].push(a.min(b) as usize);
    }
    let mut colours: Vec<usize> = Vec::new();
    for (district, rivals) in earlier.iter().enumerate() {
        let taken: HashSet<_> = rivals.iter().map(|&rival| colours[rival]).collect();
        let mut choices = (0..8).map(|turn| (district + turn) % 8).chain(8..);
        colours.push(choices.find(|choice| !taken.contains(choice)).unwrap_or(0));
    }
    colours
}

fn title(label: &str, people: u64, ideal: f64) -> String {
    let label = html_escape::encode_text(label);
    format!("<title>district {label}: {people} ({:+.1})</title>", people as f64 - ideal)
}

fn deviations(plan: &Plan, measures: &PlanMeasures) -> Figure {
    let (ideal, count) = (measures.ideal, plan.labels.len());
    let mut order = Vec::from_iter(0..count);
    order.sort_by_key(|&district| measures.districts[district].population);
    let off = |district: usize| measures.districts[district].population as f64 - ideal;
    let (least, most) = (off(order[0]), off(order[count - 1]));
    let y = |deviation: f64| 92. - 80. * deviation / most.max(-least).max(1.);
    let bars = count.min(MOST_BARS);
    let pitch = 258. / bars as f64;
    let mut marks = String::from_iter((0..bars).map(|bar| {
        let district = order[bar * (count - 1) / (bars - 1).max(1)];
        let (x, end, width) = (72. + pitch * bar as f64, y(off(district)), pitch * 0.85);
        let (top, height) = (end.min(y(0.)), (end - y(0.)).abs().max(1.));
        format!(
            "<rect class=\"bar\" x=\"{x:.2}\" y=\"{top:.1}\" width=\"{width:.2}\" \
             height=\"{height:.1}\">{}</rect>",
            title(&plan.labels[district], measures.districts[district].population, ideal)
        )
    }));
    for deviation in
        [least, 0., most].into_iter().filter(|&d| d == 0. || (y(d) - y(0.)).abs() > 11.)
    {
        let y = y(deviation);
        marks += &format!(
            "<text x=\"68\" y=\"{y:.1}\" dy=\"4\" text-anchor=\"end\">{deviation:+.1}</text>"
        );
    }
    let some = if bars < count { format!(" {bars} of them are shown.") } else { String::new() };
    let caption =
        format!("Deviations from the ideal of {ideal:.1}, smallest district first.{some}");
    Figure::new(caption, [340., 184.], &marks)
}
