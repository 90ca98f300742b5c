//! Counts for people to read.

fn scaled(count: u128, base: f64, units: &[&str]) -> String {
    let power = (1..units.len()).take_while(|&power| count as f64 >= base.powi(power as i32)).count();
    match power {
        0 => format!("{count}{}", units[0]),
        _ => format!("{:.2}{}", count as f64 / base.powi(power as i32), units[power]),
    }
}

pub fn bytes(count: u128) -> String {
    scaled(count, 1024.0, &[" B", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB"])
}

pub fn flops(count: u128) -> String {
    scaled(count, 1000.0, &["", " k", " M", " G", " T", " P", " E"])
}
