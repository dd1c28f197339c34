// For doc examples: a lab of the problem in `Problem`'s example, with one part replaced.

macro_rules! sum {
    () => { sum!(spec: constlab_lab::Spec::new("sum", "Add up an array", 1000)) };
    (spec: $spec:expr) => { sum!($spec, sum!(@read), sum!(@generator), Fold) };
    (read_case: $read:expr) => { sum!(sum!(@spec), $read, sum!(@generator), Fold) };
    (generator: $generator:expr) => { sum!(sum!(@spec), sum!(@read), $generator, Fold) };
    (variant: $solver:ty) => { sum!(sum!(@spec), sum!(@read), sum!(@generator), $solver) };
    (@spec) => { constlab_lab::Spec::new("sum", "Add up an array", 1000) };
    (@read) => { |reader| reader.size().and_then(|n| reader.values(n)) };
    (@generator) => { constlab_lab::Generator::new("rising", "Typical", |_, n| (0..n as u32).collect()) };
    ($spec:expr, $read:expr, $generator:expr, $solver:ty) => {{
        struct Fold;
        impl constlab_lab::Solver for Fold {
            type Case = [u32];
            type Answer = u64;
            const ABOUT: constlab_lab::About = constlab_lab::About::new("fold", "One pass", constlab_lab::Complexity::LINEAR);
            fn solve(values: &[u32]) -> u64 {
                values.iter().fold(0, |sum, &value| sum + u64::from(value))
            }
        }
        struct Sum;
        impl constlab_lab::Problem for Sum {
            type Case = Vec<u32>;
            type Answer = u64;
            fn spec() -> constlab_lab::Spec {
                $spec
            }
            fn variants() -> Vec<constlab_lab::Variant<Self>> {
                vec![constlab_lab::Variant::of::<$solver>()]
            }
            fn generators() -> Vec<constlab_lab::Generator<Self>> {
                vec![$generator]
            }
            fn size(values: &Vec<u32>) -> usize {
                values.len()
            }
            fn read_case(reader: &mut constlab_lab::Reader<'_>) -> Result<Vec<u32>, constlab_lab::InputError> {
                let read: fn(&mut constlab_lab::Reader<'_>) -> Result<Vec<u32>, constlab_lab::InputError> = $read;
                read(reader)
            }
            fn case_text(values: &Vec<u32>) -> String {
                values.iter().fold(values.len().to_string(), |text, value| format!("{text} {value}")) + "\n"
            }
            fn oracle(values: &Vec<u32>) -> u64 {
                values.iter().map(|&value| u64::from(value)).sum()
            }
        }
        constlab_lab::Lab::new().with::<Sum>()
    }};
}
