//! GeoJSON: a collection of features, each a unit.

use super::ShapeFile;
use crate::Fault;
use crate::map::json::{self, Document, Source};
use crate::map::shapes::StatedCrs;
use crate::map::shapes::features::Feature;

pub(super) fn read<'a>(source: Source<'a>, collection: Document<'a>) -> Result<ShapeFile, Fault> {
    /// Features that are parsed at once; parsed, they take more room than they do in the end.
    const AT_ONCE: usize = 1 << 15;
    let mut file = ShapeFile::default();
    let features = collection.features.unwrap_or_default();
    let has_areas = Feature::any_is_area(source, &features);
    for features in features.chunks(AT_ONCE) {
        let parsed = json::each(features, |_, whole, parsed| {
            let feature = Feature::read(source, whole)?;
            if !(has_areas && feature.is_point_or_line()) {
                parsed.push((whole, feature.properties(), feature.polygons(source)?));
            }
            Ok(())
        })?;
        file.passed_over += features.len() - parsed.len();
        for (whole, properties, polygons) in parsed {
            let number = file.shapes.units() + 1;
            file.attributes.push_object(&properties);
            file.shapes
                .push(polygons)
                .map_err(|why| source.fault(whole, format!("unit {number}: {why}")))?;
        }
    }
    let crs = collection.crs.map(|crs| source.parse(crs, "a coordinate system")).transpose()?;
    file.crs = StatedCrs::in_geojson(&crs.unwrap_or_default());
    Ok(file)
}
