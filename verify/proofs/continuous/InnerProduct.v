(** The absolute inner product on a union of subspaces: Theorems 3.5 and 3.8 with their converses,
    the connectivity of each subspace, and Remark 3.6. *)
From Coq Require Export Relation_Operators.
From DSVerify Require Export StandardKernels ConstantDual.

(** * Chains of close points on a sphere *)

Lemma midpoint d (y z : sphere d) : 0 <= dot y z ->
  exists x : sphere d, (1 + dot y z) / 2 <= dot y x /\ (1 + dot y z) / 2 <= dot x z.
Proof.
move=> acute; have := cosine_range y z => ?; pose c := sqrt ((1 + dot y z) / 2).
have c_gt0 : 0 < c by apply: sqrt_lt_R0; lra.
have square : dot y z = 2 * c ^ 2 - 1 by rewrite /c pow2_sqrt; lra.
pose x := scale (/ (2 * c)) (add y z).
have [length [at_y at_z]] : dot x x = 1 /\ dot y x = c /\ dot x z = c.
  by rewrite /x; expand; rewrite (dot_symmetric z y) square; repeat split; field; lra.
by exists (Build_sphere length); rewrite /= at_y at_z; nra.
Qed.

(** Each halving of the arc from y to z at least halves 1 - <y, z>. An obtuse pair goes by way of -y. *)
Lemma sphere_connected d s (y z : sphere d) :
  s < 1 -> clos_trans _ (fun v w : sphere d => s < Rabs (dot v w)) y z.
Proof.
move=> below; set linked := clos_trans _ _.
have halving n (v w : sphere d) : 0 <= dot v w -> 1 - dot v w < 2 ^ n * (1 - s) -> linked v w.
  elim: n v w => [|n IH] v w /= acute close; first by apply: t_step; rewrite Rabs_pos_eq; lra.
  by have [x [? ?]] := midpoint acute; apply: (t_trans _ _ _ x); apply: IH; lra.
have acute (v : sphere d) : 0 <= dot v z -> linked v z.
  move=> ?; have [|n ?] := @archimedean (1 - s) 1; first lra.
  by apply: (halving n) => //; have := poly n 1 Rlt_0_1; rewrite (_ : 1 + 1 = 2); nra.
case: (Rle_dec 0 (dot y z)) => [/acute //|obtuse].
have length : dot (scale (-1) y) (scale (-1) y) = 1 by expand; ring.
apply: (t_trans _ _ _ (Build_sphere length)); [apply: t_step|apply: acute]; rewrite /=; expand; by_signs.
Qed.

Section InnerProduct.
Variables (Phi : arrangement) (E : space (point Phi)) (eta : R) (alpha : subspaces Phi -> R).
Hypotheses (uniform : uniform_mixture E) (eta_gt0 : 0 < eta) (inverses : rho_inverses eta alpha).
Local Notation K := inner_product_kernel.
Local Notation A0 := (cap_affinity eta alpha).

Lemma inverse_below_half l : alpha l < 1 / 2.
Proof.
by apply/(rho_gt0 _ (dimension_positive l)); rewrite inverses; apply/Rdiv_lt_0_compat/weight_positive.
Qed.

Lemma constant_dual : block_dual E subspace K eta (fun y => alpha (subspace y)).
Proof.
have [integrates _ _] := uniform; split=> [|y]; first exact/integrates/continuous_by_subspace.
rewrite (@mean_ext _ _ _ (fun z => same_part subspace y z * positive_part (K y z - 2 * alpha (subspace y))))
  => [|z].
  rewrite (mean_on_subspace uniform); last by rewrite /inner_product_kernel; continuity.
  have := weight_positive (subspace y) => ?.
  rewrite -[RHS](_ : weight (subspace y) * (eta / weight (subspace y)) = eta); last by field; lra.
  rewrite -inverses -(def_3_3 (local y)); congr (_ * _).
  by apply: same_function => w; rewrite /inner_product_kernel /position basis_isometry.
rewrite /slack; case: (same_partP subspace y z) => [[<- _]|[_ ->]]; last ring.
by congr (_ * positive_part _); ring.
Qed.

Let standard : standard_kernel (@inner_product_kernel Phi) := or_introl erefl.
Let K_in : integrable2 E K :=
  proj1 (continuous_symmetric uniform inner_product_continuous inner_product_symmetric).

(** The dual of subspace l is the constant alpha_l, and no other function is one. *)
Theorem inner_product_dual beta :
  block_dual E subspace K eta beta <-> forall y, beta y = alpha (subspace y).
Proof.
split=> [dual y|/functional_extensionality ->]; last exact: constant_dual.
apply: (continuous_dual_unique uniform standard eta_gt0 (beta := fun y => alpha (subspace y))).
by left; split=> //; apply: constant_dual.
Qed.

Lemma preserves_iff_angle : preserves_subspaces E subspace K eta <-> angle_condition alpha.
Proof.
have [one_two two_three] := thm_3_2 uniform standard eta_gt0 constant_dual.
exact: iff_sym (iff_trans one_two two_three).
Qed.

(** Theorem 3.5. There is an optimum, and every optimum preserves the subspaces. *)
Theorem thm_3_5 : angle_condition alpha ->
  optimal E K eta A0 /\ forall A, optimal E K eta A -> subspace_preserving E subspace A.
Proof.
move=> /(proj1 (thm_3_2 uniform standard eta_gt0 constant_dual)) best; split=> // A best'.
apply: (preserving_almost_everywhere (subspaces_measurable uniform) (proj1 best) (proj1 best')).
  exact: remark_3_1_unique_optimum K_in best best'.
exact: block_primal_preserving.
Qed.

Theorem thm_3_5_converse : preserves_subspaces E subspace K eta -> angle_condition alpha.
Proof. by move=> /preserves_iff_angle. Qed.

Lemma cap_affinity_gt0 y z : 0 < A0 y z <-> subspace y = subspace z /\ 2 * alpha (subspace y) < K y z.
Proof.
have := scaled_block_primal subspace K (fun y => alpha (subspace y)) eta_gt0 y z; rewrite -/(A0 y z) /slack.
case: (same_partP subspace y z) => [[<- ->]|[differ ->]]; move: (A0 y z) (K y z) => a k scaled.
  by split=> [?|[_ ?]]; [split=> //|]; move: scaled; by_signs.
by split=> [|[]] //; nra.
Qed.

(** Theorem 3.8 and its converse. The optimum is almost everywhere a function that joins two points
    exactly when they lie in one subspace l and |<y, z>| > 2 alpha_l. *)
Theorem thm_3_8 A : optimal E K eta A -> subspace_preserving E subspace A ->
  squared_distance E A A0 = 0 /\
  forall y z, 0 < A0 y z <-> subspace y = subspace z /\ 2 * alpha (subspace y) < K y z.
Proof.
move=> best preserving; split; last exact: cap_affinity_gt0.
by apply/(remark_3_1_unique_optimum K_in best)/(proj1 (thm_3_5 _))/thm_3_5_converse; exists A.
Qed.

Lemma cap_affinity_continuous : bounded_continuous2 point_distance point_distance A0.
Proof.
pose dual (y : point Phi) := alpha (subspace y).
have dual_in : bounded_continuous point_distance dual := continuous_by_subspace alpha.
have := @continuous_same_part Phi; have := @inner_product_continuous Phi => ? ?.
by rewrite /cap_affinity -/dual /block_primal /slack; continuity.
Qed.

(** For a continuous optimum, Theorem 3.8 and its converse have no exceptional pairs. *)
Theorem thm_3_8_everywhere A y z : optimal E K eta A -> subspace_preserving E subspace A ->
  bounded_continuous2 point_distance point_distance A ->
  (0 < A y z <-> subspace y = subspace z /\ 2 * alpha (subspace y) < K y z).
Proof.
move=> /thm_3_8 /[apply] [] [equal _] A_in.
by rewrite (continuous_null uniform y z A_in cap_affinity_continuous equal); apply: cap_affinity_gt0.
Qed.

(** The sentence after Theorem 3.8: the connected components of the optimum's graph are the subspaces.
    [clos_trans _ joined y z] says that a finite chain of joined pairs leads from y to z. *)
Theorem subspaces_connected y z : clos_trans _ (fun v w => 0 < A0 v w) y z <-> subspace y = subspace z.
Proof.
split; first by elim=> [v w /cap_affinity_gt0 []|u v w _ -> _].
case: y z => [l v] [k w] /= same; subst k; have := inverse_below_half l => ?.
elim: (@sphere_connected _ (2 * alpha l) v w ltac:(lra)) => [a b close|a b c _ + _]; last exact: t_trans.
by apply/t_step/cap_affinity_gt0; rewrite /inner_product_kernel /position /= basis_isometry.
Qed.

End InnerProduct.

(** * Remark 3.6 *)

Lemma rho_inverses_exist Phi eta : 0 < eta -> exists alpha : subspaces Phi -> R, rho_inverses eta alpha.
Proof.
move=> eta_gt0; suff [alpha all] : exists alpha : subspaces Phi -> R,
    forall l, l \in enum (subspaces Phi) -> rho (dimension l) (alpha l) = eta / weight l.
  by exists alpha => l; apply: all; rewrite mem_enum.
elim: (enum _) => [|k rest [alpha known]]; first by exists (fun _ => 0).
have [a [value _ _]] :=
  rho_inverse (dimension_positive k) (Rdiv_lt_0_compat _ _ eta_gt0 (weight_positive k)).
by exists (fun l => if l == k then a else alpha l) => l; rewrite in_cons; case: eqP => [->|_ /known].
Qed.

Section SmallEta.
Variables (Phi : arrangement) (E : space (point Phi)).
Hypothesis uniform : uniform_mixture E.
Local Notation K := (@inner_product_kernel Phi).

(** If no cosine between subspaces exceeds c < 1, then every eta up to the least pi_l rho_(d_l)(c / 2)
    preserves them, and that bound is positive. *)
Theorem remark_3_6_amended c : c < 1 -> (forall y z, subspace y <> subspace z -> K y z <= c) ->
  let small eta := forall l : subspaces Phi, eta <= weight l * rho (dimension l) (c / 2) in
  (exists2 eta, 0 < eta & small eta) /\
  forall eta, 0 < eta -> small eta -> preserves_subspaces E subspace K eta.
Proof.
move=> below apart; split=> [|eta eta_gt0 small].
  pose bound (l : subspaces Phi) := weight l * rho (dimension l) (c / 2).
  exists (foldr (fun l => Rmin (bound l)) 1 (enum (subspaces Phi))) => [|l].
    elim: (enum _) => /= [|l rest]; first lra.
    by apply/Rmin_glb_lt/Rmult_lt_0_compat;
      [apply: weight_positive|apply/(rho_gt0 _ (dimension_positive l)); lra].
  have : l \in enum (subspaces Phi) by rewrite mem_enum.
  elim: (enum _) => //= k rest IH; rewrite in_cons => /predU1P [->|/IH]; first exact: Rmin_l.
  exact/Rle_trans/Rmin_r.
have [alpha inverses] := rho_inverses_exist Phi eta_gt0; have large l : c / 2 <= alpha l.
  have := weight_positive l => ?; apply: (rho_le (dimension_positive l)); rewrite inverses.
    exact: Rdiv_lt_0_compat.
  by apply/Rle_div_l => //; rewrite Rmult_comm.
apply/(preserves_iff_angle uniform eta_gt0 inverses) => y z /apart.
by have := large (subspace y); have := large (subspace z); lra.
Qed.

(** If two subspaces share a line, no eta preserves them, because every alpha_l is below 1/2. *)
Theorem remark_3_6_shared_line (y z : point Phi) eta :
  subspace y <> subspace z -> position y = position z ->
  0 < eta -> ~ preserves_subspaces E subspace K eta.
Proof.
move=> differ shared eta_gt0; have [alpha inverses] := rho_inverses_exist Phi eta_gt0.
move=> /(preserves_iff_angle uniform eta_gt0 inverses) /(_ y z differ).
have below := inverse_below_half eta_gt0 inverses; have := below (subspace y); have := below (subspace z).
by rewrite /inner_product_kernel shared unit_length Rabs_R1; lra.
Qed.

End SmallEta.
