(** Theorem 2.2: there are no false connections exactly when the problem splits by cluster. *)
From DSVerify Require Export Clusters Optimality.

Section Decoupling.
Variables (R : realFieldType) (I : finType) (L : eqType) (label : I -> L).
Implicit Types (A K : I -> I -> R) (alpha : I -> R) (eta : R).
Local Notation n := #|I|%:R.

(** * Lemmas *)

Lemma sum_cluster l (f : I -> R) : \sum_(j : cluster label l) f (val j) = \sum_(j | label j == l) f j.
Proof.
rewrite [RHS](reindex_omap (val : cluster label l -> I) insub) => [|i inside]; last first.
  by rewrite insubT.
by apply: eq_bigl => j; rewrite valK eqxx (valP j).
Qed.

Lemma cluster_size_gt0 i : 0 < cluster_size label (label i) :> R.
Proof. by rewrite ltr0n; apply/card_gt0P; exists i; rewrite inE. Qed.

Lemma weight_gt0 i : 0 < weight label (label i) :> R.
Proof. by rewrite divr_gt0 ?cluster_size_gt0 ?(count_gt0 _ i). Qed.

Lemma inhabited_weight l (i : cluster label l) : 0 < weight label l :> R.
Proof. by case: i => i /eqP <-; apply: weight_gt0. Qed.

Lemma block_primal K eta alpha l i j :
  primal (block label K l) (eta / weight label l) (part label alpha l) i j
  = primal K eta alpha (val i) (val j) * weight label l.
Proof. by rewrite /primal invf_div mulrA mulrAC. Qed.

(** Block duals, in the scale of the whole problem: each row sums to n inside its own cluster. *)
Lemma block_dualsE K eta alpha : block_duals label K eta alpha <->
  forall i, \sum_(j | label j == label i) primal K eta alpha i j = n.
Proof.
have row l (i : cluster label l) :
    \sum_j primal (block label K l) (eta / weight label l) (part label alpha l) i j
      = #|cluster label l|%:R <-> \sum_(j | label j == l) primal K eta alpha (val i) j = n.
  under eq_bigr do rewrite block_primal.
  have -> : #|cluster label l|%:R = n * weight label l :> R.
    by rewrite card_sig mulrC divfK // lt0r_neq0 // (count_gt0 _ (val i)).
  rewrite -mulr_suml sum_cluster; split=> [|-> //].
  exact/mulIf/lt0r_neq0/inhabited_weight.
split=> [duals i|rows l i]; first exact/(row (label i) (exist _ i (eqxx _)))/duals.
by apply/row; case: i => i /= /eqP <-.
Qed.

Lemma separates_primal K eta alpha : 0 < eta ->
  separates label K alpha <-> no_false_connections label (primal K eta alpha).
Proof. by move=> eta_gt0; split=> holds i j /holds /(primal_eq0 _ _ _ _ eta_gt0). Qed.

Lemma row_in_cluster A i : no_false_connections label A ->
  \sum_(j | label j == label i) A i j = \sum_j A i j.
Proof. by move=> clean; apply: big_rmcond => j; rewrite eq_sym => /clean. Qed.

Lemma block_duals_dual K eta alpha : 0 < eta -> separates label K alpha ->
  block_duals label K eta alpha <-> dual_solution K eta alpha.
Proof.
move=> eta_gt0 /(separates_primal _ _ eta_gt0) clean; rewrite block_dualsE.
by split=> rows i; rewrite -(rows i) row_in_cluster.
Qed.

Lemma block_dual_optimal K eta alpha l : 0 < eta -> symmetric_matrix K ->
  block_duals label K eta alpha ->
  optimal (block label K l) (eta / weight label l)
    (primal (block label K l) (eta / weight label l) (part label alpha l)).
Proof.
move=> eta_gt0 symK duals; case: (pickP (cluster label l)) => [i _|empty].
  apply: dual_solution_optimal (duals l) => [|a b]; last exact: symK.
  by rewrite divr_gt0 ?inhabited_weight.
split=> [|B _]; first by split=> i; have := empty i.
by apply: ler_sum => i; have := empty i.
Qed.

(** * Theorem 2.2 *)

Theorem thm_2_2_1_implies_2 K eta : 0 < eta -> symmetric_matrix K ->
  statement_1 label K eta -> statement_2 label K eta.
Proof.
move=> eta_gt0 symK [alpha [duals apart]]; exists (primal K eta alpha).
exists (fun l => primal (block label K l) (eta / weight label l) (part label alpha l)); split.
- exact/dual_solution_optimal/block_duals_dual.
- by move=> l; apply: block_dual_optimal.
- by move=> l i j; rewrite block_primal mulfK // lt0r_neq0 // inhabited_weight.
exact/separates_primal.
Qed.

Theorem thm_2_2_2_implies_3 K eta : 0 < eta -> statement_2 label K eta -> statement_3 label K eta.
Proof.
move=> eta_gt0 [A [solution [optA _ _ clean]]] B optB i j.
by rewrite (optimum_unique eta_gt0 optB optA); apply: clean.
Qed.

Theorem thm_2_2_3_implies_1 K eta : 0 < eta -> symmetric_matrix K ->
  statement_3 label K eta -> statement_1 label K eta.
Proof.
move=> eta_gt0 symK clean; have [A optA] := optimum_exists K eta_gt0.
have /(prop_2_1 _ eta_gt0 symK) [alpha [dual form]] := optA.
have apart : separates label K alpha.
  by apply/(separates_primal _ _ eta_gt0) => i j; rewrite -form; apply: clean.
by exists alpha; split=> //; apply/block_duals_dual.
Qed.

Theorem thm_2_2 K eta : 0 < eta -> symmetric_matrix K ->
  (statement_1 label K eta <-> statement_2 label K eta) /\
  (statement_2 label K eta <-> statement_3 label K eta).
Proof.
move=> eta_gt0 symK; have := thm_2_2_1_implies_2 eta_gt0 symK.
have := thm_2_2_2_implies_3 (K := K) eta_gt0; have := thm_2_2_3_implies_1 eta_gt0 symK.
by tauto.
Qed.

End Decoupling.
