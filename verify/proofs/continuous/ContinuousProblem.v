(** The problem DS-C(K, eta) of Ding et al. (2022), for any mean. This file holds definitions only.

    The competitors are the functions of the space's class that meet the constraints at every point. *)
From DSVerify Require Export Means.

Section Problem.
Variables (X : Type) (E : space X).
Implicit Types (A B K : X -> X -> R) (alpha : X -> R) (eta : R).

Definition symmetric_kernel K := integrable2 E K /\ forall y z, K y z = K z y.

(** The paper's constraints (22) to (24). *)
Definition doubly_stochastic A :=
  [/\ integrable2 E A, forall y z, 0 <= A y z,
      forall y, E (fun z => A y z) = 1 & forall z, E (fun y => A y z) = 1].

(** It is zero exactly when A and B agree almost everywhere. *)
Definition squared_distance A B := double_mean E (fun y z => (A y z - B y z) ^ 2).

(** The paper's objective (21). *)
Definition objective K eta A := squared_distance A (fun y z => K y z / eta).

Definition optimal K eta A :=
  doubly_stochastic A /\ forall B, doubly_stochastic B -> objective K eta A <= objective K eta B.

Definition slack K alpha y z := K y z - alpha y - alpha z.

(** Equation (25), and equations (26) and (27), which coincide for a symmetric K. *)
Definition primal K eta alpha y z := positive_part (slack K alpha y z) / eta.

Definition dual_solution K eta alpha :=
  integrable E alpha /\ forall y, E (fun z => positive_part (slack K alpha y z)) = eta.

(** * Parts

    Each point y lies in one part, [part y]. In the paper the parts are the subspaces. *)

Variables (I : eqType) (part : X -> I).

Definition same_part y z := if part y == part z then 1 else 0.

Definition measurable_parts := integrable2 E same_part.

(** On each part l, alpha is a dual of that part's own problem DS-C(K, eta / pi_l). Here pi_l is the
    mass of the part, and both sides of its equation (26) are multiplied by pi_l. *)
Definition block_dual K eta alpha :=
  integrable E alpha /\ forall y, E (fun z => same_part y z * positive_part (slack K alpha y z)) = eta.

(** The function of Theorem 3.2: the optimum of part l over pi_l inside that part, and zero across. *)
Definition block_primal K eta alpha y z := same_part y z * positive_part (slack K alpha y z) / eta.

(** Statement 1 of Theorem 3.2. *)
Definition separates K alpha := forall y z, part y <> part z -> K y z <= alpha y + alpha z.

(** A puts no mass on pairs from different parts. *)
Definition subspace_preserving A := double_mean E (fun y z => A y z * (1 - same_part y z)) = 0.

(** Statement 3 of Theorem 3.2. All optima agree almost everywhere, by [remark_3_1_unique_optimum].
    It says "some optimum", since "every optimum" would also hold if the class had none. *)
Definition preserves_subspaces K eta := exists2 A, optimal K eta A & subspace_preserving A.

(** * Conditions on the kernel *)

(** Around every point, a set of positive mass in its part has almost the same row of K. This holds
    if K is uniformly continuous, the parts are open, and every ball has positive mass. *)
Definition continuous_kernel K := forall y0 epsilon, 0 < epsilon ->
  has_positive_mass E (fun y => part y = part y0 /\ forall z, Rabs (K y z - K y0 z) <= epsilon).

(** The sum of c_a c_b K(y_a, y_b) is not negative for any list of pairs (c_a, y_a). *)
Definition positive_semidefinite K := forall terms : seq (R * X),
  0 <= sum_over terms (fun a => sum_over terms (fun b => a.1 * b.1 * K a.2 b.2)).

(** For an inner product, this is the inner product of z - y and z' - y. *)
Definition centred K y z z' := K y y - K y z - K y z' + K z z'.

(** K, centred at any point, is copositive: its quadratic form is not negative at weights w >= 0.
    Positive semidefinite kernels are of this kind, and so is the absolute inner product. *)
Definition centred_copositive K := forall y (w : X -> R) (points : seq X), (forall z, 0 <= w z) ->
  0 <= sum_over points (fun z => sum_over points (fun z' => w z * w z' * centred K y z z')).

End Problem.
