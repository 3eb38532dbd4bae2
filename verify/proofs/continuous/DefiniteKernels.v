(** For a positive semidefinite kernel, every block dual joins each point to itself: it has loops.

    The proof needs only that the kernel is copositive once centred. *)
From DSVerify Require Export Sufficiency.

(** The centred form is the form of K with one more term, at y, which brings the weights' sum to zero. *)
Lemma definite_copositive X (K : X -> X -> R) : (forall y z, K y z = K z y) ->
  positive_semidefinite K -> centred_copositive K.
Proof.
move=> symmetric definite y w points _.
pose total := sum_over points w; pose row := sum_over points (fun z => w z * K y z).
pose form z := sum_over points (fun z' => w z * w z' * K z z').
have := definite ((- total, y) :: map (fun z => (w z, z)) points); rewrite /= !sum_over_map /=.
rewrite (@sum_over_ext _ _ (fun z => - total * w z * K y z) (fun z => - total * (w z * K y z))) => [|z];
  last ring.
rewrite [X in _ + X](@sum_over_ext _ _ _ (fun z => - total * (w z * K y z) + form z)) => [|z]; last first.
  by rewrite sum_over_map (symmetric z y) /form /=; ring.
rewrite [X in _ -> _ <= X](@sum_over_ext _ _ _
  (fun z => (total * K y y - row) * w z + - total * (w z * K y z) + form z)).
  by rewrite !sum_over_plus !sum_over_scale -/total -/row; lra.
move=> z; rewrite (@sum_over_ext _ _ _ (fun z' =>
  w z * (K y y - K y z) * w z' + - w z * (w z' * K y z') + w z * w z' * K z z')) => [|z'].
  by rewrite !sum_over_plus !sum_over_scale -/total -/row /form; ring.
by rewrite /centred; ring.
Qed.

(** Take the mean of the sum over n independent points. Its n (n - 1) terms off the diagonal each
    have the double mean of G, and they outweigh the n terms on it. *)
Lemma double_mean_of_sums X (E : space X) G : symmetric_kernel E G ->
  (forall points, 0 <= sum_over points (fun y => sum_over points (fun z => G y z))) ->
  0 <= double_mean E G.
Proof.
move=> [G_in symmetric] finite; pose row y := E (fun z => G y z); pose diagonal y := G y y.
have row_in : integrable E row := member_row_mean G_in.
have diagonal_in : integrable E diagonal := member_diagonal G_in.
have sampled n points : 0 <= sum_over points (fun y => sum_over points (fun z => G y z))
    + 2 * INR n * sum_over points row + INR n * E diagonal + INR n * (INR n - 1) * E row.
  elim: n points => [|n IH] points; first by have := finite points; rewrite /=; lra.
  set form := sum_over _ _; pose column x := sum_over points (fun y => G y x).
  have column_in : integrable E column by apply: member_sum_over => y; in_class.
  have <- : E column = sum_over points row by apply: mean_sum_over => y; in_class.
  suff : E (fun _ => 0) <= E (fun x => diagonal x + 2 * column x + 2 * INR n * row x
      + (form + 2 * INR n * E column + INR n * E diagonal + INR n * (INR n - 1) * E row)).
    by linearity; rewrite S_INR; lra.
  pointwise => x; have := IH (x :: points); rewrite /= sum_over_plus (sum_over_ext _ (symmetric x)).
  rewrite [E column]mean_sum_over => [|y]; last in_class.
  by rewrite -/row -/form /column /diagonal; lra.
apply: Rnot_lt_le; rewrite -[double_mean E G]/(E row) => negative.
have [n large] := @archimedean (- E row) (E diagonal) ltac:(lra).
by have := sampled (S n) [::]; rewrite S_INR /=; have := pos_INR n; nra.
Qed.

Section Loops.
Variables (X : Type) (E : space X) (I : eqType) (part : X -> I).
Variables (K : X -> X -> R) (eta : R) (alpha : X -> R).
Hypotheses (eta_gt0 : 0 < eta) (kernel : symmetric_kernel E K) (parts : measurable_parts E part).
Hypothesis dual : block_dual E part K eta alpha.

Let K_in := proj1 kernel.
Let alpha_in := proj1 dual.
Local Notation Z := (slack K alpha).
Local Notation A0 := (block_primal part K eta alpha).

(** Weight the centred kernel by row y of the block primal, p. The duals cancel, and what is left is
    at most Z(y, y) - eta E p^2. Finally E p^2 >= (E p)^2 = 1. *)
Lemma copositive_loops y : centred_copositive K -> eta <= Z y y.
Proof.
move=> copositive; have feasible := block_primal_feasible eta_gt0 kernel parts dual.
have [A0_in A0_ge0 rows _] := feasible; pose p z := A0 y z.
have p_in : integrable E p by rewrite /p; in_class.
have p_ge0 z : 0 <= p z := A0_ge0 y z.
have p_mean : E p = 1 := rows y.
have active z : p z = 0 \/ part y = part z /\ Z y z = eta * p z.
  have := scaled_block_primal part K alpha eta_gt0 y z; rewrite -/(p z) /positive_part /Rmax.
  by case: (same_partP part y z) => [] [? ->]; case: Rle_dec => _ ?; [left|right; split=> //|left|left];
    nra.
have : 0 <= double_mean E (fun z z' => p z * p z' * centred K y z z').
  apply: double_mean_of_sums => [|points]; last exact: copositive.
  by split=> [|z z']; [in_class|rewrite /centred (proj2 kernel z z'); ring].
have : double_mean E (fun z z' => p z * p z' * centred K y z z') <= double_mean E (fun z z' =>
    Z y y * (p z * p z') - eta * (p z ^ 2 * p z') - eta * (p z * p z' ^ 2)
    + eta / 2 * (p z ^ 2 * A0 z z' + p z' ^ 2 * A0 z z')).
  pointwise => z z'; have scaled_ge0 : 0 <= eta * A0 z z' by have := A0_ge0 z z'; nra.
  case: (active z) => [->|[same at_z]]; first nra.
  case: (active z') => [->|[same' at_z']]; first nra.
  have -> : centred K y z z' = Z y y - eta * p z - eta * p z' + Z z z'.
    by rewrite -at_z -at_z' /centred /slack; ring.
  have : Z z z' <= eta * A0 z z'.
    by rewrite scaled_block_primal // same_part_1 -?same // Rmult_1_l; apply: Rmax_l.
  have := Rmult_le_pos _ _ (p_ge0 z) (p_ge0 z').
  by have := Rmult_le_pos _ _ scaled_ge0 (pow2_ge_0 (p z - p z')); nra.
have square_in : integrable E (fun z => p z ^ 2) by in_class.
have : E (fun z => 2 * p z - 1) <= E (fun z => p z ^ 2) by pointwise => z; have := pow2_ge_0 (p z - 1); lra.
linearity; rewrite (row_marginal (fun z => p z ^ 2) feasible) (column_marginal feasible square_in).
by rewrite !double_product // p_mean; nra.
Qed.

Theorem definite_kernels_have_loops y : positive_semidefinite K -> eta <= Z y y.
Proof. by move=> /(definite_copositive (proj2 kernel)); apply: copositive_loops. Qed.

End Loops.
