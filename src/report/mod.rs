//! Results as pages.

pub mod page;
