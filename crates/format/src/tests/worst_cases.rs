//! Generators make large and varied inputs, however the format ties its values together.

use super::{Format, Rng, Values, assert_valid};
use std::collections::HashSet;

fn each_input(written: &str) -> (Format, Vec<Values>) {
    let format = Format::parse(written).unwrap_or_else(|mistake| panic!("{mistake} in\n{written}"));
    let inputs = format.generators().iter().map(|recipe| {
        let made = format.generate(&recipe.name, None, &mut Rng::new(1));
        made.unwrap_or_else(|error| panic!("{error:#} of\n{written}"))
    });
    let inputs = inputs.collect();
    (format, inputs)
}

fn column<'a>(format: &Format, input: &'a Values, name: &str) -> &'a [i64] {
    let id = format.layout.fields.iter().position(|field| field.name == name).unwrap();
    &input.columns[id].values
}

#[test]
fn some_generator_reaches_each_length_and_each_product_of_two() {
    type Work = fn(i64, i64, i64) -> i64;
    let window = "a: 1..400, b: 1..a, c: 1..1\nx[a-b+1]: 1..9";
    let two = "a: 1..1000, b: 1..1000 where a + b <= 1000, c: 1..1";
    let three = "a: 1..900, b: 1..900, c: 1..900 where a + b + c <= 900\nx[a]: 1..9\ny[b]: 1..9\nz[c]: 1..9";
    let uneven = "a: 1..1000, b: 1..300 where a + b <= 1000, c: 0..a-1\nx[a]: 1..9\ny[b]: 1..9";
    let in_cases = "t: 1..9\nrepeat t, sum a <= 400:\n  a: 1..400, b: 1..a, c: 1..1\n  x[a-b+1]: 1..9";
    let goals: [(&str, Work, i64); 10] = [
        (window, |a, b, _| a - b + 1, 400),
        (window, |a, b, _| (a - b + 1) * b, 200 * 201),
        (in_cases, |a, b, _| (a - b + 1) * b, 200 * 201),
        (two, |a, b, _| a * b, 500 * 500),
        (two, |_, b, _| b, 999),
        (three, |_, _, c| c, 898),
        (three, |a, _, c| a * c, 449 * 450),
        (three, |_, b, c| b * c, 449 * 450),
        (uneven, |a, b, _| a * b, 700 * 300),
        (uneven, |_, b, c| b * c, 699 * 300),
    ];
    for (written, work, most) in goals {
        let (format, inputs) = each_input(written);
        let work_on = |input| {
            let [a, b, c] = ["a", "b", "c"].map(|name| column(&format, input, name)[0]);
            work(a, b, c)
        };
        let reached = inputs.iter().map(work_on).max().unwrap();
        assert!(100 * reached >= 98 * most, "{reached} of {most} in\n{written}");
    }
}

/// Each has the most that `n` can be, and a least number of different steps between neighbours in a random `b`.
const TIED: &[(&str, i64, usize)] = &[
    ("b[n]: 1..10^9 where b > b[index-1]", 300, 250),
    ("b[n]: 1..10^9 where b >= b[index+1]", 300, 250),
    ("b[n]: 1..10^9 where b > b[index-2]", 300, 250),
    ("b[n]: 1..100 where b < b[index-1]", 100, 1),
    ("b[n]: 1..10^9 where b >= 2 * b[index-1]", 30, 20),
    ("b[n]: 1..10^9 where b >= b[index-1] + b[index-2]", 44, 20),
    ("b[n]: 1..10^9 where b >= b[index/2]", 300, 200),
    ("b[n]: 1..10^9 sorted where b - b[index-1] >= 10^6", 300, 100),
    ("b[n]: 1..10^9 where abs(b - b[index-1]) <= 10", 300, 21),
    ("b[n]: 1..10^9 where abs(b - b[index-1]) >= 10^8", 300, 250),
    ("b[n]: 1..10^9 where b[index-1] < b <= b[index-1] + 50", 300, 45),
    ("b[n]: 1..10^9 where b == b[n+1-index]", 300, 250),
    ("b[n]: 1..10^9 where b > b[index-1] and sum(b) <= 5050", 100, 1),
    ("b[n]: 1..10^9 where max(b) <= 1000", 300, 200),
    ("a[n]: 1..100\nb[n]: 1..100 where b > a[index]", 300, 50),
    ("a[n]: 1..100\nb[n]: a[index]+1..100", 300, 50),
    ("a[n]: 1..10^9\nb[n]: 1..10^9 where a[index] + b <= 10^5", 300, 250),
    ("a[n]: 1..10^9\nb[n]: 1..10^9 where a[index] * b <= 10^9 and a[index] <= 1000", 300, 250),
    ("a[n]: 1..10^9\nb[n]: 1..10^9 where a[index] < b < a[index+1]", 300, 250),
    ("a[n]: 1..99\nc[n]: 1..99 where c > a[index]\nb[n]: 1..99 where b > c[index]", 300, 30),
    ("a[n]: 1..1000\nrepeat n:\n  b: 1..10^9 where b < a[index]", 300, 200),
];

#[test]
fn conditions_between_elements_leave_every_generator_its_full_size() {
    for &(rest, most, least_steps) in TIED {
        let (format, inputs) = each_input(&format!("n: 1..300\n{rest}"));
        for (input, recipe) in inputs.iter().zip(format.generators()) {
            assert_valid(&format, input);
            assert_eq!(column(&format, input, "n"), [most], "{} of {rest}", recipe.name);
        }
        let random = column(&format, &inputs[0], "b");
        let steps: HashSet<i64> = random.windows(2).map(|pair| pair[1] - pair[0]).collect();
        assert!(steps.len() >= least_steps, "{} different steps in {rest}", steps.len());
    }
}

#[test]
fn such_inputs_mutate_and_shrink() {
    for (rest, ..) in TIED {
        let (format, mut rng) = (Format::parse(&format!("n: 1..300\n{rest}")).unwrap(), Rng::new(1));
        let input = format.generate("random", Some(20), &mut rng).unwrap();
        assert_valid(&format, &format.mutant(&input, &input, &mut rng).expect(rest));
        assert_valid(&format, &format.shrunk(&input).next().expect(rest));
    }
}
