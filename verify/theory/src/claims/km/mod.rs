//! The statements of Kolev and Mehlhorn's slides on spectral clustering.

pub mod eigenvalues;
pub mod gap;
mod instances;
pub mod power_method;
mod recovery;
pub mod slides;
pub mod structure;
