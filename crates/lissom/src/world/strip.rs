//! Turns triangles into one strip, so that neighbours share vertices with no index buffer.

/// Each triangle under each of its directed edges, with the corner opposite.
struct Edges(Vec<([u32; 2], u32, u32)>);

impl Edges {
    fn new(triangles: &[[u32; 3]]) -> Self {
        let turns = |(number, &[a, b, c]): (u32, &[u32; 3])| {
            [([a, b], number, c), ([b, c], number, a), ([c, a], number, b)]
        };
        let mut edges: Vec<_> = (0..).zip(triangles).flat_map(turns).collect();
        edges.sort_unstable();
        Self(edges)
    }

    /// The first triangle with an edge. More than one is rare, and the rest start strips of their own.
    fn across(&self, edge: [u32; 2]) -> Option<(usize, u32)> {
        let &(found, triangle, opposite) = self.0.get(self.0.partition_point(|it| it.0 < edge))?;
        (found == edge).then_some((triangle as usize, opposite))
    }
}

const TAKEN: u32 = u32::MAX;

/// The vertices of the strip, in which every triangle keeps its facing.
///
/// From each triangle that is left it takes the longest of three runs. Runs are joined by
/// triangles with a repeated vertex, which draw nothing.
pub(super) fn stripify(triangles: &[[u32; 3]]) -> Vec<u32> {
    let edges = Edges::new(triangles);
    // The last walk to pass each triangle.
    let mut walked = vec![0; triangles.len()];
    let (mut strip, mut run, mut walks) = (Vec::new(), Vec::new(), 0);
    for (first, &[a, b, c]) in triangles.iter().enumerate() {
        if walked[first] == TAKEN {
            continue;
        }
        let mut walk = |start: [u32; 3], mark: u32, run: &mut Vec<u32>| {
            walked[first] = mark;
            run.clear();
            run.extend(start);
            while let [.., before, last] = run[..] {
                let edge =
                    if run.len().is_multiple_of(2) { [before, last] } else { [last, before] };
                let next = edges.across(edge).filter(|&(triangle, _)| walked[triangle] < mark);
                let Some((triangle, opposite)) = next else { break };
                walked[triangle] = mark;
                run.push(opposite);
            }
            run.len()
        };
        let longest = [[a, b, c], [b, c, a], [c, a, b]].into_iter().max_by_key(|&start| {
            walks += 1;
            walk(start, walks, &mut run)
        });
        walk(longest.unwrap_or_default(), TAKEN, &mut run);
        join(&mut strip, &run, 0);
    }
    strip
}

/// A strip of those triangles of another that are wanted, each given by its place in that.
pub(super) fn thin(vertices: usize, mut is_wanted: impl FnMut(usize) -> bool) -> Vec<u32> {
    let (mut strip, mut next) = (Vec::new(), None);
    for at in (0..vertices as u32 - 2).filter(|&at| is_wanted(at as usize)) {
        if next.replace(at + 1) != Some(at) {
            join(&mut strip, &[at, at + 1], at as usize % 2);
        }
        strip.push(at + 2);
    }
    strip
}

/// Adds a run at an even place in the strip, or an odd one, which decides its triangles' facing.
fn join(strip: &mut Vec<u32>, run: &[u32], parity: usize) {
    if let Some(&last) = strip.last() {
        strip.extend([last, run[0]]);
    }
    if strip.len() % 2 != parity {
        strip.push(run[0]);
    }
    strip.extend_from_slice(run);
}

/// The triangle at a place in a strip, anticlockwise from its front.
pub(super) fn triangle<T: Copy>(strip: &[T], at: usize) -> [T; 3] {
    [strip[at + at % 2], strip[at + 1 - at % 2], strip[at + 2]]
}

#[test]
fn a_strip_draws_each_triangle_once_and_the_same_way_round() {
    let lowest_first = |[a, b, c]: [u32; 3]| [[a, b, c], [b, c, a], [c, a, b]].into_iter().min();
    let is_drawn = |&[a, b, c]: &[u32; 3]| a != b && b != c && c != a;
    for seed in 0..200 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let any = (0..rng.u32(..60)).map(|_| [(); 3].map(|()| rng.u32(..8)));
        let triangles: Vec<_> = any.filter(is_drawn).collect();
        let faces = |strip: &[u32]| -> Vec<_> {
            let all = (0..strip.len().saturating_sub(2)).map(|at| triangle(strip, at));
            all.filter(is_drawn).map(lowest_first).collect()
        };
        let strip = stripify(&triangles);
        let mut drawn = faces(&strip);
        if !strip.is_empty() {
            let places = thin(strip.len(), |at| triangle(&strip, at).contains(&0));
            let thinned: Vec<_> = places.iter().map(|&at| strip[at as usize]).collect();
            let wanted = drawn.iter().copied().filter(|face| face.is_some_and(|it| it[0] == 0));
            assert_eq!(faces(&thinned), wanted.collect::<Vec<_>>(), "seed {seed}");
        }
        let mut given: Vec<_> = triangles.into_iter().map(lowest_first).collect();
        drawn.sort();
        given.sort();
        assert_eq!(drawn, given, "seed {seed}");
    }
}
