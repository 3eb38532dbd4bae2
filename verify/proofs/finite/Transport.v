(** The optimal plan, for any shape and any sums: it exists, it is unique, it is the matrix of some
    duals, and the duality gap bounds the distance from it. *)
From DSVerify Require Export Norms.
From DSVerify Require Import Multipliers.

Section Transport.
Variables (R : realFieldType) (I J : finType) (allowed : I -> J -> bool) (a : I -> R) (b : J -> R).
Implicit Types (A B K : I -> J -> R) (u : I -> R) (v : J -> R) (eta : R).

(** * Lemmas *)

Lemma eq_optimal_plan K eta A B :
  A =2 B -> optimal_plan allowed a b K eta B -> optimal_plan allowed a b K eta A.
Proof.
move=> same [[[ge0 rows columns] zeros] least]; split=> [|C /least].
  split=> [|i j]; last by rewrite same; apply: zeros.
  by split=> [i j|i|j]; rewrite ?same // -?(rows i) -?(columns j); apply: eq_bigr.
by rewrite /objective (eq_squared_distance same (fun _ _ => erefl)).
Qed.

(** Terms u_i + v_j weigh the same against every plan. *)
Lemma plan_potential u v A :
  (forall i, \sum_j A i j = a i) -> (forall j, \sum_i A i j = b j) ->
  \sum_i \sum_j (u i + v j) * A i j = \sum_i u i * a i + \sum_j v j * b j.
Proof.
move=> rows columns; under eq_bigr do (under eq_bigr do rewrite mulrDl; rewrite big_split /=).
rewrite big_split /= [X in _ + X]exchange_big /=.
by congr (_ + _); apply: eq_bigr => i _; rewrite -mulr_sumr ?rows ?columns.
Qed.

(** On plans the objective and the gap differ by a constant. *)
Lemma objective_by_gap K eta u v A B :
  0 < eta -> plan allowed a b A -> plan allowed a b B ->
  objective K eta B - objective K eta A = gap allowed K eta u v B - gap allowed K eta u v A.
Proof.
move=> eta_gt0; pose P := primal_on allowed K eta u v.
suff shift C : plan allowed a b C -> objective K eta C = gap allowed K eta u v C
    - 2 / eta * (\sum_i u i * a i + \sum_j v j * b j)
    + \sum_i \sum_j ((K i j / eta) ^+ 2 - P i j ^+ 2).
  by move=> /shift -> /shift ->; ring.
move=> [[_ rows columns] zeros]; rewrite -(plan_potential u v rows columns) /gap.
do 2 (rewrite !mulr_sumr -big_split -sumrB -big_split; apply: eq_bigr => ? _ /=).
rewrite /P /primal_on; case: ifPn => [_|/zeros ->]; last by ring.
by rewrite -[u _ + v _ - _]opprB positive_part_opp -[K _ _ - u _ - _]addrA -opprD; by_algebra.
Qed.

Lemma distance_le_gap K eta u v B : 0 < eta -> plan allowed a b B ->
  squared_distance B (primal_on allowed K eta u v) <= gap allowed K eta u v B.
Proof.
move=> /ltW eta_ge0 [[ge0 _ _] _]; rewrite ler_addl mulr_ge0 ?divr_ge0 ?ler0n //.
by do 2 apply: sumr_ge0 => ? _; rewrite mulr_ge0 ?positive_part_ge0.
Qed.

Lemma gap_on_support K eta u v B : (forall i j, B i j != 0 -> 0 <= K i j - u i - v j) ->
  gap allowed K eta u v B = squared_distance B (primal_on allowed K eta u v).
Proof.
move=> active; rewrite /gap big1 ?mulr0 ?addr0 // => i _; apply: big1 => j _.
have [->|/active known] := eqVneq (B i j) 0; first by rewrite mul0r.
by rewrite positive_part_0 ?mulr0 //; rearrange known.
Qed.

Lemma primal_on_active K eta u v i j :
  primal_on allowed K eta u v i j != 0 -> 0 <= K i j - u i - v j.
Proof.
apply: contraR; rewrite -ltNge /primal_on => /ltW /positive_part_0 ->.
by rewrite mul0r if_same.
Qed.

Lemma duals_plan K eta u v : 0 < eta -> plan_duals allowed a b K eta u v ->
  plan allowed a b (primal_on allowed K eta u v).
Proof.
move=> /ltW eta_ge0 [rows columns]; split=> [|i j]; last by rewrite /primal_on => /negbTE ->.
by split=> // i j; rewrite /primal_on; case: ifP; rewrite ?divr_ge0 ?positive_part_ge0.
Qed.

(** Away from the matrix of true duals, the objective grows by at least the squared distance. *)
Lemma growth K eta u v B :
  0 < eta -> plan_duals allowed a b K eta u v -> plan allowed a b B ->
  squared_distance B (primal_on allowed K eta u v)
  <= objective K eta B - objective K eta (primal_on allowed K eta u v).
Proof.
move=> eta_gt0 /(duals_plan eta_gt0) feasP feasB.
rewrite (objective_by_gap K u v eta_gt0 feasP feasB).
rewrite [X in _ - X]gap_on_support; last exact: primal_on_active.
rewrite [X in _ - X]big1 ?subr0 ?distance_le_gap // => i _.
by apply: big1 => j _; rewrite subrr expr0n.
Qed.

Lemma duals_optimal K eta u v : 0 < eta -> plan_duals allowed a b K eta u v ->
  optimal_plan allowed a b K eta (primal_on allowed K eta u v).
Proof.
move=> eta_gt0 duals; split=> [|B feasB]; first exact: duals_plan.
by rewrite -subr_ge0 (le_trans _ (growth eta_gt0 duals feasB)) ?squared_norm_ge0.
Qed.

Lemma duals_determine K eta u v A : 0 < eta -> plan_duals allowed a b K eta u v ->
  optimal_plan allowed a b K eta A -> A =2 primal_on allowed K eta u v.
Proof.
move=> eta_gt0 duals [feasA least]; apply: squared_distance_le0.
rewrite (le_trans (growth eta_gt0 duals feasA)) // subr_le0.
exact/least/duals_plan.
Qed.

(** The constraints are one per row, one per column and one per entry; u and v are the
    multipliers of the first two kinds. *)
Lemma duals_exist K eta B : 0 < eta -> plan allowed a b B ->
  exists u v, plan_duals allowed a b K eta u v.
Proof.
move=> eta_gt0 [[ge0 rows columns] zeros].
pose equality (t : I + J + I * J) := if t is inr p then ~~ allowed p.1 p.2 else true.
pose M (t : I + J + I * J) (p : I * J) : R :=
  match t with inl (inl i) => p.1 == i | inl (inr j) => p.2 == j | inr q => p == q end%:R.
pose goal (t : I + J + I * J) : R := match t with inl (inl i) => a i | inl (inr j) => b j | inr _ => 0 end.
have slackE t x : slack M goal t x = match t with
    | inl (inl i) => \sum_j x (i, j) - a i | inl (inr j) => \sum_i x (i, j) - b j | inr p => x p end.
  have pairs (f : I * J -> R) : \sum_p f p = \sum_i \sum_j f (i, j).
    by rewrite pair_bigA; apply: eq_bigr => -[].
  rewrite /slack /dot /M; case: t => [[i|j]|p] /=; last by rewrite sum_pick subr0.
    by rewrite pairs exchange_big /=; under eq_bigr do rewrite sum_pick.
  by rewrite pairs /=; under eq_bigr do rewrite sum_pick.
have B_in : inside equality (index_enum _) M goal (fun p => B p.1 p.2).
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

(** * Theorems *)

(** If there is a plan, there is an optimal one. *)
Theorem optimal_plan_exists K eta B :
  0 < eta -> plan allowed a b B -> exists A, optimal_plan allowed a b K eta A.
Proof.
move=> eta_gt0 /(duals_exist K eta_gt0) [u [v duals]].
by eexists; apply: duals_optimal duals.
Qed.

Theorem optimal_plan_unique K eta A B :
  0 < eta -> optimal_plan allowed a b K eta A -> optimal_plan allowed a b K eta B -> A =2 B.
Proof.
move=> eta_gt0 optA optB i j; have [u [v duals]] := duals_exist K eta_gt0 optA.1.
by rewrite (duals_determine eta_gt0 duals optA) (duals_determine eta_gt0 duals optB).
Qed.

(** A plan is optimal exactly when it is the matrix of some duals. *)
Theorem optimal_plan_duals K eta A : 0 < eta ->
  optimal_plan allowed a b K eta A <->
  exists u v, plan_duals allowed a b K eta u v /\ A =2 primal_on allowed K eta u v.
Proof.
move=> eta_gt0; split=> [optA|[u [v [duals same]]]].
  have [u [v duals]] := duals_exist K eta_gt0 optA.1.
  by exists u, v; split; last exact: duals_determine.
exact/(eq_optimal_plan same)/duals_optimal.
Qed.

Lemma plan_growth K eta A B : 0 < eta ->
  optimal_plan allowed a b K eta A -> plan allowed a b B ->
  squared_distance B A <= objective K eta B - objective K eta A.
Proof.
move=> eta_gt0 /(optimal_plan_duals _ _ eta_gt0) [u [v [duals form]]] /(growth eta_gt0 duals).
rewrite /objective (eq_squared_distance (fun _ _ => erefl) form).
by rewrite (eq_squared_distance form (fun _ _ => erefl)).
Qed.

(** For any duals and any plan B, the gap bounds the squared errors of both B and the matrix of the
    duals, added together. *)
Theorem plan_gap_bound K eta u v B A :
  0 < eta -> plan allowed a b B -> optimal_plan allowed a b K eta A ->
  squared_distance B A + squared_distance A (primal_on allowed K eta u v)
  <= gap allowed K eta u v B.
Proof.
move=> eta_gt0 feasB optA; have := plan_growth eta_gt0 optA feasB.
rewrite (objective_by_gap K u v eta_gt0 optA.1 feasB) => grows.
by rearrange (ler_add grows (distance_le_gap K u v eta_gt0 optA.1)).
Qed.

End Transport.
