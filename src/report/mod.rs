//! Results as pages.

pub mod cluster;
pub mod explain;
pub mod page;
