//! One line for each family: the floor, the bundle and the rival on a logarithmic axis.

use crate::measure::Timing;
use crate::Row;
use anyhow::Result;
use plotters::prelude::*;
use std::path::Path;

type Pick = fn(&Row) -> Option<&Timing>;

const SERIES: [(&str, RGBColor, Pick); 3] = [
    ("only reading the input", RGBColor(150, 150, 150), |row| Some(&row.floor)),
    ("our bundle", RGBColor(0, 114, 178), |row| Some(&row.bundle)),
    ("the rival", RGBColor(213, 94, 0), |row| row.rival.as_ref()),
];

pub fn draw(rows: &[Row], path: &Path) -> Result<()> {
    let times = rows.iter().flat_map(|row| SERIES.iter().filter_map(|(_, _, pick)| pick(row)));
    let (least, most) =
        times.map(Timing::milliseconds).fold((f64::MAX, 0.0), |(a, b), t| (t.min(a), t.max(b)));
    let last = rows.len() as i32 - 1;

    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, (820, 120 + 22 * rows.len() as u32))
            .into_drawing_area();
        area.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&area)
            .margin(16)
            .x_label_area_size(44)
            .y_label_area_size(190)
            .build_cartesian_2d((least / 1.3..most * 1.3).log_scale(), -1..last + 1)?;
        let label =
            |y: &i32| rows.get((last - y) as usize).map_or(String::new(), |row| row.name.clone());
        chart
            .configure_mesh()
            .y_labels(rows.len() + 2)
            .y_label_formatter(&label)
            .x_label_formatter(&|ms| format!("{ms}"))
            .x_desc("Median time of the whole process, in ms (logarithmic)")
            .label_style(("sans-serif", 16))
            .bold_line_style(BLACK.mix(0.1))
            .light_line_style(BLACK.mix(0.05))
            .draw()?;
        for (name, colour, pick) in SERIES {
            let points = rows
                .iter()
                .zip((0..=last).rev())
                .filter_map(|(row, y)| Some((pick(row)?.milliseconds(), y)));
            let dot = move |point| Circle::new(point, 5, colour.filled());
            let dots = points.map(|point| Circle::new(point, 5, colour.filled()));
            chart.draw_series(dots)?.label(name).legend(dot);
        }
        let mut legend = chart.configure_series_labels();
        legend.position(SeriesLabelPosition::LowerRight).label_font(("sans-serif", 16));
        legend.background_style(WHITE).draw()?;
    }
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder)?;
    }
    Ok(std::fs::write(path, svg)?)
}
