//! Strongly connected components: the sets of nodes that all lead to each other.

use crate::lists::Lists;

/// Every node that was reached, component by component. A component comes after all that it leads to.
pub type Components = Lists<u32>;

impl Components {
    /// Tarjan's algorithm, with no use of the call stack.
    pub fn find<I: Iterator<Item = usize>>(
        count: usize,
        starts: impl IntoIterator<Item = usize>,
        successors: impl Fn(usize) -> I,
    ) -> Self {
        const PLACED: u32 = u32::MAX;
        // For each node: 0 until it is seen, then the earliest place in `open` that it reaches, from 1.
        let mut lowest = vec![0; count];
        let (mut open, mut path): (Vec<u32>, Vec<(u32, u32, I)>) = Default::default();
        let mut found = Self::default();
        for start in starts {
            let mut entering = (lowest[start] == 0).then_some(start);
            loop {
                if let Some(node) = entering.take() {
                    open.push(node as u32);
                    lowest[node] = open.len() as u32;
                    path.push((node as u32, lowest[node], successors(node)));
                }
                let Some((node, place, ahead)) = path.last_mut() else { break };
                let (node, place) = (*node as usize, *place);
                match ahead.next() {
                    Some(next) if lowest[next] == 0 => entering = Some(next),
                    Some(next) => lowest[node] = lowest[node].min(lowest[next]),
                    None => {
                        path.pop();
                        if lowest[node] == place {
                            let members = open.drain(place as usize - 1..);
                            found.push(members.inspect(|&member| lowest[member as usize] = PLACED));
                        } else if let Some(&(parent, ..)) = path.last() {
                            lowest[parent as usize] = lowest[parent as usize].min(lowest[node]);
                        }
                    }
                }
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loops_stand_together_after_what_they_lead_to() {
        let moves = [vec![1], vec![2, 4], vec![3], vec![1, 5], vec![4], vec![], vec![0]];
        let found = Components::find(moves.len(), [0], |node| moves[node].iter().copied());
        assert_eq!(found.iter().collect::<Vec<_>>(), [&[5][..], &[4], &[1, 2, 3], &[0]]);
    }
}
