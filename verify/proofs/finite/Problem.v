(** Quadratically regularised transport, and its square case with equal sums: the problem
    DS-D(K, eta) of Ding et al. (2022). This file holds definitions only.

    How to read it:
    - [R : realFieldType] is any ordered field, such as the rationals or the reals.
    - [I : finType] is any finite set of points. [#|I|] is their number, and [m%:R] is the
      natural number m as an element of R.
    - A matrix is a function [I -> J -> R], so [A i j] is the entry A_ij.
    - [x ^+ 2] is a square, [~~] is "not", [[/\ P, Q & S]] is "P and Q and S", and [A =2 B] says
      that A and B agree in every entry.
    - An ordered field need not have square roots, so every norm appears squared. *)
From DSVerify Require Export Prelude.

(** * Transport: any shape, any sums, and any set of allowed pairs *)

Section Transport.
Variables (R : realFieldType) (I J : finType).
Implicit Types (A B K : I -> J -> R) (a u : I -> R) (b v : J -> R) (eta : R) (allowed : I -> J -> bool).

(** The squared Frobenius norm, and the squared Frobenius distance. *)
Definition squared_norm A := \sum_i \sum_j A i j ^+ 2.
Definition squared_distance A B := squared_norm (fun i j => A i j - B i j).

Definition objective K eta A := squared_distance A (fun i j => K i j / eta).

(** A plan has no negative entry, has row sums a and column sums b, and uses only allowed pairs. *)
Definition plan allowed a b A :=
  [/\ forall i j, 0 <= A i j, forall i, \sum_j A i j = a i & forall j, \sum_i A i j = b j]
  /\ forall i j, ~~ allowed i j -> A i j = 0.

(** No plan is nearer to K / eta than A. *)
Definition optimal_plan allowed a b K eta A :=
  plan allowed a b A /\ forall B, plan allowed a b B -> objective K eta A <= objective K eta B.

(** The matrix that row duals u and column duals v give. *)
Definition primal_on allowed K eta u v i j :=
  if allowed i j then positive_part (K i j - u i - v j) / eta else 0.

(** That matrix has the required sums. *)
Definition plan_duals allowed a b K eta u v :=
  (forall i, \sum_j primal_on allowed K eta u v i j = a i) /\
  (forall j, \sum_i primal_on allowed K eta u v i j = b j).

(** Twice the duality gap between a feasible B and any u, v, for the objective halved. *)
Definition gap allowed K eta u v B :=
  squared_distance B (primal_on allowed K eta u v)
  + 2 / eta * \sum_i \sum_j B i j * positive_part (u i + v j - K i j).

(** The norm of A - B, divided by the norm of B, lies between low and high. *)
Definition relative_distance_within A B (low high : R) :=
  [/\ 0 < squared_norm B, 0 <= low, 0 <= high, low ^+ 2 * squared_norm B <= squared_distance A B
    & squared_distance A B <= high ^+ 2 * squared_norm B].

End Transport.

(** * The paper's problem *)

Section Problem.
Variables (R : realFieldType) (I : finType).
Implicit Types (A B K : I -> I -> R) (alpha u v : I -> R) (eta : R) (allowed : I -> I -> bool).
Local Notation n := #|I|%:R.

Definition symmetric_matrix K := forall i j, K i j = K j i.

(** The paper's set A_n: no negative entry, and every row and column sums to n. *)
Definition doubly_stochastic A :=
  [/\ forall i j, 0 <= A i j, forall i, \sum_j A i j = n & forall j, \sum_i A i j = n].

(** A solves DS-D(K, eta): no doubly stochastic matrix is nearer to K / eta. *)
Definition optimal K eta A :=
  doubly_stochastic A /\
  forall B, doubly_stochastic B -> objective K eta A <= objective K eta B.

(** The paper's equation (3): the matrix that a vector alpha gives. *)
Definition primal K eta alpha i j := positive_part (K i j - alpha i - alpha j) / eta.

(** The paper's equation (4): alpha is a dual solution if the rows of its matrix sum to n. *)
Definition dual_solution K eta alpha := forall i, \sum_j primal K eta alpha i j = n.

(** * The general square problem

    K is any square matrix, and A must be zero outside a set of allowed pairs. Rows and columns
    then have separate duals, u and v. *)

Definition all_pairs (i j : I) := true.
Definition off_diagonal (i j : I) := i != j.

Definition feasible_on allowed A :=
  doubly_stochastic A /\ forall i j, ~~ allowed i j -> A i j = 0.

Definition optimal_on allowed K eta A :=
  feasible_on allowed A /\
  forall B, feasible_on allowed B -> objective K eta A <= objective K eta B.

Definition dual_pair allowed K eta u v :=
  (forall i, \sum_j primal_on allowed K eta u v i j = n) /\
  (forall j, \sum_i primal_on allowed K eta u v i j = n).

End Problem.

Arguments all_pairs {I}.
Arguments off_diagonal {I}.
