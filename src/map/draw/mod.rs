//! Numbered maps of plans, for the report and for handing over.

mod colours;
mod insets;
mod label;
mod lines;
mod panel;
mod raster;
mod sheet;
mod view;

use colours::Colour;
use insets::Small;
use label::Label;
pub(crate) use panel::Panel;
pub(crate) use sheet::{Frame, Sheet};
use view::{Bounds, View};

use super::instance::Layout;
use super::outline::{Mesh, Plane, Polygon, Ring};
use super::shapes::{Point, bounds};
use super::{Instance, NOWHERE, Plan, Regions};
use crate::os::threads;

/// The pixels around the whole map.
const MARGIN: f64 = 8.;

/// A map of no more units, and no regions, shows the units' borders.
const FEW_UNITS: usize = 300;

/// What all pictures of one map share.
pub(crate) struct Atlas<'a> {
    map: &'a Instance,
    mesh: Mesh<'a>,
    /// Its unit is a km if the map has shapes.
    plane: Plane,
    /// The outlines of each layer's regions, and what the key calls them.
    regions: Vec<(String, Vec<Ring>)>,
}

/// A plan on the plane.
#[derive(Clone)]
pub(crate) struct Drawing<'a> {
    atlas: &'a Atlas<'a>,
    /// Each unit's district.
    districts: &'a [u32],
    areas: Vec<Area>,
    /// The units in no district.
    unassigned: Vec<Ring>,
    shaded: Vec<Ring>,
    links: Vec<Vec<Point>>,
}

/// A district on the plane.
#[derive(Clone)]
struct Area {
    rings: Vec<Ring>,
    bounds: Bounds,
    colour: Colour,
    label: Label,
    /// What a pointer on it shows.
    title: String,
}

impl<'a> Atlas<'a> {
    /// None if nothing is known of where the units are.
    pub fn of(map: &'a Instance) -> Option<Self> {
        let of_cells = |(width, cells): (usize, Vec<u32>)| Mesh::of_cells(width, &cells);
        let mesh = match &map.layout {
            Layout::Grid { width, cells } => of_cells(raster::sample(*width, cells)),
            Layout::Points(points) => of_cells(raster::spread(map, points)),
            Layout::Shapes(layout) => Mesh::of_shapes(layout),
            Layout::Unknown => return None,
        };
        let shapes = map.layout.shapes().map(|layout| &layout.shapes);
        let plane = shapes.map_or(Plane::Projected(1.), |shapes| {
            let some = shapes.points().iter().step_by(shapes.points().len().div_ceil(10_000));
            Plane::around(&shapes.crs, some)
        });
        let mut atlas = Self { map, mesh, plane, regions: Vec::new() };
        let layers = map.layers.iter().take(panel::REGION_LINES.len());
        let outlined = |layer: &Regions| {
            (format!("by {}", layer.layer), atlas.outlines(&layer.of, layer.names.len()))
        };
        let (mut regions, units) = (Vec::from_iter(layers.map(outlined)), map.graph.units());
        if regions.is_empty() && shapes.is_some() && units <= FEW_UNITS {
            let each_alone = Vec::from_iter(0..units as u32);
            regions.push(("of the units".into(), atlas.outlines(&each_alone, units)));
        }
        atlas.regions = regions;
        Some(atlas)
    }

    /// Each of a plan's districts as valid polygons, in the map's own coordinates.
    pub fn dissolve(&self, plan: &Plan) -> Vec<Vec<Polygon>> {
        self.mesh.polygons(&plan.districts, plan.labels.len())
    }

    /// Draws a plan that is `dissolved`, with a title for each district. Its colours are those of
    /// the matching districts of the drawing that it should look `like`, as far as can be.
    pub fn draw(
        &'a self,
        plan: &'a Plan,
        dissolved: &[Vec<Polygon>],
        titles: Vec<String>,
        like: Option<&Drawing>,
    ) -> Drawing<'a> {
        let districts = &plan.districts[..];
        let each = dissolved.iter().zip(self.colours(plan, like));
        let each = each.zip(label::texts(&plan.labels)).zip(titles);
        let areas = threads::map(each.collect(), |(((polygons, colour), text), title)| {
            let rings = Vec::from_iter(polygons.iter().flatten().map(|ring| self.plane.ring(ring)));
            let (bounds, label) = (bounds(rings.iter().flatten()), Label::new(text, &rings));
            Area { rings, bounds, colour, label, title }
        });
        let unassigned = self.outline(|unit| districts[unit] == NOWHERE);
        Drawing {
            atlas: self,
            districts,
            areas,
            unassigned,
            shaded: Vec::new(),
            links: self.links(districts),
        }
    }

    /// Each link that holds a district together, from the middle of one unit to that of the other.
    fn links(&self, districts: &[u32]) -> Vec<Vec<Point>> {
        let Some(shapes) = self.map.layout.shapes().map(|own| &own.shapes) else {
            return Vec::new();
        };
        let middle = |unit: u32| {
            let ring = shapes.rings(unit as usize).iter().max_by_key(|ring| ring.points.len())?;
            Some(view::middle(bounds(self.plane.ring(&shapes.points()[ring.points.clone()]))))
        };
        let links = self.map.links.iter().copied().chain(self.map.own_island_links(districts));
        let within = links.filter(|&(a, b)| districts[a as usize] == districts[b as usize]);
        within.filter_map(|(a, b)| Some(vec![middle(a)?, middle(b)?])).collect()
    }

    fn colours(&self, plan: &Plan, like: Option<&Drawing>) -> Vec<Colour> {
        let mut wanted = vec![None; plan.labels.len()];
        if let Some(like) = like {
            let partners = self.map.matching(&plan.districts, like.districts).partners;
            for (wish, partner) in wanted.iter_mut().zip(partners) {
                *wish = like.areas.get(partner as usize).map(|area| area.colour);
            }
        }
        let graph = &self.map.graph;
        let borders = (0..graph.units())
            .flat_map(|unit| graph.neighbours(unit).iter().map(move |&next| [unit as u32, next]));
        let district = |unit: u32| plan.districts.get(unit as usize).copied().unwrap_or(NOWHERE);
        colours::choose(&wanted, borders.chain(self.mesh.touching()).map(|pair| pair.map(district)))
    }

    /// The rings of all of `count` groups of units, on the plane.
    fn outlines(&self, groups: &[u32], count: usize) -> Vec<Ring> {
        self.mesh.rings(groups, count).iter().flatten().map(|ring| self.plane.ring(ring)).collect()
    }

    /// The rings around the units that are `chosen`.
    fn outline(&self, chosen: impl Fn(usize) -> bool) -> Vec<Ring> {
        let units = 0..self.map.graph.units();
        let groups = Vec::from_iter(units.map(|unit| if chosen(unit) { 0 } else { NOWHERE }));
        if groups.contains(&0) { self.outlines(&groups, 1) } else { Vec::new() }
    }
}

impl Drawing<'_> {
    /// The same, but darker where the `old` plan differs once the districts are matched.
    pub fn with_changes_from(&self, old: &Drawing) -> Self {
        let partners = self.atlas.map.matching(self.districts, old.districts).partners;
        let partner = |unit: usize| partners.get(self.districts[unit] as usize).copied();
        let shaded = self.atlas.outline(|unit| partner(unit) != Some(old.districts[unit]));
        Self { shaded, ..self.clone() }
    }

    /// The whole map, and the insets that its numbers need.
    pub fn sheet(&self, Frame { size, inset_size, most_insets }: Frame) -> Sheet {
        let all = self.areas.iter().flat_map(|area| &area.rings).chain(&self.unassigned);
        let all = Some(bounds(all.flatten())).filter(|[least, most]| least <= most);
        let all = all.unwrap_or([[0.; 2], [1.; 2]]);
        let whole = View::around(all, size, MARGIN).trimmed(all, MARGIN);
        let small =
            self.areas.iter().filter_map(|area| Small::of(area.label.spot?, area.bounds, &whole));
        let insets = insets::choose(small.collect(), &whole, inset_size, most_insets);
        let insets = Vec::from_iter(('A'..='Z').zip(insets));
        // An inset is framed in the closest other one that holds all of it, or else in the whole.
        let host = |inset: &View| {
            let hosts = insets.iter().filter(|(_, other)| {
                other.zoom < inset.zoom && view::contains(other.bounds(), inset.bounds())
            });
            hosts.max_by(|a, b| a.1.zoom.total_cmp(&b.1.zoom)).map(|&(letter, _)| letter)
        };
        let lettered = insets.iter().map(|&(letter, view)| (Some(letter), view));
        let views = Vec::from_iter([(None, whole)].into_iter().chain(lettered));
        let panels = threads::map(views, |(letter, view)| {
            let framed = insets.iter().filter(|(_, inset)| host(inset) == letter);
            self.panel(&view, letter, &Vec::from_iter(framed.copied()))
        });
        Sheet { key: self.key(&panels), panels }
    }

    /// Sentences that say what the marks mean.
    fn key(&self, panels: &[Panel]) -> Vec<String> {
        let (map, mut key) = (self.atlas.map, Vec::new());
        if matches!(map.layout, Layout::Points(_)) {
            key.push("Shapes are guessed from the units' centres.".into());
        }
        let layers = self.atlas.regions.iter().zip(panel::REGION_LINES);
        key.extend(
            layers.map(|((which, _), (colour, _))| {
                format!("{colour} lines are the borders {which}.")
            }),
        );
        if !self.links.is_empty() {
            key.push("Dashed lines join units that count as neighbours, such as islands.".into());
        }
        if !self.unassigned.is_empty() {
            key.push("Dark grey land is in no district.".into());
        }
        if panels.len() > 1 {
            key.push("A frame with a letter is shown larger in the inset of that letter.".into());
        }
        let mut is_numbered = vec![false; self.areas.len()];
        panels.iter().flat_map(|panel| &panel.numbered).for_each(|&at| is_numbered[at] = true);
        if let count @ 1.. = is_numbered.iter().filter(|is| !**is).count() {
            key.push(format!("There is no room to number {count} of the districts."));
        }
        key
    }
}

/// A user's text as the text of an element. XML has no way to write most control characters.
pub(crate) fn escape(text: &str) -> String {
    let is_illegal = |c: char| c.is_control() && c != '\n' || matches!(c, '\u{fffe}' | '\u{ffff}');
    html_escape::encode_double_quoted_attribute(text).replace(is_illegal, "\u{fffd}")
}
