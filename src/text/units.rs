//! Quantities in three or four figures, with units that suit their size.

const METRES_PER_KILOMETRE: f64 = 1e3;

pub(crate) fn distance(metres: f64) -> String {
    scaled(metres, "")
}

/// The number of whole kilometres in two significant figures, which changes seldom enough for a list.
pub(crate) fn rough_kilometres(metres: f64) -> String {
    let kilometres = metres / METRES_PER_KILOMETRE;
    let step = 10_f64.powf((kilometres.log10().floor() - 1.0).max(0.0));
    format!("{:.0}", (kilometres / step).round() * step)
}

pub(crate) fn speed(metres_per_second: f64) -> String {
    scaled(metres_per_second, "/s")
}

pub(crate) fn duration(seconds: f64) -> String {
    let seconds = seconds.round() as u64;
    match seconds / 60 {
        0 => format!("{seconds} s"),
        minutes @ ..60 => format!("{minutes}m {:02}s", seconds % 60),
        minutes @ ..6000 => format!("{}h {:02}m", minutes / 60, minutes % 60),
        minutes => format!("{} days", minutes / (24 * 60)),
    }
}

/// Shows an acceleration, given in m/s², in Earth gravities.
pub(crate) fn gravity(acceleration: f64) -> String {
    const EARTH: f64 = 9.81;
    format!("{:.2} g", acceleration / EARTH)
}

pub(crate) fn percent(share: f64) -> String {
    format!("{:.0}%", share * 100.0)
}

fn scaled(metres: f64, per: &str) -> String {
    let kilometres = metres / METRES_PER_KILOMETRE;
    match metres.abs() {
        ..0.5 => format!("0 m{per}"),
        ..999.5 => format!("{metres:.0} m{per}"),
        ..9995.0 => format!("{kilometres:.2} km{per}"),
        ..99_950.0 => format!("{kilometres:.1} km{per}"),
        _ => format!("{kilometres:.0} km{per}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_round_into_the_right_unit() {
        let cases = [
            (-0.2, "0 m"),
            (-12.6, "-13 m"),
            (999.6, "1.00 km"),
            (9996.0, "10.0 km"),
            (5e7, "50000 km"),
        ];
        for (metres, text) in cases {
            assert_eq!(distance(metres), text);
        }
        assert_eq!(
            [-1.0, 59.6, 3599.0, 3660.0, 4e5].map(duration),
            ["0 s", "1m 00s", "59m 59s", "1h 01m", "4 days"]
        );
    }
}
