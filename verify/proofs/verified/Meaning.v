(** What it means for the verified checker to be right. This file holds definitions only.

    [of_Z] and [of_Q] read an integer and a fraction in the ordered field R. *)
From DSVerify Require Export Problem Computation Input.

Section Meaning.
Variables (R : realFieldType) (x : input).
Implicit Types (i : 'I_(height x)) (j : 'I_(width x)).

Definition blank (j : nat) := Cell j (if unlisted_allowed x then Some Z0 else None) Z0 Z0 Z0.

(** The first cell that is listed for column j, or else a blank one. *)
Definition cell_in (row : seq cell) (j : nat) :=
  foldr (fun first later => if column first == j then first else later) (blank j) row.

Definition cell_at i j := cell_in (cells x i) j.

Definition allowed_pair i j : bool := isSome (k_entry (cell_at i j)).
Definition matrix_K i j : R := of_Z R (odflt Z0 (k_entry (cell_at i j))) * of_Q (k_unit x).
Definition sums_a i : R := of_Q (row_sum x i).
Definition sums_b j : R := of_Q (column_sum x j).
Definition duals_u i : R := of_Z R (row_dual x i) * of_Q (dual_unit x).
Definition duals_v j : R := of_Z R (column_dual x j) * of_Q (dual_unit x).
Definition matrix_of_duals := primal_on allowed_pair matrix_K (of_Q (gamma x)) duals_u duals_v.

Definition judged_matrix i j : R :=
  match judged x with
  | OfDuals negligible => if matrix_of_duals i j <= of_Q negligible then 0 else matrix_of_duals i j
  | Given unit => of_Z R (given_entry (cell_at i j)) * of_Q unit
  end.

Definition solves := optimal_plan allowed_pair sums_a sums_b matrix_K (of_Q (gamma x)).

End Meaning.

Arguments solves : clear implicits.
Arguments judged_matrix : clear implicits.

(** The problem is not empty, gamma is positive, there is exactly one optimum P, and the relative
    distance of the judged matrix from P lies between low and high. This holds in every ordered field. *)
Definition is_true_interval (x : input) (low high : Q) := forall R : realFieldType,
  [/\ (0 < height x)%nat, (0 < width x)%nat, 0 < of_Q (gamma x) :> R
    & exists P, [/\ solves R x P, forall P', solves R x P' -> P' =2 P
                  & relative_distance_within (judged_matrix R x) P (of_Q low) (of_Q high)]].
