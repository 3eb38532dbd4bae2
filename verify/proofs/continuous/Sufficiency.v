(** What holds for every symmetric kernel: the optimum is unique, a dual gives it, and in Theorem 3.2
    statement 1 implies statement 2, which is equivalent to statement 3.

    Everything but uniqueness comes from one identity, [objective_gap]. *)
From DSVerify Require Export MeanCalculus ContinuousProblem.

#[export] Hint Extern 2 (member _ _) =>
  progress unfold block_primal, primal, slack, centred; in_class : members.

Section Marginals.
Variables (X : Type) (E : space X) (A : X -> X -> R) (f : X -> R).
Hypothesis feasible : doubly_stochastic E A.

Lemma row_marginal : double_mean E (fun y z => f y * A y z) = E f.
Proof.
by case: feasible => ? _ rows _; apply: mean_ext => y; rewrite mean_scale ?rows; [ring|in_class].
Qed.

Lemma column_marginal : integrable E f -> double_mean E (fun y z => f z * A y z) = E f.
Proof.
case: feasible => ? _ _ columns ?; rewrite double_swap; last in_class.
by apply: mean_ext => z; rewrite mean_scale ?columns; [ring|in_class].
Qed.

End Marginals.

Lemma squared_distance_ge0 X (E : space X) A B :
  integrable2 E A -> integrable2 E B -> 0 <= squared_distance E A B.
Proof. by move=> ? ?; apply: double_ge0 => [|y z]; [in_class|apply: pow2_ge_0]. Qed.

(** The first half of Remark 3.1. The midpoint of two different optima would be better than both. *)
Theorem remark_3_1_unique_optimum X (E : space X) K eta A B : integrable2 E K ->
  optimal E K eta A -> optimal E K eta B -> squared_distance E A B = 0.
Proof.
move=> K_in [[A_in A_ge0 A_rows A_columns] A_best] [[B_in B_ge0 B_rows B_columns] B_best].
pose M y z := / 2 * (A y z + B y z).
have feasible : doubly_stochastic E M.
  rewrite /M; split=> [|y z|y|z]; [in_class|have := A_ge0 y z; have := B_ge0 y z; lra| |].
    by linearity; rewrite A_rows B_rows; lra.
  by linearity; rewrite A_columns B_columns; lra.
have : objective E K eta M
    = / 2 * (objective E K eta A + objective E K eta B) - / 4 * squared_distance E A B.
  rewrite /objective /squared_distance (@double_ext _ E _ (fun y z =>
    / 2 * ((A y z - K y z / eta) ^ 2 + (B y z - K y z / eta) ^ 2) - / 4 * (A y z - B y z) ^ 2)).
    by linearity.
  by move=> y z; rewrite /M; move: (K y z / eta) => target; field.
by have := A_best M feasible; have := B_best M feasible; have := squared_distance_ge0 A_in B_in; lra.
Qed.

Section Parts.
Variables (X : Type) (I : eqType) (part : X -> I).

Lemma same_partP y z :
  part y = part z /\ same_part part y z = 1 \/ part y <> part z /\ same_part part y z = 0.
Proof. by rewrite /same_part; case: eqP; [left|right]. Qed.

Lemma same_part_1 y z : part y = part z -> same_part part y z = 1.
Proof. by case: (same_partP y z) => [] []. Qed.

Lemma same_part_0 y z : part y <> part z -> same_part part y z = 0.
Proof. by case: (same_partP y z) => [] []. Qed.

Lemma same_part_range y z : 0 <= same_part part y z <= 1.
Proof. by case: (same_partP y z) => [] [_ ->]; lra. Qed.

End Parts.

Section BlockDual.
Variables (X : Type) (E : space X) (I : eqType) (part : X -> I).
Variables (K : X -> X -> R) (eta : R) (alpha : X -> R).
Hypotheses (eta_gt0 : 0 < eta) (kernel : symmetric_kernel E K) (parts : measurable_parts E part).
Hypothesis dual : block_dual E part K eta alpha.

Let K_in := proj1 kernel.
Let alpha_in := proj1 dual.
Local Notation Z := (slack K alpha).
Local Notation A0 := (block_primal part K eta alpha).

Lemma slack_symmetric y z : Z y z = Z z y.
Proof. by rewrite /slack (proj2 kernel y z); ring. Qed.

Lemma block_primal_symmetric y z : A0 y z = A0 z y.
Proof. by rewrite /block_primal slack_symmetric /same_part eq_sym. Qed.

Lemma scaled_block_primal y z : eta * A0 y z = same_part part y z * positive_part (Z y z).
Proof. by rewrite /block_primal; field; lra. Qed.

Lemma block_primal_feasible : doubly_stochastic E A0.
Proof.
have rows y : E (fun z => A0 y z) = 1.
  apply: (Rmult_eq_reg_l eta); last lra.
  by rewrite -mean_scale ?(mean_ext E (scaled_block_primal y)) ?(proj2 dual); [ring|in_class].
split=> [|y z|//|z]; first in_class.
  have := scaled_block_primal y z; have := same_part_range part y z.
  by have := positive_part_ge0 (Z y z); nra.
by rewrite -(rows z); apply: mean_ext => y; apply: block_primal_symmetric.
Qed.

(** The multiplier of the constraint A >= 0: it is [-Z]_+ inside the parts, and -Z across them. *)
Definition multiplier y z := same_part part y z * positive_part (Z y z) - Z y z.

Let multiplier_in : integrable2 E multiplier.
Proof. by rewrite /multiplier; in_class. Qed.

Lemma complementary y z : A0 y z * multiplier y z = 0.
Proof.
by rewrite /block_primal /multiplier; case: (same_partP part y z) => [] [_ ->]; move: (Z y z) => s;
  by_signs.
Qed.

Lemma objective_expansion B : integrable2 E B ->
  objective E K eta B - objective E K eta A0
  = squared_distance E B A0 + 2 / eta * (double_mean E (fun y z => B y z * multiplier y z)
    + (E alpha - double_mean E (fun y z => alpha y * B y z))
    + (E alpha - double_mean E (fun y z => alpha z * B y z))).
Proof.
move=> B_in; have feasible := block_primal_feasible; have [A0_in _ _ _] := feasible.
rewrite {1}/objective {1}/squared_distance (@double_ext _ E _ (fun y z =>
  (A0 y z - K y z / eta) ^ 2 + (B y z - A0 y z) ^ 2 + 2 / eta * (B y z * multiplier y z
  + (alpha y * A0 y z - alpha y * B y z) + (alpha z * A0 y z - alpha z * B y z)))).
  linearity; rewrite (row_marginal _ feasible) (column_marginal feasible) //.
  by rewrite /objective /squared_distance; ring.
move=> y z; rewrite -[B y z * _]Rminus_0_r -(complementary y z) /multiplier -scaled_block_primal /slack.
by field; lra.
Qed.

(** The terms in alpha cancel if B has the right marginals. *)
Lemma objective_gap B : doubly_stochastic E B ->
  objective E K eta B - objective E K eta A0
  = squared_distance E B A0 + 2 / eta * double_mean E (fun y z => B y z * multiplier y z).
Proof.
move=> feasible; have [B_in _ _ _] := feasible.
by rewrite objective_expansion // row_marginal // column_marginal //; ring.
Qed.

Lemma optimal_by_gap B : doubly_stochastic E B -> 0 <= double_mean E (fun y z => B y z * multiplier y z) ->
  objective E K eta A0 <= objective E K eta B.
Proof.
move=> feasible; have [B_in _ _ _] := feasible; have [A0_in _ _ _] := block_primal_feasible.
have := objective_gap feasible; have := squared_distance_ge0 B_in A0_in.
have : 0 < 2 / eta by apply: Rdiv_lt_0_compat; lra.
by nra.
Qed.

Lemma separated_optimal : separates part K alpha -> optimal E K eta A0.
Proof.
move=> separated; split=> [|B feasible]; first exact: block_primal_feasible.
have [B_in B_ge0 _ _] := feasible; apply: optimal_by_gap => //; apply: double_ge0 => [|y z]; first in_class.
apply: Rmult_le_pos => //; rewrite /multiplier /slack.
by case: (same_partP part y z) => [[_ ->]|[/separated ? ->]]; by_signs.
Qed.

Lemma block_primal_preserving : subspace_preserving E part A0.
Proof.
rewrite /subspace_preserving -[RHS](double_constant E); apply: double_ext => y z.
by rewrite /block_primal; case: (same_partP part y z) => [] [_ ->]; lra.
Qed.

(** Among the functions that preserve subspaces, the block primal is the best. *)
Lemma block_primal_best A : doubly_stochastic E A -> subspace_preserving E part A ->
  objective E K eta A0 <= objective E K eta A.
Proof.
move=> feasible preserving; have [A_in A_ge0 _ _] := feasible; apply: optimal_by_gap => //.
have : double_mean E (fun y z => A y z * (1 - same_part part y z) * Z y z) <= 0.
  apply: null_weight => //; [in_class|in_class|move=> y z].
  by have := A_ge0 y z; have := same_part_range part y z; nra.
suff : double_mean E (fun y z => -1 * (A y z * (1 - same_part part y z) * Z y z))
    <= double_mean E (fun y z => A y z * multiplier y z) by linearity; lra.
pointwise => y z; rewrite /multiplier; have := A_ge0 y z.
by case: (same_partP part y z) => [] [_ ->]; move: (Z y z) => s; by_signs.
Qed.

Lemma optimal_iff_preserves : optimal E K eta A0 <-> preserves_subspaces E part K eta.
Proof.
split=> [?|[A [feasible best] preserving]]; first by exists A0 => //; apply: block_primal_preserving.
split=> [|B /best]; first exact: block_primal_feasible.
exact/Rle_trans/block_primal_best.
Qed.

(** Theorem 3.2 for every symmetric kernel and any block dual: 1 implies 2, and 2 is equivalent to 3. *)
Theorem thm_3_2_sufficiency :
  (separates part K alpha -> optimal E K eta A0) /\
  (optimal E K eta A0 <-> preserves_subspaces E part K eta).
Proof. by split; [apply: separated_optimal|apply: optimal_iff_preserves]. Qed.

End BlockDual.

(** * The whole problem, as a problem with one part *)

Definition one_part {X : Type} (y : X) := tt.

Section OnePart.
Variables (X : Type) (E : space X) (K : X -> X -> R) (eta : R) (alpha : X -> R).

Lemma one_part_measurable : measurable_parts E one_part.
Proof. exact: member_constant. Qed.

Lemma one_part_dual : dual_solution E K eta alpha -> block_dual E one_part K eta alpha.
Proof. by case=> ? rows; split=> // y; rewrite -(rows y); apply: mean_ext => z; apply: Rmult_1_l. Qed.

Lemma one_part_primal : block_primal one_part K eta alpha = primal K eta alpha.
Proof. by do 2 apply: functional_extensionality => ?; rewrite /block_primal Rmult_1_l. Qed.

(** Equations (25) to (27) are sufficient for an optimum. *)
Theorem dual_gives_optimum : 0 < eta -> symmetric_kernel E K -> dual_solution E K eta alpha ->
  optimal E K eta (primal K eta alpha).
Proof.
move=> ? ? /one_part_dual ?; rewrite -one_part_primal.
by apply: separated_optimal => //; apply: one_part_measurable.
Qed.

End OnePart.

(** For duals that separate the parts, the equations of the parts are those of the whole problem. *)
Lemma separated_dual X (E : space X) (I : eqType) (part : X -> I) K eta alpha : separates part K alpha ->
  block_dual E part K eta alpha <-> dual_solution E K eta alpha.
Proof.
move=> separated; have same y : E (fun z => same_part part y z * positive_part (slack K alpha y z))
    = E (fun z => positive_part (slack K alpha y z)).
  apply: mean_ext => z; rewrite /slack.
  by case: (same_partP part y z) => [[_ ->]|[/separated ? ->]]; by_signs.
by split=> [] [? rows]; split=> // y; rewrite -(rows y) same.
Qed.
