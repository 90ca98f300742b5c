//! Which blocks control must pass on its way to another.

use crate::{Block, Region};

const NONE: usize = usize::MAX;

/// The dominator tree of one region's blocks.
#[derive(Debug)]
pub struct Dominance {
    /// For each reachable block, the numbers that its subtree has in a walk of the tree.
    subtrees: Vec<Option<std::ops::Range<usize>>>,
}

impl Dominance {
    /// Works out the tree, in nearly linear time and without recursion.
    pub fn of(region: Region<'_>) -> Self {
        let mut edges = Vec::with_capacity(2 * region.block_count());
        for block in region.blocks() {
            let targets = block.successors().filter(|target| target.region() == Some(region));
            targets.for_each(|target| edges.push((block.index(), target.index())));
        }
        Self::of_graph(&Graph::new(region.block_count(), &edges))
    }

    fn of_graph(successors: &Graph) -> Self {
        let search = Search::from_entry(successors);
        let dominators = search.immediate_dominators(successors);

        // A dominator comes before its blocks in search order, so one pass each way numbers the tree.
        let mut sizes = vec![1; dominators.len()];
        for node in (1..dominators.len()).rev() {
            sizes[dominators[node]] += sizes[node];
        }
        let mut next_free = vec![0; dominators.len()];
        let mut subtrees = vec![None; successors.len()];
        for (node, &block) in search.blocks.iter().enumerate() {
            let start = next_free[dominators[node]];
            next_free[dominators[node]] += sizes[node];
            next_free[node] = start + 1;
            subtrees[block] = Some(start..start + sizes[node]);
        }
        Self { subtrees }
    }

    /// Whether control can reach `block` from the entry.
    #[inline]
    pub fn is_reachable(&self, block: Block<'_>) -> bool {
        self.subtrees.get(block.index()).is_some_and(Option::is_some)
    }

    /// Whether every path from the entry to `later` passes `earlier`. Both must be in the region.
    #[inline]
    pub fn dominates(&self, earlier: Block<'_>, later: Block<'_>) -> bool {
        self.dominates_by_index(earlier.index(), later.index())
    }

    #[inline]
    fn dominates_by_index(&self, earlier: usize, later: usize) -> bool {
        match (&self.subtrees[earlier], &self.subtrees[later]) {
            (_, None) => true,
            (None, _) => false,
            (Some(earlier), Some(later)) => earlier.contains(&later.start),
        }
    }
}

/// The neighbours of each block, one list after the other.
struct Graph {
    starts: Vec<usize>,
    neighbours: Vec<usize>,
}

impl Graph {
    fn new(count: usize, edges: &[(usize, usize)]) -> Self {
        let mut starts = vec![0; count + 1];
        edges.iter().for_each(|&(from, _)| starts[from] += 1);
        for index in 1..=count {
            starts[index] += starts[index - 1];
        }
        let mut neighbours = vec![0; edges.len()];
        for &(from, to) in edges.iter().rev() {
            starts[from] -= 1;
            neighbours[starts[from]] = to;
        }
        Self { starts, neighbours }
    }

    fn len(&self) -> usize {
        self.starts.len() - 1
    }

    fn of(&self, index: usize) -> &[usize] {
        &self.neighbours[self.starts[index]..self.starts[index + 1]]
    }
}

/// A depth-first search. A "node" is a block's number in the order of the search.
struct Search {
    blocks: Vec<usize>,
    nodes: Vec<usize>,
    parents: Vec<usize>,
}

impl Search {
    fn from_entry(successors: &Graph) -> Self {
        let count = successors.len();
        let (blocks, parents) = (Vec::with_capacity(count), Vec::with_capacity(count));
        let mut search = Self { blocks, nodes: vec![NONE; count], parents };
        let mut pending = Vec::with_capacity(count);
        pending.extend((count > 0).then_some((0, 0)));
        while let Some((block, parent)) = pending.pop() {
            if search.nodes[block] == NONE {
                let node = search.blocks.len();
                search.nodes[block] = node;
                search.blocks.push(block);
                search.parents.push(parent);
                successors.of(block).iter().for_each(|&next| pending.push((next, node)));
            }
        }
        search
    }

    /// The semi-NCA algorithm of Georgiadis, Tarjan and Werneck.
    fn immediate_dominators(&self, successors: &Graph) -> Vec<usize> {
        let count = self.blocks.len();
        let mut reversed = Vec::with_capacity(successors.neighbours.len());
        for (node, &block) in self.blocks.iter().enumerate() {
            successors.of(block).iter().for_each(|&next| reversed.push((self.nodes[next], node)));
        }
        let predecessors = Graph::new(count, &reversed);

        let mut semi: Vec<usize> = (0..count).collect();
        let mut lowest_on_path = semi.clone();
        let mut ancestors = self.parents.clone();
        let mut path = Vec::new();
        for node in (1..count).rev() {
            for &predecessor in predecessors.of(node) {
                let mut top = predecessor;
                while top > node && ancestors[top] > node {
                    path.push(top);
                    top = ancestors[top];
                }
                while let Some(below) = path.pop() {
                    lowest_on_path[below] = lowest_on_path[below].min(lowest_on_path[ancestors[below]]);
                    ancestors[below] = ancestors[top];
                }
                semi[node] = semi[node].min(lowest_on_path[predecessor]);
            }
            lowest_on_path[node] = semi[node];
        }

        let mut dominators = self.parents.clone();
        for node in 1..count {
            while dominators[node] > semi[node] {
                dominators[node] = dominators[dominators[node]];
            }
        }
        dominators
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reaches_without(successors: &[Vec<usize>], target: usize, removed: usize) -> bool {
        let (mut seen, mut pending) = (vec![false; successors.len()], vec![0]);
        while let Some(block) = pending.pop() {
            if block != removed && !std::mem::replace(&mut seen[block], true) {
                pending.extend(&successors[block]);
            }
        }
        seen[target]
    }

    #[test]
    fn agrees_with_the_definition_on_random_graphs() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let count = random.usize(1..12);
            let graph: Vec<Vec<usize>> = (0..count)
                .map(|_| (0..random.usize(0..4)).map(|_| random.usize(..count)).collect())
                .collect();
            let edges_from = |from: usize| graph[from].iter().map(move |&to| (from, to));
            let edges: Vec<_> = (0..count).flat_map(edges_from).collect();
            let dominance = Dominance::of_graph(&Graph::new(count, &edges));
            for earlier in 0..count {
                for later in 0..count {
                    let expected = !reaches_without(&graph, later, earlier);
                    assert_eq!(dominance.dominates_by_index(earlier, later), expected, "{graph:?}");
                }
            }
        }
    }
}
