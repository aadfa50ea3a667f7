//! A rival for `highjump`: parses the numbers as most solutions do, and solves nothing.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let text = std::io::read_to_string(std::io::stdin())?;
    let words = text.split_ascii_whitespace();
    let numbers: Vec<u32> = words.map(str::parse).collect::<Result<_, _>>()?;
    std::hint::black_box(numbers);
    Ok(())
}
