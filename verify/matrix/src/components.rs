//! Connected components, by union–find.

/// The connected components of a growing graph.
#[derive(Clone, Debug)]
pub struct Components {
    parent: Vec<u32>,
    count: usize,
}

impl Components {
    /// A graph without edges.
    pub fn new(nodes: usize) -> Self {
        Self { parent: (0..nodes as u32).collect(), count: nodes }
    }

    /// The number of components.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The smallest node of this node's component.
    #[inline]
    pub fn root(&mut self, mut node: usize) -> usize {
        while self.parent[node] as usize != node {
            self.parent[node] = self.parent[self.parent[node] as usize];
            node = self.parent[node] as usize;
        }
        node
    }

    /// Adds an edge, and says whether it joined two components.
    #[inline]
    pub fn join(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        self.parent[a.max(b)] = a.min(b) as u32;
        self.count -= usize::from(a != b);
        a != b
    }

    /// Each node's component, numbered from 0 in order of first appearance.
    pub fn labels(&self) -> Vec<usize> {
        let mut labels: Vec<usize> = Vec::with_capacity(self.parent.len());
        let mut roots = 0;
        for (node, &parent) in self.parent.iter().enumerate() {
            let is_root = parent as usize == node;
            labels.push(if is_root { roots } else { labels[parent as usize] });
            roots += usize::from(is_root);
        }
        labels
    }
}
