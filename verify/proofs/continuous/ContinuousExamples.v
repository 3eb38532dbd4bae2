(** Each theorem of this folder, applied to values that meet its hypotheses. *)
From DSVerify Require Import Balance NearlyFeasible TwoSubspaces.

(** * One sphere, that of R^3 *)

Lemma absolute_integrable (z : sphere 3) : integrable (polar 2) (fun y => Rabs (dot y z)).
Proof. by in_class. Qed.

Lemma absolute_invariant Q (y z : sphere 3) : orthogonal Q -> Rabs (dot (Q y) (Q z)) = Rabs (dot y z).
Proof. by case=> ->. Qed.

Ltac by_rho_3 := rewrite rho_3; lra.

Example uniform_mean_exists_example := @uniform_mean_exists 3 ltac:(lia).
Example uniform_mean_unique_example :=
  uniform_mean_unique (@polar_integrates 2) (@polar_invariant 2) (continuous_dot (pole 2)).
Example def_3_3_example := def_3_3 (pole 2) (1 / 4).
Example lemma_a_1_example :=
  @lemma_a_1 3 (polar 2) _ 1 (@polar_invariant 2) absolute_integrable absolute_invariant Rlt_0_1.
Example rho_inverse_example := @rho_inverse 3 1 ltac:(lia) Rlt_0_1.
Example lemma_a_1_range_example := @lemma_a_1_range 3 (1 / 4) ltac:(lia) ltac:(by_rho_3).
Example lemma_a_1_range_as_printed_fails_example := lemma_a_1_range_as_printed_fails.
Example remark_3_6_monotone_example := @remark_3_6_monotone 3 3 (1 / 2) (1 / 8) (1 / 25) (3 / 10) (1 / 10)
  ltac:(lia) ltac:(lra) ltac:(right; lra) ltac:(lra) ltac:(by_rho_3) ltac:(by_rho_3).
Example remark_3_7_example :=
  @remark_3_7 3 (8 / 625) (16 / 25) (576 / 625) (2 / 5) (11 / 30) (5 / 12) (3 / 14)
  ltac:(lia) ltac:(lra) ltac:(lra) ltac:(lra)
  ltac:(by_rho_3) ltac:(by_rho_3) ltac:(by_rho_3) ltac:(by_rho_3).
Example remark_3_7_needs_equal_dimensions_example := remark_3_7_needs_equal_dimensions.

(** * Two subspaces of dimension 3 in R^6, at the cosine 3/5

    At eta = 1/25 both duals are 3/10, so the condition of Theorem 3.5 holds with equality. *)

Definition solid_basis (l : bool) (x : vector 3) : vector 6 :=
  let c := if l then 1 else 3 / 5 in let s := if l then 0 else 4 / 5 in
  (c * x.1, (c * x.2.1, (c * x.2.2.1, scale s x))).

Lemma solid_keeps l x y : dot (solid_basis l x) (solid_basis l y) = dot x y.
Proof. by case: l => /=; field. Qed.

Definition solids := two_subspaces solid_keeps.
Definition solid_point l : point solids := @Point solids l (pole 2).
Definition solid_duals (l : subspaces solids) := 3 / 10.

Lemma solids_apart (y z : point solids) : subspace y <> subspace z -> inner_product_kernel y z <= 3 / 5.
Proof.
case: y z => [l v] [k w]; have := cosine_range v w; rewrite /inner_product_kernel.
by case: l k v w => [] [] v w //= ? _; apply: Rabs_le; lra.
Qed.

Lemma solid_angle : angle_condition solid_duals.
Proof. by move=> y z /solids_apart; rewrite /solid_duals; lra. Qed.

Lemma solid_inverses : rho_inverses (1 / 25) solid_duals.
Proof. by move=> l; rewrite /solid_duals /=; by_rho_3. Qed.

Lemma solid_eta : 0 < 1 / 25.
Proof. lra. Qed.

Local Notation uniform := (continuous_space_uniform solids).
Local Notation parts := (subspaces_measurable uniform).
Local Notation standard := (or_introl erefl : standard_kernel (@inner_product_kernel solids)).
Local Notation kernel := (continuous_symmetric uniform inner_product_continuous inner_product_symmetric).
Local Notation continuous_K := (continuous_is_continuous_kernel uniform inner_product_continuous).
Local Notation dual := (constant_dual uniform solid_inverses).
Local Notation best := (proj1 (thm_3_5 uniform solid_eta solid_inverses solid_angle)).

Lemma solid_whole_dual :
  dual_solution (continuous_space solids) inner_product_kernel (1 / 25) (fun y => solid_duals (subspace y)).
Proof. exact/(separated_dual _ _ (part := subspace) solid_angle)/dual. Qed.

Lemma solid_preserving :
  subspace_preserving (continuous_space solids) subspace (cap_affinity (1 / 25) solid_duals).
Proof. exact: block_primal_preserving. Qed.

Example mixture_exists_example := mixture_exists solids.
Example remark_3_1_unique_optimum_example :=
  remark_3_1_unique_optimum (proj1 kernel) best (dual_gives_optimum solid_eta kernel solid_whole_dual).
Example dual_gives_optimum_example := dual_gives_optimum solid_eta kernel solid_whole_dual.
Example thm_3_2_sufficiency_example := thm_3_2_sufficiency solid_eta kernel parts dual.
Example nearly_feasible_competitors_example :=
  nearly_feasible_competitors solid_eta kernel parts dual Rlt_0_1.
Example thm_3_2_any_mean_example :=
  thm_3_2_any_mean solid_eta kernel parts continuous_K inner_product_copositive dual.
Example unique_dual_any_mean_example := unique_dual_any_mean solid_eta kernel parts continuous_K
  (solid_point true) inner_product_copositive (or_introl (conj dual dual)).
Example thm_3_2_example := thm_3_2 uniform standard solid_eta dual.
Example continuous_dual_unique_example := continuous_dual_unique uniform standard solid_eta
  (solid_point true) (or_intror (conj solid_whole_dual solid_whole_dual)).
Example inner_product_dual_example := inner_product_dual uniform solid_eta solid_inverses (fun _ => 3 / 10).
Example thm_3_5_example := thm_3_5 uniform solid_eta solid_inverses solid_angle.
Example thm_3_5_converse_example :=
  thm_3_5_converse uniform solid_eta solid_inverses (ex_intro2 _ _ _ best solid_preserving).
Example thm_3_8_example := thm_3_8 uniform solid_eta solid_inverses best solid_preserving.
Example thm_3_8_everywhere_example := thm_3_8_everywhere uniform solid_eta solid_inverses
  (solid_point true) (solid_point false) best solid_preserving (cap_affinity_continuous _ _).
Example subspaces_connected_example :=
  subspaces_connected solid_eta solid_inverses (solid_point true) (solid_point false).
Example remark_3_6_amended_example := @remark_3_6_amended _ _ uniform (3 / 5) ltac:(lra) solids_apart.

(** * Two planes, and two lines *)

Local Notation planes := (continuous_space_uniform two_planes).
Local Notation lines := (continuous_space_uniform two_lines).

Example remark_3_6_shared_line_example :=
  @remark_3_6_shared_line _ _ planes (shared_point true) (shared_point false) 1
    ltac:(done) shared_position Rlt_0_1.
Example remark_3_6_as_printed_fails_example := remark_3_6_as_printed_fails planes Rlt_0_1.

Lemma line_eta : 0 < 1 / 16.
Proof. lra. Qed.

Lemma small_tilt : Rabs (1 / 20) <= 3 / 40.
Proof. by_signs. Qed.

Example remark_3_1_many_duals_example := remark_3_1_many_duals lines small_tilt.
Example thm_3_2_depends_on_the_dual_example := thm_3_2_depends_on_the_dual lines.
Example thm_3_2_any_kernel_example := thm_3_2_any_kernel line_eta (opposite_symmetric lines)
  (subspaces_measurable lines) (continuous_is_continuous_kernel lines opposite_continuous)
  (let: And3 whole _ _ := remark_3_1_many_duals lines small_tilt in ex_intro _ _ whole).

Definition signed_kernel (y z : point two_lines) := dot (position y) (position z).

Lemma signed_symmetric : symmetric_kernel (continuous_space two_lines) signed_kernel.
Proof.
by apply: (continuous_symmetric lines) => [|y z]; [rewrite /signed_kernel; continuity|apply: dot_symmetric].
Qed.

Lemma signed_definite : positive_semidefinite signed_kernel.
Proof.
move=> terms; apply: Rle_trans (gram_ge0 (fun a : R * point two_lines => scale a.1 (position a.2)) terms) _.
by do 2 apply: sum_over_le => ?; rewrite dot_scale; apply: Rle_refl.
Qed.

Lemma signed_dual :
  block_dual (continuous_space two_lines) subspace signed_kernel (1 / 16) (fun _ => 3 / 8).
Proof.
split=> [|y]; first in_class.
rewrite (mean_on_subspace lines) /slack /signed_kernel; last by continuity.
by each_point y; rewrite /=; by_signs.
Qed.

Example definite_kernels_have_loops_example := definite_kernels_have_loops line_eta signed_symmetric
  (subspaces_measurable lines) signed_dual (@Point two_lines true plus_one) signed_definite.
