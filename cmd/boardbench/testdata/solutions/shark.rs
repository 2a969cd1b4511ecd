const STEPS: [(i32, i32); 8] = [(-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1)];

fn ahead(at: usize, way: usize) -> Option<usize> {
    let (r, c) = (at as i32 / 4 + STEPS[way].0, at as i32 % 4 + STEPS[way].1);
    ((0..4).contains(&r) && (0..4).contains(&c)).then(|| (r * 4 + c) as usize)
}

fn hunt(mut sea: Vec<(usize, usize)>, shark: usize) -> usize {
    let (eaten, way) = std::mem::take(&mut sea[shark]);
    for n in 1..=16 {
        if let Some(at) = sea.iter().position(|fish| fish.0 == n) {
            let mut ways = (0..8).map(|turns| (sea[at].1 + turns) % 8);
            let d = ways.find(|&d| ahead(at, d).map_or(false, |to| to != shark)).unwrap();
            sea[at].1 = d;
            sea.swap(at, ahead(at, d).unwrap());
        }
    }
    let ray = std::iter::successors(ahead(shark, way), |&at| ahead(at, way));
    eaten + ray.filter(|&to| sea[to].0 > 0).map(|to| hunt(sea.clone(), to)).max().unwrap_or(0)
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<usize> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    println!("{}", hunt(numbers.chunks(2).map(|pair| (pair[0], pair[1] - 1)).collect(), 0));
}
