//! The limits of what a report shows.

pub(super) const NOT_CHECKED: &[&str] = &[
    "Testing is not proof. A supported claim held on every instance tried; only a claim with an entry under Proof is \
     proved in general.",
    "The continuous problem is tested where its limit can be computed: on lines, in odd dimensions, and on circles and \
     spheres under quadrature. Its optimality conditions (equations 25 to 27), which the paper takes from Lorenz et \
     al., are assumed.",
    "The paper's proofs were not checked line by line. The claims test what they conclude.",
    "We worked from a text extraction of the paper, without its images and with some signs lost. Figures are compared \
     with what the text says of them, and a claim's note says where a reading matters.",
    "Bounds whose constants are hidden in $O(\\cdot)$ cannot be tested, and get no verdict.",
];

pub(super) const TRUSTED: &[&str] = &[
    "The checker in `verify/checker`, which accepts or rejects each solver's answer.",
    "Our wording of each statement, its judge, and the checks of the other proposals, in `verify/theory`.",
    "The Rust compiler, the rational arithmetic of the `dashu` crate, and IEEE 754 floats. Float evidence also trusts \
     the usual elementary functions.",
    "In the tables and figures, the data generators, the scores and the spectral step. Every projection there has a \
     proved error bound, but accuracy and NMI come from k-means, which is a heuristic.",
    "No solver is trusted. An answer that fails its check makes an instance undecided, never held or refuted.",
];
