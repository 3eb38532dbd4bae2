(** The theorems on transport, applied to two rows and three columns with unequal sums and one
    forbidden pair. *)
From DSVerify Require Import Ball Drift Computation.
From mathcomp Require Import rat.

Definition allowed (i : 'I_2) (j : 'I_3) := ~~ ((i == 1 :> nat) && (j == 0 :> nat))%nat.
Definition a : 'I_2 -> rat := vector_of 2 [:: 3; 4]%fraction.
Definition b : 'I_3 -> rat := vector_of 3 [:: 2; 2; 3]%fraction.
Definition K (i : 'I_2) (j : 'I_3) : rat := if i == 0%nat :> nat then 2 - j%:R else 2 * j%:R - 1.
Definition A := primal_on allowed K 1 (fun=> 0) (fun=> 0).

Lemma optA : optimal_plan allowed a b K 1 A.
Proof. by apply: (duals_optimal ltr01); split; by_computation. Qed.

Example optimal_plan_exists_example := optimal_plan_exists K ltr01 optA.1.
Example optimal_plan_unique_example := optimal_plan_unique ltr01 optA optA.
Example optimal_plan_duals_example := optimal_plan_duals allowed a b K A ltr01.
Example plan_gap_bound_example := plan_gap_bound a b ltr01 optA.1 optA.
Example optimum_in_ball_example := optimum_in_ball a b ltr01 optA.1 optA.

(** Other sums, which raising every row's dual by 1 gives. *)
Definition a' : 'I_2 -> rat := vector_of 2 [:: 1; 2]%fraction.
Definition b' : 'I_3 -> rat := vector_of 3 [:: 1; 0; 2]%fraction.

Lemma optA' : optimal_plan allowed a' b' K 1 (primal_on allowed K 1 (fun=> 1) (fun=> 0)).
Proof. by apply: (duals_optimal ltr01); split; by_computation. Qed.

Example optimal_plan_drift_example := optimal_plan_drift ltr01 optA optA'.
