//! What is worked out once from a kernel's points, so that scans need not compute most of its entries.

use std::fmt;
use std::sync::OnceLock;

use super::products::Products;
use super::tree::Tree;
use crate::affinity::Kernel;
use crate::{Affinity, Error, Monitor};

/// It is built by the first scan, and only ever rules pairs out. `Kernel::entry` defines K.
#[derive(Default)]
pub(crate) struct KernelIndex(OnceLock<Shortcut>);

pub(super) enum Shortcut {
    /// For many points in few dimensions.
    Tree(Tree),
    Products(Box<Products>),
}

impl KernelIndex {
    pub(super) fn shortcut(&self, kernel: &Kernel) -> &Shortcut {
        // Building uses the pool, whose threads must not wait for each other here.
        if self.0.get().is_none() {
            let built =
                Tree::new(kernel).map_or_else(|| Shortcut::Products(Products::new(kernel).into()), Shortcut::Tree);
            return self.0.get_or_init(|| built);
        }
        self.0.get().expect("it is set")
    }
}

impl fmt::Debug for KernelIndex {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("KernelIndex")
    }
}

/// K's columns in an order that keeps nearby points together, if K is a kernel that is scanned by a tree.
pub fn spatial_order<'a>(affinity: &'a Affinity) -> Option<&'a [u32]> {
    match affinity.index().shortcut(affinity.as_kernel()?) {
        Shortcut::Tree(tree) => Some(tree.order()),
        Shortcut::Products(_) => None,
    }
}

/// If K is a kernel that is scanned by products, computes them all and keeps them, at four bytes a pair.
pub fn keep_products(affinity: &Affinity, monitor: &Monitor) -> Result<(), Error> {
    match affinity.as_kernel().map(|kernel| affinity.index().shortcut(kernel)) {
        Some(Shortcut::Products(products)) => products.keep_all(monitor),
        Some(Shortcut::Tree(_)) | None => Ok(()),
    }
}
