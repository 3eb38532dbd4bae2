(** Theorem 3.2 in the paper's own setting: a union of subspaces, with a continuous positive
    semidefinite kernel or the absolute inner product. *)
From DSVerify Require Export Mixture.

Lemma gram_ge0 T d (v : T -> vector d) terms :
  0 <= sum_over terms (fun a => sum_over terms (fun b => dot (v a) (v b))).
Proof.
pose total := foldr (fun a => add (v a)) (origin d) terms.
have sum x : dot total x = sum_over terms (fun a => dot (v a) x).
  by rewrite /total; elim: (terms) => /= [|a rest <-]; rewrite ?dot_origin ?dot_add_l.
apply: Rle_trans (dot_ge0 total) _; rewrite sum; apply/Req_le/sum_over_ext => a.
by rewrite dot_symmetric sum; apply: sum_over_ext => b; apply: dot_symmetric.
Qed.

Section Kernels.
Context {Phi : arrangement}.
Local Notation K := (@inner_product_kernel Phi).

Lemma inner_product_continuous : bounded_continuous2 point_distance point_distance K.
Proof. by rewrite /inner_product_kernel; continuity. Qed.

Lemma inner_product_symmetric y z : K y z = K z y.
Proof. by rewrite /inner_product_kernel dot_symmetric. Qed.

(** Give each z the sign s with <y, s z> >= 0. The centred kernel is at least <y - s z, y - s' z'>. *)
Lemma inner_product_copositive : centred_copositive K.
Proof.
move=> y w points w_ge0; pose sign z := if Rcase_abs (dot (position y) (position z)) then -1 else 1.
apply: Rle_trans (gram_ge0
  (fun z => scale (w z) (add (position y) (scale (- sign z) (position z)))) points) _.
apply: sum_over_le => z; apply: sum_over_le => z'; rewrite dot_scale; apply: Rmult_le_compat_l;
  first exact: Rmult_le_pos.
rewrite /centred /inner_product_kernel /sign; expand;
  rewrite Rabs_R1 (dot_symmetric (position z) (position y)).
by rewrite /Rabs; do 3 case: Rcase_abs => /= ?; lra.
Qed.

Lemma standard_facts (E : space (point Phi)) L : uniform_mixture E -> standard_kernel L ->
  [/\ symmetric_kernel E L, continuous_kernel E subspace L & centred_copositive L].
Proof.
move=> uniform standard; have [? ? ?] : [/\ bounded_continuous2 point_distance point_distance L,
    forall y z, L y z = L z y & centred_copositive L].
  case: standard => [->|[? ? ?]]; last by split=> //; apply: definite_copositive.
  exact: And3 inner_product_continuous inner_product_symmetric inner_product_copositive.
by split; [apply: continuous_symmetric|apply: continuous_is_continuous_kernel|].
Qed.

End Kernels.

Section Theorems.
Variables (Phi : arrangement) (E : space (point Phi)) (K : point Phi -> point Phi -> R) (eta : R).
Hypotheses (uniform : uniform_mixture E) (standard : standard_kernel K) (eta_gt0 : 0 < eta).

(** Theorem 3.2, for any duals of the subspaces, fixed in advance. *)
Theorem thm_3_2 alpha : block_dual E subspace K eta alpha ->
  let A := block_primal subspace K eta alpha in
  (separates subspace K alpha <-> optimal E K eta A) /\
  (optimal E K eta A <-> preserves_subspaces E subspace K eta).
Proof.
have [kernel ? ?] := standard_facts uniform standard.
exact: (thm_3_2_any_mean eta_gt0 kernel (subspaces_measurable uniform)).
Qed.

(** For these kernels each subspace has at most one dual, and so has the whole problem. *)
Theorem continuous_dual_unique alpha beta y :
  block_dual E subspace K eta alpha /\ block_dual E subspace K eta beta \/
  dual_solution E K eta alpha /\ dual_solution E K eta beta -> alpha y = beta y.
Proof.
have [kernel ? ?] := standard_facts uniform standard.
exact: (unique_dual_any_mean eta_gt0 kernel (subspaces_measurable uniform)).
Qed.

End Theorems.
