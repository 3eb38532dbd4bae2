(** Existence and uniqueness of the optimum, and Proposition 2.1 with its two-dual form. *)
From DSVerify Require Export Problem.
From DSVerify Require Import Multipliers.

Section Optimality.
Variables (R : realFieldType) (I : finType).
Implicit Types (A B K : I -> I -> R) (alpha u v : I -> R) (eta : R) (allowed : I -> I -> bool).
Local Notation n := #|I|%:R.

(** * Lemmas *)

Lemma squared_norm_ge0 A : 0 <= squared_norm A.
Proof. by do 2 apply: sumr_ge0 => ? _; apply: sqr_ge0. Qed.

Lemma entry_le_norm A i j : A i j ^+ 2 <= squared_norm A.
Proof. by rewrite /squared_norm pair_bigA (term_le_sum (t := (i, j))) // => ?; apply: sqr_ge0. Qed.

Lemma squared_distance_le0 A B : squared_distance A B <= 0 -> A =2 B.
Proof.
move=> le0 i j; apply/subr0_eq/eqP; rewrite -sqrf_eq0 eq_le sqr_ge0 andbT.
exact: le_trans (entry_le_norm _ i j) le0.
Qed.

Lemma eq_squared_distance A A' B B' :
  A =2 A' -> B =2 B' -> squared_distance A B = squared_distance A' B'.
Proof. by move=> eqA eqB; do 2 apply: eq_bigr => ? _; rewrite eqA eqB. Qed.

Lemma eq_optimal_on allowed K eta A B :
  A =2 B -> optimal_on allowed K eta B -> optimal_on allowed K eta A.
Proof.
move=> same [[[ge0 rows columns] zeros] least]; split=> [|C /least].
  split=> [|i j]; last by rewrite same; apply: zeros.
  by split=> [i j|i|j]; rewrite ?same // -?(rows i) -?(columns j); apply: eq_bigr.
by rewrite /objective (eq_squared_distance same (fun _ _ => erefl)).
Qed.

Lemma optimal_on_all_pairs K eta A : optimal_on all_pairs K eta A <-> optimal K eta A.
Proof.
split=> [[[dsA _] least]|[dsA least]]; split=> // B; last by case=> /least.
by move=> dsB; apply: least.
Qed.

Lemma eq_optimal K eta A B : A =2 B -> optimal K eta B -> optimal K eta A.
Proof. by move=> same /optimal_on_all_pairs /(eq_optimal_on same) /optimal_on_all_pairs. Qed.

(** Terms u_i + v_j weigh the same against every doubly stochastic matrix. *)
Lemma potential u v A : doubly_stochastic A ->
  \sum_i \sum_j (u i + v j) * A i j = \sum_i u i * n + \sum_j v j * n.
Proof.
move=> [_ rows columns]; under eq_bigr do (under eq_bigr do rewrite mulrDl; rewrite big_split /=).
rewrite big_split /= [X in _ + X]exchange_big /=.
by congr (_ + _); apply: eq_bigr => i _; rewrite -mulr_sumr ?rows ?columns.
Qed.

(** On feasible matrices the objective and the gap differ by a constant. *)
Lemma objective_by_gap allowed K eta u v A B :
  0 < eta -> feasible_on allowed A -> feasible_on allowed B ->
  objective K eta B - objective K eta A = gap allowed K eta u v B - gap allowed K eta u v A.
Proof.
move=> eta_gt0; pose P := primal_on allowed K eta u v.
suff shift C : feasible_on allowed C -> objective K eta C = gap allowed K eta u v C
    - 2 / eta * (\sum_i u i * n + \sum_j v j * n)
    + \sum_i \sum_j ((K i j / eta) ^+ 2 - P i j ^+ 2).
  by move=> /shift -> /shift ->; ring.
move=> [dsC zeros]; rewrite -(potential u v dsC) /gap.
do 2 (rewrite !mulr_sumr -big_split -sumrB -big_split; apply: eq_bigr => ? _ /=).
rewrite /P /primal_on; case: ifPn => [_|/zeros ->]; last by ring.
by rewrite -[u _ + v _ - _]opprB positive_part_opp -[K _ _ - u _ - _]addrA -opprD; by_algebra.
Qed.

Lemma distance_le_gap allowed K eta u v B : 0 < eta -> feasible_on allowed B ->
  squared_distance B (primal_on allowed K eta u v) <= gap allowed K eta u v B.
Proof.
move=> /ltW eta_ge0 [[ge0 _ _] _]; rewrite ler_addl mulr_ge0 ?divr_ge0 ?ler0n //.
by do 2 apply: sumr_ge0 => ? _; rewrite mulr_ge0 ?positive_part_ge0.
Qed.

Lemma gap_on_support allowed K eta u v B : (forall i j, B i j != 0 -> 0 <= K i j - u i - v j) ->
  gap allowed K eta u v B = squared_distance B (primal_on allowed K eta u v).
Proof.
move=> active; rewrite /gap big1 ?mulr0 ?addr0 // => i _; apply: big1 => j _.
have [->|/active known] := eqVneq (B i j) 0; first by rewrite mul0r.
by rewrite positive_part_0 ?mulr0 //; rearrange known.
Qed.

Lemma primal_on_active allowed K eta u v i j :
  primal_on allowed K eta u v i j != 0 -> 0 <= K i j - u i - v j.
Proof.
apply: contraR; rewrite -ltNge /primal_on => /ltW /positive_part_0 ->.
by rewrite mul0r if_same.
Qed.

Lemma dual_pair_feasible allowed K eta u v : 0 < eta -> dual_pair allowed K eta u v ->
  feasible_on allowed (primal_on allowed K eta u v).
Proof.
move=> /ltW eta_ge0 [rows columns]; split=> [|i j]; last by rewrite /primal_on => /negbTE ->.
by split=> // i j; rewrite /primal_on; case: ifP; rewrite ?divr_ge0 ?positive_part_ge0.
Qed.

(** Away from the matrix of a dual pair, the objective grows by at least the squared distance. *)
Lemma growth allowed K eta u v B :
  0 < eta -> dual_pair allowed K eta u v -> feasible_on allowed B ->
  squared_distance B (primal_on allowed K eta u v)
  <= objective K eta B - objective K eta (primal_on allowed K eta u v).
Proof.
move=> eta_gt0 /(dual_pair_feasible eta_gt0) feasP feasB.
rewrite (objective_by_gap K u v eta_gt0 feasP feasB).
rewrite [X in _ - X]gap_on_support; last exact: primal_on_active.
rewrite [X in _ - X]big1 ?subr0 ?distance_le_gap // => i _.
by apply: big1 => j _; rewrite subrr expr0n.
Qed.

Lemma dual_pair_optimal allowed K eta u v : 0 < eta -> dual_pair allowed K eta u v ->
  optimal_on allowed K eta (primal_on allowed K eta u v).
Proof.
move=> eta_gt0 duals; split=> [|B feasB]; first exact: dual_pair_feasible.
by rewrite -subr_ge0 (le_trans _ (growth eta_gt0 duals feasB)) ?squared_norm_ge0.
Qed.

Lemma dual_pair_determines allowed K eta u v A : 0 < eta -> dual_pair allowed K eta u v ->
  optimal_on allowed K eta A -> A =2 primal_on allowed K eta u v.
Proof.
move=> eta_gt0 duals [feasA least]; apply: squared_distance_le0.
rewrite (le_trans (growth eta_gt0 duals feasA)) // subr_le0.
exact/least/dual_pair_feasible.
Qed.

(** The constraints are one per row, one per column and one per entry; u and v are the
    multipliers of the first two kinds. *)
Lemma dual_pair_exists allowed K eta B : 0 < eta -> feasible_on allowed B ->
  exists u v, dual_pair allowed K eta u v.
Proof.
move=> eta_gt0 [[ge0 rows columns] zeros].
pose equality (t : I + I + I * I) := if t is inr p then ~~ allowed p.1 p.2 else true.
pose M (t : I + I + I * I) (p : I * I) : R :=
  match t with inl (inl i) => p.1 == i | inl (inr j) => p.2 == j | inr q => p == q end%:R.
pose b (t : I + I + I * I) : R := if t is inr _ then 0 else n.
have slackE t x : slack M b t x = match t with
    | inl (inl i) => \sum_j x (i, j) - n | inl (inr j) => \sum_i x (i, j) - n | inr p => x p end.
  have pairs (f : I * I -> R) : \sum_p f p = \sum_i \sum_j f (i, j).
    by rewrite pair_bigA; apply: eq_bigr => -[].
  rewrite /slack /dot /M; case: t => [[i|j]|p] /=; last by rewrite sum_pick subr0.
    by rewrite pairs exchange_big /=; under eq_bigr do rewrite sum_pick.
  by rewrite pairs /=; under eq_bigr do rewrite sum_pick.
have B_in : inside equality (index_enum _) M b (fun p => B p.1 p.2).
  move=> t _; rewrite slackE /meets; case: t => [[i|j]|p] /=; rewrite ?rows ?columns ?subrr //.
  by case: ifP => // /zeros ->.
have [y [x [form x_in signs]]] :=
  multipliers_exist (index_enum_uniq _) (fun p => K p.1 p.2 / eta) B_in.
pose u i := - eta * y (inl (inl i)); pose v j := - eta * y (inl (inr j)).
have entry i j : primal_on allowed K eta u v i j = x (i, j).
  have pick (T : finType) (f : T -> R) t : \sum_s f s * (t == s)%:R = f t.
    by rewrite -[RHS]sum_pick; apply: eq_bigr => s _; rewrite mulrC eq_sym.
  move: (x_in _ (mem_index_enum (inr (i, j)))) (signs _ (mem_index_enum (inr (i, j)))).
  rewrite slackE /meets /complementary /primal_on /=; case: (allowed i j) => /= [|/eqP -> //].
  have -> : K i j - u i - v j = (x (i, j) - y (inr (i, j))) * eta.
    by rewrite form !big_sumType /M /= !pick /u /v; do 3 move: (y _) => ?; by_algebra.
  move=> x_ge0 /andP [y_ge0]; rewrite mulf_eq0 => /orP [] /eqP ->.
    by rewrite subr0 positive_part_id ?mulfK ?lt0r_neq0 // pmulr_lge0.
  by rewrite positive_part_0 ?mul0r // pmulr_lle0 // subr_le0.
exists u, v; split=> [i|j]; under eq_bigr do rewrite entry; apply/subr0_eq/eqP.
  by have := x_in _ (mem_index_enum (inl (inl i))); rewrite slackE.
by have := x_in _ (mem_index_enum (inl (inr j))); rewrite slackE.
Qed.

Lemma ones_doubly_stochastic : doubly_stochastic (fun _ _ : I => 1 : R).
Proof. by split=> *; rewrite ?sum_all ?mulr1 ?ler01. Qed.

(** * The general problem: any square K, any set of allowed pairs *)

(** If any matrix is feasible, one is optimal. *)
Theorem optimum_on_exists allowed K eta B :
  0 < eta -> feasible_on allowed B -> exists A, optimal_on allowed K eta A.
Proof.
move=> eta_gt0 /(dual_pair_exists K eta_gt0) [u [v duals]].
by eexists; apply: dual_pair_optimal duals.
Qed.

Theorem optimum_on_unique allowed K eta A B :
  0 < eta -> optimal_on allowed K eta A -> optimal_on allowed K eta B -> A =2 B.
Proof.
move=> eta_gt0 optA optB i j; have [u [v duals]] := dual_pair_exists K eta_gt0 optA.1.
by rewrite (dual_pair_determines eta_gt0 duals optA) (dual_pair_determines eta_gt0 duals optB).
Qed.

(** Proposition 2.1 with two duals. Its "if" half is what an exact certificate rests on. *)
Theorem prop_2_1_two_duals allowed K eta A : 0 < eta ->
  optimal_on allowed K eta A <->
  exists u v, dual_pair allowed K eta u v /\ A =2 primal_on allowed K eta u v.
Proof.
move=> eta_gt0; split=> [optA|[u [v [duals same]]]].
  have [u [v duals]] := dual_pair_exists K eta_gt0 optA.1.
  by exists u, v; split; last exact: dual_pair_determines.
exact/(eq_optimal_on same)/dual_pair_optimal.
Qed.

Lemma optimum_growth allowed K eta A B : 0 < eta ->
  optimal_on allowed K eta A -> feasible_on allowed B ->
  squared_distance B A <= objective K eta B - objective K eta A.
Proof.
move=> eta_gt0 /(prop_2_1_two_duals _ _ _ eta_gt0) [u [v [duals form]]] /(growth eta_gt0 duals).
rewrite /objective (eq_squared_distance (fun _ _ => erefl) form).
by rewrite (eq_squared_distance form (fun _ _ => erefl)).
Qed.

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
