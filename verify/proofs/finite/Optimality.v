(** Existence and uniqueness of the optimum of DS-D, and Proposition 2.1 with its two-dual form.
    DS-D is transport with every sum equal to n, so most of this is a case of Transport.v. *)
From DSVerify Require Export Transport.

Section Optimality.
Variables (R : realFieldType) (I : finType).
Implicit Types (A B K : I -> I -> R) (alpha u v : I -> R) (eta : R) (allowed : I -> I -> bool).
Local Notation n := #|I|%:R.

(** * Lemmas *)

Lemma eq_optimal_on allowed K eta A B :
  A =2 B -> optimal_on allowed K eta B -> optimal_on allowed K eta A.
Proof. exact: eq_optimal_plan. Qed.

Lemma optimal_on_all_pairs K eta A : optimal_on all_pairs K eta A <-> optimal K eta A.
Proof.
split=> [[[dsA _] least]|[dsA least]]; split=> // B; last by case=> /least.
by move=> dsB; apply: least.
Qed.

Lemma eq_optimal K eta A B : A =2 B -> optimal K eta B -> optimal K eta A.
Proof. by move=> same /optimal_on_all_pairs /(eq_optimal_on same) /optimal_on_all_pairs. Qed.

Lemma potential u v A : doubly_stochastic A ->
  \sum_i \sum_j (u i + v j) * A i j = \sum_i u i * n + \sum_j v j * n.
Proof. by move=> [_ rows columns]; apply: (plan_potential u v rows columns). Qed.

Lemma dual_pair_optimal allowed K eta u v : 0 < eta -> dual_pair allowed K eta u v ->
  optimal_on allowed K eta (primal_on allowed K eta u v).
Proof. exact: duals_optimal. Qed.

Lemma ones_doubly_stochastic : doubly_stochastic (fun _ _ : I => 1 : R).
Proof. by split=> *; rewrite ?sum_all ?mulr1 ?ler01. Qed.

(** * The general problem: any square K, any set of allowed pairs *)

(** If any matrix is feasible, one is optimal. *)
Theorem optimum_on_exists allowed K eta B :
  0 < eta -> feasible_on allowed B -> exists A, optimal_on allowed K eta A.
Proof. exact: optimal_plan_exists. Qed.

Theorem optimum_on_unique allowed K eta A B :
  0 < eta -> optimal_on allowed K eta A -> optimal_on allowed K eta B -> A =2 B.
Proof. exact: optimal_plan_unique. Qed.

(** Proposition 2.1 with two duals. Its "if" half is what an exact certificate rests on. *)
Theorem prop_2_1_two_duals allowed K eta A : 0 < eta ->
  optimal_on allowed K eta A <->
  exists u v, dual_pair allowed K eta u v /\ A =2 primal_on allowed K eta u v.
Proof. exact: optimal_plan_duals. Qed.

Lemma optimum_growth allowed K eta A B : 0 < eta ->
  optimal_on allowed K eta A -> feasible_on allowed B ->
  squared_distance B A <= objective K eta B - objective K eta A.
Proof. exact: plan_growth. Qed.

(** Forbidding the diagonal leaves a problem with an optimum, given two points or more. *)
Theorem optimum_off_diagonal_exists K eta :
  0 < eta -> (1 < #|I|)%N -> exists A, optimal_on off_diagonal K eta A.
Proof.
move=> eta_gt0; rewrite -(ltr1n R) -subr_gt0 => others.
pose B (i j : I) : R := n / (n - 1) - (j == i)%:R * (n / (n - 1)).
have rows i : \sum_j B i j = n by rewrite sumrB sum_pick sum_all; by_algebra.
apply: (@optimum_on_exists _ _ _ B eta_gt0); split=> [|i j /negPn /eqP ->].
  split=> // [i j|j]; last by rewrite -(rows j); apply: eq_bigr => i _; rewrite /B eq_sym.
  by rewrite /B; case: eqP; rewrite ?mul1r ?subrr // mul0r subr0 divr_ge0 // ltW.
by rewrite /B eqxx mul1r subrr.
Qed.

(** * The paper's problem *)

Theorem optimum_exists K eta : 0 < eta -> exists A, optimal K eta A.
Proof.
move=> eta_gt0; have feasible : feasible_on all_pairs (fun _ _ : I => 1 : R).
  by split=> //; apply: ones_doubly_stochastic.
by have [A /optimal_on_all_pairs] := optimum_on_exists K eta_gt0 feasible; exists A.
Qed.

Theorem optimum_unique K eta A B : 0 < eta -> optimal K eta A -> optimal K eta B -> A =2 B.
Proof. by move=> eta_gt0 /optimal_on_all_pairs + /optimal_on_all_pairs; apply: optimum_on_unique. Qed.

(** Any other feasible matrix is worse by at least its squared distance from the optimum. *)
Theorem optimum_strict K eta A B : 0 < eta -> optimal K eta A -> doubly_stochastic B ->
  objective K eta A + squared_distance B A <= objective K eta B.
Proof.
by move=> eta_gt0 /optimal_on_all_pairs optA dsB; rewrite -ler_subr_addl (optimum_growth eta_gt0 optA).
Qed.

Theorem optimum_symmetric K eta A :
  0 < eta -> symmetric_matrix K -> optimal K eta A -> symmetric_matrix A.
Proof.
move=> eta_gt0 symK optA; apply: (optimum_unique eta_gt0 optA).
have [[ge0 rows columns] least] := optA; split=> [|B /least]; first by split.
apply: le_trans; rewrite /objective /squared_distance /squared_norm exchange_big /=.
by apply: ler_sum => i _; apply: ler_sum => j _; rewrite symK.
Qed.

Lemma dual_solution_optimal K eta alpha : 0 < eta -> symmetric_matrix K ->
  dual_solution K eta alpha -> optimal K eta (primal K eta alpha).
Proof.
move=> eta_gt0 symK rows; apply/optimal_on_all_pairs.
apply: (@dual_pair_optimal all_pairs K eta alpha alpha eta_gt0); split=> // j.
by rewrite -(rows j); apply: eq_bigr => i _; rewrite /primal symK addrAC.
Qed.

Lemma dual_solution_determines K eta alpha A : 0 < eta -> symmetric_matrix K ->
  dual_solution K eta alpha -> optimal K eta A -> A =2 primal K eta alpha.
Proof.
by move=> eta_gt0 symK dual /(optimum_unique eta_gt0); apply; apply: dual_solution_optimal.
Qed.

(** Proposition 2.1: A is optimal exactly when equations (3) and (4) hold for some alpha. *)
Theorem prop_2_1 K eta A : 0 < eta -> symmetric_matrix K ->
  optimal K eta A <-> exists alpha, dual_solution K eta alpha /\ A =2 primal K eta alpha.
Proof.
move=> eta_gt0 symK; split=> [optA|[alpha [dual same]]]; last first.
  exact/(eq_optimal same)/dual_solution_optimal.
have /optimal_on_all_pairs /(prop_2_1_two_duals _ _ _ eta_gt0) [u [v [_ form]]] := optA.
pose alpha i := (u i + v i) / 2.
suff same : A =2 primal K eta alpha.
  exists alpha; split=> // i; have [[_ /(_ i) <- _] _] := optA.
  by apply: eq_bigr => j _; rewrite same.
move=> i j; have := optimum_symmetric eta_gt0 symK optA i j.
rewrite !form /primal_on /primal /= (symK j i) => /(mulIf (invr_neq0 (lt0r_neq0 eta_gt0))).
have -> : K i j - alpha i - alpha j = ((K i j - u i - v j) + (K i j - u j - v i)) / 2.
  by rewrite /alpha; by_algebra.
move: (K i j - u i - v j) (K i j - u j - v i) => x y equal; congr (_ / _).
have := positive_part_gt0 x; rewrite {1}equal positive_part_gt0.
have [x_le0 /negbT|x_gt0 y_gt0] := leP x 0.
  by rewrite -leNgt => y_le0; rewrite !positive_part_0 // pmulr_lle0 ?invr_gt0 ?ltr0n // ler_naddl.
move: equal; rewrite (positive_part_id (ltW x_gt0)) (positive_part_id (ltW y_gt0)) => ->.
by rewrite (_ : (y + y) / 2 = y) ?positive_part_id ?ltW //; by_algebra.
Qed.

(** The two facts about equation (3) that the later files use. *)
Lemma primal_eq0 K eta alpha i j : 0 < eta ->
  primal K eta alpha i j = 0 <-> K i j <= alpha i + alpha j.
Proof.
move=> eta_gt0; rewrite (rwP eqP) mulf_eq0 invr_eq0 (gt_eqF eta_gt0) orbF eq_maxr.
by rewrite -addrA -opprD subr_le0.
Qed.

Lemma positive_entry (z eta : R) : 0 < eta ->
  0 < positive_part z / eta -> z = eta * (positive_part z / eta).
Proof.
move=> eta_gt0; rewrite pmulr_lgt0 ?invr_gt0 // positive_part_gt0 => /ltW /positive_part_id ->.
by by_algebra.
Qed.

End Optimality.
