(** Weighted graphs and their cuts, and footnote 5.

    W holds the edge weights, and a loop W i i counts in the degree of i. A set of vertices is a
    function [I -> bool]. A partition is a function P that gives each vertex its part in L. *)
From DSVerify Require Export Problem.

Section Graphs.
Variables (R : realFieldType) (I L : finType) (W : I -> I -> R).
Implicit Types (S : I -> bool) (P : I -> L).
Local Notation n := #|I|%:R.

Definition members P l : I -> bool := fun i => P i == l.

Definition degree i := \sum_j W i j.
Definition volume S := \sum_(i | S i) degree i.
Definition cut S := \sum_(i | S i) \sum_(j | ~~ S j) W i j.
Definition conductance S := cut S / volume S.

Definition ratio_cut P := \sum_l cut (members P l) / #|members P l|%:R.
Definition normalized_cut P := \sum_l conductance (members P l).

(** D - W. *)
Definition laplacian i j := (i == j)%:R * degree i - W i j.

(** I - D^(-1/2) W D^(-1/2), where [root i] stands for the square root of the degree of i. *)
Definition normalized_laplacian (root : I -> R) i j := (i == j)%:R - W i j / (root i * root j).

(** Footnote 5: on a doubly stochastic matrix the two cuts differ only by the factor n, set by set,
    and both Laplacians come to I - W / n. *)
Theorem footnote_5 : doubly_stochastic W ->
  [/\ forall S, conductance S = cut S / #|S|%:R / n,
      forall P, normalized_cut P = ratio_cut P / n,
      forall i j, laplacian i j / n = (i == j)%:R - W i j / n
    & forall root, (forall i, 0 < root i /\ root i ^+ 2 = degree i) ->
        forall i j, normalized_laplacian root i j = (i == j)%:R - W i j / n].
Proof.
move=> [_ rows _]; have each S : conductance S = cut S / #|S|%:R / n.
  by rewrite /conductance /volume (eq_bigr _ (fun i _ => rows i)) sum_constant invfM mulrA.
split=> // [P|i j|root roots i j]; first by rewrite mulr_suml; apply: eq_bigr.
  by rewrite /laplacian /degree rows; have ? := count_gt0 R i; by_algebra.
have [[i_gt0 root_i] [j_gt0 root_j]] := (roots i, roots j); rewrite /normalized_laplacian.
have -> : root j = root i.
  by apply/eqP; rewrite -(@eqr_expn2 _ 2) ?ltW // root_i root_j /degree !rows.
by rewrite -expr2 root_i /degree rows.
Qed.

End Graphs.
