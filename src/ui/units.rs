//! Quantities in three or four figures, with units that suit their size.

const METRES_TO_A_KILOMETRE: f64 = 1e3;

pub(super) fn distance(metres: f64) -> String {
    scaled(metres, "")
}

pub(super) fn speed(metres_a_second: f64) -> String {
    scaled(metres_a_second, "/s")
}

fn scaled(metres: f64, per: &str) -> String {
    let kilometres = metres / METRES_TO_A_KILOMETRE;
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
    }
}
