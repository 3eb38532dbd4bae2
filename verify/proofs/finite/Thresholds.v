(** The two ends of the range of eta: a dense optimum, and the identity. *)
From DSVerify Require Export Optimality.

Section Thresholds.
Variables (R : realFieldType) (I : finType).
Implicit Types (A K : I -> I -> R) (eta : R).
Local Notation n := #|I|%:R.

(** J K J with J = I - 1 1' / n: K less its row and column means, plus its overall mean. *)
Definition centred K i j :=
  K i j - (\sum_b K i b) / n - (\sum_a K a j) / n + (\sum_a \sum_b K a b) / n ^+ 2.

Definition dense_formula K eta i j := 1 + centred K i j / eta.

Lemma dense_formula_duals K eta : 0 < eta -> (forall i j, - centred K i j <= eta) ->
  optimal K eta (dense_formula K eta).
Proof.
move=> eta_gt0 large; pose u i := (\sum_b K i b) / n - eta.
pose v j := (\sum_a K a j) / n - (\sum_a \sum_b K a b) / n ^+ 2.
have form : dense_formula K eta =2 primal_on all_pairs K eta u v.
  move=> i j; rewrite /primal_on /= (_ : K i j - u i - v j = eta - - centred K i j).
    by rewrite positive_part_id ?subr_ge0 // /dense_formula; by_algebra.
  by rewrite /centred /u /v; ring.
apply/optimal_on_all_pairs/prop_2_1_two_duals => //; exists u, v; split=> //.
split=> k; under eq_bigr do rewrite -form.
  rewrite big_split -mulr_suml big_split !sumrB -!mulr_suml /= !sum_all.
  by rewrite (exchange_big _ _ _ _ _ K) /=; have ? := count_gt0 R k; by_algebra.
rewrite big_split -mulr_suml big_split !sumrB -!mulr_suml /= !sum_all.
by have ? := count_gt0 R k; by_algebra.
Qed.

(** With eta_dense the largest entry of -JKJ, the optimum is 1 1' + JKJ / eta exactly when
    eta >= eta_dense, and has no zero entry exactly when eta > eta_dense. K is any square matrix. *)
Theorem dense_threshold K eta A : 0 < eta -> optimal K eta A ->
  (A =2 dense_formula K eta <-> forall i j, - centred K i j <= eta) /\
  ((forall i j, 0 < A i j) <-> forall i j, - centred K i j < eta).
Proof.
move=> eta_gt0 optA; have [[ge0 rows columns] _] := optA.
have scaled i j : dense_formula K eta i j = (eta - - centred K i j) / eta.
  by rewrite /dense_formula; by_algebra.
have formula : (forall i j, - centred K i j <= eta) -> A =2 dense_formula K eta.
  by move/(dense_formula_duals eta_gt0); apply: optimum_unique.
split; split=> //.
- by move=> form i j; have := ge0 i j; rewrite form scaled pmulr_lge0 ?invr_gt0 // subr_ge0.
- move=> positive i j.
  have /optimal_on_all_pairs /(prop_2_1_two_duals _ _ _ eta_gt0) [u [v [_ form]]] := optA.
  have entry a b : K a b = eta * A a b + u a + v b.
    by have := positive a b; rewrite form => /(positive_entry eta_gt0) <-; ring.
  have row a : \sum_b K a b = eta * n + n * u a + \sum_b v b.
    by under eq_bigr do rewrite entry; rewrite !big_split /= -mulr_sumr rows sum_all.
  have column : \sum_a K a j = eta * n + \sum_a u a + n * v j.
    by under eq_bigr do rewrite entry; rewrite !big_split /= -mulr_sumr columns sum_all.
  rewrite /centred (eq_bigr _ (fun a _ => row a)) row column entry.
  rewrite !big_split /= -[\sum_a n * u a]mulr_sumr !sum_all; have ? := count_gt0 R i.
  by rearrange (mulr_gt0 eta_gt0 (positive i j)).
move=> large i j; rewrite formula => [|a b]; last exact: ltW.
by rewrite scaled divr_gt0 ?subr_gt0.
Qed.

(** The optimum is n times the identity exactly when K_ii + K_jj - 2 K_ij >= 2 n eta off the
    diagonal. *)
Theorem identity_threshold K eta : 0 < eta -> symmetric_matrix K ->
  optimal K eta (fun i j => (j == i)%:R * n) <->
  forall i j, i != j -> 2 * n * eta <= K i i + K j j - 2 * K i j.
Proof.
move=> eta_gt0 symK; rewrite prop_2_1 //; split=> [[alpha [_ form]] i j distinct|small].
  have diagonal k : K k k = eta * n + alpha k + alpha k.
    have := form k k; rewrite eqxx mul1r => value; have := count_gt0 R k.
    by rewrite value => /(positive_entry eta_gt0) <-; ring.
  have /esym := form i j; rewrite eq_sym (negbTE distinct) mul0r.
  move=> /(primal_eq0 _ _ _ _ eta_gt0) known; rewrite !diagonal.
  by rearrange (ler_add known known).
pose alpha i := (K i i - n * eta) / 2.
have form i j : (j == i)%:R * n = primal K eta alpha i j.
  have [->|distinct] := eqVneq j i.
    rewrite /primal (_ : K i i - _ - _ = n * eta); last by rewrite /alpha; by_algebra.
    by rewrite positive_part_id ?mulr_ge0 ?(ltW eta_gt0) //=; by_algebra.
  rewrite mul0r; apply/esym/primal_eq0 => //; rewrite symK -(ler_pmul2l (ltr0Sn R 1)) /alpha.
  by rearrange (small j i distinct).
by exists alpha; split=> // i; under eq_bigr do rewrite -form; rewrite sum_pick.
Qed.

End Thresholds.
