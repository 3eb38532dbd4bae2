(** Clusters, and the conditions of Theorem 2.2 and its corollaries. Definitions only.

    [label i] names the cluster of point i, so the points need not be sorted by cluster. *)
From DSVerify Require Export Problem.

Section Clusters.
Variables (R : realFieldType) (I : finType) (L : eqType) (label : I -> L).
Implicit Types (A K : I -> I -> R) (alpha : I -> R) (eta : R) (l : L).
Local Notation n := #|I|%:R.

(** The points of cluster l, as a set of points of its own. [val] maps them back into I. *)
Definition cluster l := [finType of {i : I | label i == l}].

(** The paper's n_l, pi_l and D^(l), and the part of a vector that belongs to cluster l. *)
Definition cluster_size l : R := #|[pred i | label i == l]|%:R.
Definition weight l : R := cluster_size l / n.
Definition block K l (i j : cluster l) := K (val i) (val j).
Definition part alpha l (i : cluster l) := alpha (val i).
Arguments block K l : clear implicits.
Arguments part alpha l : clear implicits.

Definition no_false_connections A := forall i j, label i != label j -> A i j = 0.

(** A path of positive entries of A leads from i to j. *)
Definition connected A i j := connect (fun i j => 0 < A i j) i j.

(** * Theorem 2.2 *)

(** Each part of alpha is a dual solution of its block's problem DS-D(D^(l), eta / pi_l). *)
Definition block_duals K eta alpha :=
  forall l, dual_solution (block K l) (eta / weight l) (part alpha l).

Definition separates K alpha := forall i j, label i != label j -> K i j <= alpha i + alpha j.

Definition statement_1 K eta := exists alpha, block_duals K eta alpha /\ separates K alpha.

(** The optimum is block diagonal, and block l is the optimum of that block's problem over pi_l. *)
Definition statement_2 K eta := exists A (solution : forall l, cluster l -> cluster l -> R),
  [/\ optimal K eta A,
      forall l, optimal (block K l) (eta / weight l) (solution l),
      forall l i j, block A l i j = solution l i j / weight l
    & no_false_connections A].

Definition statement_3 K eta := forall A, optimal K eta A -> no_false_connections A.

(** * Corollary 2.3 *)

(** D^(l) is the constant mu_l, on its diagonal too. *)
Definition constant_blocks K (mu : L -> R) := forall i j, label i == label j -> K i j = mu (label i).

(** Entries between clusters p and q are at most (level p + level q) / 2. *)
Definition cross_bound K (level : L -> R) := forall i j, label i != label j ->
  K i j <= (level (label i) + level (label j)) / 2.

(** * Corollary 2.4

    [S i j] says that j is one of i's sigma_l nearest neighbours; the diagonal competes. *)

Definition nearest_neighbours K (sigma : L -> nat) (S : I -> I -> bool) :=
  [/\ forall i, (0 < sigma (label i))%N /\ #|S i| = sigma (label i),
      forall i j, S i j -> label i == label j
    & forall i j k, S i j -> label i == label k -> ~~ S i k -> K i k <= K i j].

(** tau_l = e_l - n eta / sigma_l. *)
Definition cutoff eta (sigma : L -> nat) (e : L -> R) l := e l - n * eta / (sigma l)%:R.

(** The corollary's conditions 1, 2 and 3, with both comparisons read as non-strict, and its bound
    on the entries between clusters. *)
Definition cor_2_4_conditions K eta sigma e S :=
  [/\ nearest_neighbours K sigma S,
      forall i, (\sum_(j | S i j) K i j) / (sigma (label i))%:R = e (label i),
      forall i j, S i j -> cutoff eta sigma e (label i) <= K i j,
      forall i j, label i == label j -> ~~ S i j -> K i j <= cutoff eta sigma e (label i)
    & cross_bound K (cutoff eta sigma e)].

End Clusters.

Arguments block {R I L} label K l.
Arguments part {R I L} label alpha l.
Arguments cluster_size {R I L} label l.
Arguments weight {R I L} label l.
