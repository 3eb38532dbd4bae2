//! The statements under test: ρ_d, instance generators, claims and their witnesses.
