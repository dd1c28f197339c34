// A loop that only needs wider vectors.
const STEP: u32 = 2;

fn largest_product(values: &[u32], factor: u32) -> u32 {
    values.iter().fold(0, |most, value| most.max(value.wrapping_mul(factor)))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let input = std::io::read_to_string(std::io::stdin())?;
    let numbers = input.split_whitespace().map(str::parse).collect::<Result<Vec<u32>, _>>()?;
    let values: Vec<_> = (0..numbers[0]).map(|index| index.wrapping_mul(2654435761)).collect();
    let mut total = 0u32;
    for round in 0..numbers[1] {
        total = total.wrapping_add(largest_product(&values, STEP * round + 1));
    }
    println!("{total}");
    Ok(())
}
