(** The block primal also beats the functions that only nearly meet the constraints.

    This carries the theorems over to the paper's competitors, which are square-integrable and meet the
    constraints almost everywhere. Each of those is a limit in mean square of continuous functions
    B >= 0. Their marginal errors tend to zero, and the objective passes to the limit. That last
    argument is not formalised. *)
From DSVerify Require Export Sufficiency.

(** The mean squared distance from 1 of the row means of B, plus that of its column means. *)
Definition marginal_error X (E : space X) (B : X -> X -> R) :=
  E (fun y => (E (fun z => B y z) - 1) ^ 2) + E (fun z => (E (fun y => B y z) - 1) ^ 2).

Lemma nearly_marginal X (E : space X) f B t : integrable E f -> integrable2 E B -> 0 < t ->
  double_mean E (fun y z => f y * B y z) - E f
  <= t * E (fun y => f y ^ 2) + / (4 * t) * E (fun y => (E (fun z => B y z) - 1) ^ 2).
Proof.
move=> f_in B_in t_gt0; pose row y := E (fun z => B y z).
have row_in : integrable E row := member_row_mean B_in.
have -> : double_mean E (fun y z => f y * B y z) = E (fun y => f y * row y).
  by apply: mean_ext => y; apply: mean_scale; in_class.
suff : E (fun y => f y * row y - f y) <= E (fun y => t * f y ^ 2 + / (4 * t) * (row y - 1) ^ 2).
  by linearity.
pointwise => y; have := Rmult_le_pos _ _ (Rlt_le _ _ t_gt0) (pow2_ge_0 (f y - (row y - 1) / (2 * t))).
rewrite (_ : t * _ = t * f y ^ 2 + / (4 * t) * (row y - 1) ^ 2 - (f y * row y - f y)); first lra.
by field; lra.
Qed.

(** If statement 1 of Theorem 3.2 holds, the limit shows that the block primal is the one optimum among
    square-integrable functions. If it fails, the limit still shows that no square-integrable function
    that preserves the subspaces is better. The converse of Theorem 3.5 needs that. *)
Theorem nearly_feasible_competitors X (E : space X) (I : eqType) (part : X -> I) K eta alpha epsilon :
  0 < eta -> symmetric_kernel E K -> measurable_parts E part -> block_dual E part K eta alpha ->
  0 < epsilon -> let A := block_primal part K eta alpha in
  exists2 delta, 0 < delta & forall B, integrable2 E B -> (forall y z, 0 <= B y z) ->
    separates part K alpha \/ (forall y z, part y <> part z -> B y z = 0) ->
    marginal_error E B <= delta ->
    objective E K eta A + squared_distance E B A <= objective E K eta B + epsilon.
Proof.
move=> eta_gt0 kernel parts dual epsilon_gt0 A; have [[K_in _] [alpha_in _]] := (kernel, dual).
pose size := E (fun y => alpha y ^ 2); have size_ge0 : 0 <= size.
  by apply: mean_ge0 => [|y]; [in_class|apply: pow2_ge_0].
pose t := epsilon * eta / (4 * size + 2); have t_gt0 : 0 < t by apply: Rdiv_lt_0_compat; nra.
exists (4 * t ^ 2) => [|B B_in B_ge0 across small]; first nra.
have := objective_expansion eta_gt0 kernel parts dual B_in.
rewrite (@double_swap _ E (fun y z => alpha z * B y z)) -/A; last in_class.
have := nearly_marginal alpha_in B_in t_gt0.
have := nearly_marginal (B := fun z y => B y z) alpha_in (member_transpose B_in) t_gt0.
have : / (4 * t) * marginal_error E B <= t by rewrite Rmult_comm; apply/Rle_div_l; lra.
have : 0 <= double_mean E (fun y z => B y z * multiplier part K alpha y z).
  rewrite /multiplier; apply: double_ge0 => [|y z]; first in_class.
  have := B_ge0 y z; rewrite /slack; case: (same_partP part y z) => [] [differ ->]; first by_signs.
  by case: across => /(_ y z differ); [nra|move=> ->; lra].
rewrite /marginal_error -/size => ? ? ? ?; set terms := _ + (E alpha - _) => expansion.
have : 2 / eta * - (t * (2 * size + 1)) <= 2 / eta * terms.
  by apply: Rmult_le_compat_l; [apply: Rdiv_le_0_compat|rewrite /terms]; lra.
by rewrite (_ : _ * - _ = - epsilon); [lra|rewrite /t; field; lra].
Qed.
