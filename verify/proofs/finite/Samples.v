(** Theorem 3.5 for finite samples: bounds on the duals that need no solver.

    A cluster's own problem has the same row sum t = n eta as the whole one. By Theorem 2.2, lower
    bounds on its duals rule out false connections. They come from each row's level tau_i, which
    sorting that row gives. *)
From DSVerify Require Export Decoupling Kernels.

Section OneCluster.
Variables (R : realFieldType) (I : finType) (K : I -> I -> R) (eta : R).
Implicit Types (alpha tau : I -> R) (lo hi s : R).
Local Notation n := #|I|%:R.

(** How much of row i lies above s. *)
Definition excess i s := \sum_j positive_part (K i j - s).

(** tau_i is the level above which row i holds n eta. *)
Definition row_levels tau := forall i, excess i (tau i) = n * eta.

(** The entries of row i that are above lo, and those that reach s. *)
Definition above lo i := [pred j | lo < K i j].
Definition reaching s i := [pred j | s <= K i j].

(** * Lemmas *)

Lemma positive_part_le (x y : R) : x <= y -> positive_part x <= positive_part y.
Proof. by move=> ordered; rewrite le_maxl positive_part_ge0 le_maxr ordered. Qed.

Lemma le_positive_part (x : R) : x <= positive_part x.
Proof. by rewrite le_maxr lexx. Qed.

Lemma excess_le i s s' : s <= s' -> excess i s' <= excess i s.
Proof. by move=> ordered; apply: ler_sum => j _; rewrite positive_part_le // ler_sub. Qed.

Lemma excess_lt i s s' : s < s' -> 0 < excess i s' -> excess i s' < excess i s.
Proof.
move=> ordered; case: (pickP (above s' i)) => [j /= high _|none]; last first.
  by rewrite {1}/excess big1 ?ltxx // => j _; rewrite positive_part_0 // subr_le0 leNgt [_ < _]none.
rewrite /excess (bigD1 j) // [X in _ < X](bigD1 j) //= ltr_le_add //.
  by rewrite positive_part_id ?subr_ge0 ?ltW // (lt_le_trans _ (le_positive_part _)) // ler_lt_sub.
by apply: ler_sum => k _; rewrite positive_part_le // ler_sub // ltW.
Qed.

Lemma extremes alpha (i : I) : exists least largest, forall j, alpha least <= alpha j <= alpha largest.
Proof.
have [least _ low] := @arg_minP _ _ _ i predT alpha isT.
have [largest _ high] := @arg_maxP _ _ _ i predT alpha isT.
by exists least, largest => j; rewrite low //; apply: high.
Qed.

Lemma sum_counted (P : pred I) (x : R) : \sum_j (if P j then x else 0) = #|P|%:R * x.
Proof. by rewrite -big_mkcond sum_constant. Qed.

Hypothesis eta_gt0 : 0 < eta.

(** * The theorems *)

(** With L and U the least and the largest dual, tau_i - U <= alpha_i <= tau_i - L, and U + L lies
    in any interval that holds the levels. So only the spread U - L is in doubt. *)
Theorem dual_between_levels alpha tau least largest :
  dual_solution K eta alpha -> row_levels tau -> (forall j, alpha least <= alpha j <= alpha largest) ->
  (forall i, tau i - alpha largest <= alpha i <= tau i - alpha least) /\
  tau least <= alpha largest + alpha least <= tau largest.
Proof.
move=> dual levels range; have t_gt0 := mulr_gt0 (count_gt0 R least) eta_gt0.
have lower i : tau i <= alpha i + alpha largest.
  rewrite leNgt; apply/negP => /(@excess_lt i); rewrite levels => /(_ t_gt0); apply/negP.
  rewrite -leNgt -(positive_part_rows i eta_gt0 dual); apply: ler_sum => j _.
  by apply: positive_part_le; have /andP [_ known] := range j; rearrange known.
have upper i : alpha i + alpha least <= tau i.
  have large : n * eta <= excess i (alpha i + alpha least).
    rewrite -(positive_part_rows i eta_gt0 dual); apply: ler_sum => j _.
    by apply: positive_part_le; have /andP [known _] := range j; rearrange known.
  rewrite leNgt; apply/negP => /excess_lt /(_ (lt_le_trans t_gt0 large)).
  by rewrite levels ltNge large.
split=> [i|]; first by rewrite ler_subl_addr ler_subr_addr lower upper.
by rewrite upper addrC lower.
Qed.

(** For a kernel whose diagonal is at most kappa: if no row has more than N entries above the least
    level, every dual lies between tau_i - ceiling and ceiling. *)
Theorem sample_dual_bounds alpha tau (kappa lo N : R) :
  kernel_matrix K -> dual_solution K eta alpha -> row_levels tau ->
  (forall i, [/\ K i i <= kappa, lo <= tau i & #|above lo i|%:R <= N]) ->
  let ceiling := (kappa - n * eta / N) / 2 in
  forall i, tau i - ceiling <= alpha i <= ceiling.
Proof.
move=> kernel dual levels rows ceiling i; have [least [largest range]] := extremes alpha i.
have [between /andP [sum_low _]] := dual_between_levels dual levels range.
have [[diagonal _ few] [_ level_low _]] := (rows largest, rows least).
have top : alpha largest <= ceiling.
  have /(loop_by_count eta_gt0 kernel dual) /andP [_ loop] :
      #|[pred j | 0 < K largest j - alpha largest - alpha j]|%:R <= N.
    apply: le_trans few; rewrite ler_nat; apply/subset_leq_card/subsetP => j; rewrite !inE => active.
    have /andP [known _] := range j.
    by rearrange (ltr_le_add active (ler_add known (ler_add level_low sum_low))).
  rewrite ler_pdivl_mulr ?ltr0n //; move: (n * eta / N) loop => share loop.
  by rearrange (ler_add loop diagonal).
have /andP [low _] := between i; have /andP [_ high] := range i.
by rewrite (le_trans high top) (le_trans _ low) // ler_sub.
Qed.

(** Let the levels lie in [lo, hi]. Every row has at most N entries above lo, and at least M that
    reach hi + g. Whenever K_ik reaches hi + g, at least C points reach it in row i and are above lo
    in row k. Then the duals differ by at most W, provided that W < g. K need not be a kernel. *)
Theorem sample_dual_spread alpha tau (lo hi g N M C : R) :
  dual_solution K eta alpha -> row_levels tau -> 0 < M -> 0 < C ->
  (forall i, [/\ lo <= tau i, tau i <= hi, #|above lo i|%:R <= N & M <= #|reaching (hi + g) i|%:R]) ->
  (forall i k, hi + g <= K i k -> C <= #|[predI reaching (hi + g) i & above lo k]|%:R) ->
  let W := (hi - lo) * (N / C) * (1 + N / M) in
  W < g -> forall i j, alpha i - alpha j <= W /\ (lo - W) / 2 <= alpha i <= (hi + W) / 2.
Proof.
move=> dual levels M_gt0 C_gt0 rows overlaps W narrow i0 j0.
have [least [i range]] := extremes alpha i0.
have [_ /andP [sum_low sum_high]] := dual_between_levels dual levels range.
set U := alpha i in range sum_low sum_high; set L := alpha least in range sum_low sum_high.
have [[level_low _ _ _] [_ level_high few many]] := (rows least, rows i).
pose r := hi - (U + L); pose r' := U + L - lo.
have r_ge0 : 0 <= r by rewrite subr_ge0 (le_trans sum_high).
have r'_ge0 : 0 <= r' by rewrite subr_ge0 (le_trans level_low).
have rise_ge0 j : 0 <= alpha j - L by rewrite subr_ge0; case/andP: (range j).
have fall_ge0 j : 0 <= U - alpha j by rewrite subr_ge0; case/andP: (range j).
suff spread : U - L <= W.
  split; first by rearrange (ler_add spread (addr_ge0 (fall_ge0 i0) (rise_ge0 j0))).
  rewrite ler_pdivr_mulr ?ler_pdivl_mulr ?ltr0n //; apply/andP; split.
    by have := addr_ge0 r'_ge0 (addr_ge0 (rise_ge0 i0) (rise_ge0 i0)); rewrite /r' => known;
      rearrange (ler_add spread known).
  by have := addr_ge0 r_ge0 (addr_ge0 (fall_ge0 i0) (fall_ge0 i0)); rewrite /r => known;
    rearrange (ler_add spread known).
have N_ge0 : 0 <= N by apply: le_trans few.
have width_ge0 : 0 <= hi - lo by move: (addr_ge0 r_ge0 r'_ge0); rewrite addrA subrK.
have g_gt0 : 0 < g.
  apply: le_lt_trans narrow; apply: mulr_ge0; first by rewrite mulr_ge0 // divr_ge0 // ltW.
  by rewrite addr_ge0 ?ler01 // divr_ge0 // ltW.
pose capped j := Num.min (alpha j - L) g; pose near := reaching (hi + g) i.
have capped_ge0 j : 0 <= capped j by rewrite le_minr rise_ge0 ltW.
(* The row of the largest dual leaves little room for its near points to rise above L. *)
have rises : \sum_(j | near j) capped j <= N * r.
  apply: le_trans (ler_wpmul2r r_ge0 few); rewrite -(ler_add2r (n * eta)).
  apply: le_trans (ler_add (lexx _) (_ : excess i hi <= _)); last by rewrite -(levels i) excess_le.
  rewrite -(positive_part_rows i eta_gt0 dual) -sum_counted big_mkcond -!big_split /= -/U.
  apply: ler_sum => j _; case: ifP => [reaches|_].
    have high : 0 < K i j - hi by rearrange (ltr_le_add g_gt0 reaches).
    rewrite (positive_part_id (ltW high)) ifT; last by rearrange (ltr_le_add high width_ge0).
    have : (capped j <= alpha j - L) && (capped j <= g) by rewrite -le_minr.
    case/andP=> by_rise by_cap; rewrite /r; case/orP: (le_total (K i j - U - alpha j) 0).
      move=> /positive_part_0 ->; move: r_ge0; rewrite /r => known.
      by rearrange (ler_add (ler_add by_cap reaches) known).
    by move=> /positive_part_id ->; rearrange by_rise.
  rewrite add0r le_maxl; case: ltP => [_|low]; rewrite addr_ge0 ?positive_part_ge0 // andbT.
    by rewrite /r; rearrange (ler_add (le_positive_part (K i j - hi)) (rise_ge0 j)).
  have := addr_ge0 (addr_ge0 r'_ge0 (rise_ge0 j)) (positive_part_ge0 (K i j - hi)).
  by rewrite /r' => known; rearrange (ler_add low known).
(* So one near point k has almost the least dual. *)
have /card_gt0P [k0 near_k0] : (0 < #|near|)%N by rewrite -(ltr0n R) (lt_le_trans M_gt0).
have [k near_k lowest] := @arg_minP _ _ _ k0 near capped near_k0.
have shared := overlaps i k near_k; have [k_low _ k_few _] := rows k.
have k_rise : alpha k - L <= N * r / M.
  have : capped k <= N * r / M.
    rewrite ler_pdivl_mulr // mulrC (le_trans (ler_wpmul2r (capped_ge0 k) many)) //.
    by apply: le_trans rises; rewrite -sum_constant; apply: ler_sum.
  rewrite le_minl => /orP [//|]; rewrite lt_geF //; apply: le_lt_trans narrow.
  have C_le : 1 <= N / C.
    rewrite ler_pdivl_mulr // mul1r (le_trans shared) // (le_trans _ k_few) // ler_nat.
    by apply/subset_leq_card/subsetP => j /andP [].
  rewrite (mulrC N) -mulrA; apply: ler_pmul; rewrite ?ler_addr ?ler01 ?divr_ge0 ?(ltW M_gt0) //.
  by apply: le_trans (ler_pemulr width_ge0 C_le); move: r'_ge0; rewrite /r /r' => known; rearrange known.
(* Its row leaves little room for the points above lo to fall below U. *)
have falls : \sum_(j | above lo k j) (U - alpha j) <= N * (r' + N * r / M).
  apply: le_trans (ler_pmul (ler0n _ _) (addr_ge0 r'_ge0 (rise_ge0 k)) k_few (ler_add (lexx _) k_rise)).
  rewrite -(ler_add2r (n * eta)) -{1}(levels k) (le_trans (ler_add (lexx _) (excess_le k k_low))) //.
  rewrite -(positive_part_rows k eta_gt0 dual) -sum_counted big_mkcond -!big_split /=.
  apply: ler_sum => j _; rewrite -subr_gt0; case: ltP => [/ltW /positive_part_id|/positive_part_0] ->.
    by rewrite /r'; rearrange (le_positive_part (K k j - alpha k - alpha j)).
  by rewrite ler_add2l positive_part_ge0.
(* A point of both kinds is near U and near L. *)
suff : Num.min (U - L) g <= W by rewrite le_minl (lt_geF narrow) orbF.
have least_ge0 : 0 <= Num.min (U - L) g by rewrite le_minr rise_ge0 ltW.
rewrite -(ler_pmul2l C_gt0) (le_trans (ler_wpmul2r least_ge0 shared)) //.
apply: le_trans (_ : N * r + N * (r' + N * r / M) <= _); last first.
  have := mulr_ge0 (divr_ge0 (sqr_ge0 N) (ltW M_gt0)) r'_ge0.
  by rewrite /W /r /r' => known; rearrange known.
apply: le_trans (ler_add rises falls).
rewrite -sum_counted (big_mkcond near) (big_mkcond (above lo k)) -big_split /=.
apply: ler_sum => j _; rewrite !inE; do 2 case: (boolP (_ _ (K _ j))) => _ /=; rewrite ?addr0 ?add0r //.
by rewrite addr_minl le_minr !le_minl ler_addl fall_ge0 orbT andbT [X in _ <= X]addrC addrA subrK lexx.
Qed.

End OneCluster.

Section Clusters.
Variables (R : realFieldType) (I L : finType) (label : I -> L) (K : I -> I -> R) (eta : R).
Local Notation n := #|I|%:R.

Lemma block_duals_exist : 0 < eta -> symmetric_matrix K -> exists alpha, block_duals label K eta alpha.
Proof.
move=> eta_gt0 symK.
have /fin_all_exists [own duals] l : exists alpha, dual_solution (block label K l) (eta / weight label l) alpha.
  case: (pickP (cluster label l)) => [i _|empty]; last by exists (fun=> 0) => i; have := empty i.
  have own_gt0 := divr_gt0 eta_gt0 (inhabited_weight R i).
  have [A /(prop_2_1 _ own_gt0) [a b|alpha []]] := optimum_exists (block label K l) own_gt0; first exact: symK.
  by exists alpha.
pose alpha i := own (label i) (exist _ i (eqxx _)).
have same l i : part label alpha l i = own l i.
  case: i => i inside; have /eqP named := inside; case: _ / named in inside *.
  by congr (own _ _); apply: val_inj.
by exists alpha => l i; rewrite -(duals l i); apply: eq_bigr => j _; rewrite /primal !same.
Qed.

(** Theorems 3.5 and 3.8 for a sample. Levels and counts are taken inside each cluster. If the entries
    between clusters stay below the sums of the lower bounds on the duals, there are no false
    connections, and two points of a cluster are joined once their entry passes twice its ceiling. *)
Theorem sample_guarantee (tau : I -> R) (kappa lo N : L -> R) A :
  0 < eta -> symmetric_matrix K -> (forall l, kernel_matrix (block label K l)) ->
  (forall i, \sum_(j | label j == label i) positive_part (K i j - tau i) = n * eta) ->
  (forall i, [/\ K i i <= kappa (label i), lo (label i) <= tau i
    & #|[pred j | (label j == label i) && (lo (label i) < K i j)]|%:R <= N (label i)]) ->
  let ceiling l := (kappa l - n * eta / N l) / 2 in
  separates label K (fun i => tau i - ceiling (label i)) -> optimal K eta A ->
  no_false_connections label A /\
  forall i j, label j == label i -> 2 * ceiling (label i) < K i j -> 0 < A i j.
Proof.
move=> eta_gt0 symK kernels levels rows ceiling apart optA.
have [alpha duals] := block_duals_exist eta_gt0 symK.
have bounds i : tau i - ceiling (label i) <= alpha i <= ceiling (label i).
  set l := label i; have share_gt0 : 0 < weight label l :> R := weight_gt0 R label i.
  have same_sum : #|cluster label l|%:R * (eta / weight label l) = n * eta.
    have [? ?] := (count_gt0 R i, cluster_size_gt0 R label i).
    by rewrite card_sig -/(cluster_size label l) /weight; by_algebra.
  rewrite /ceiling -same_sum.
  apply: (sample_dual_bounds (tau := part label tau l) (lo := lo l) (divr_gt0 eta_gt0 share_gt0)
    (kernels l) (duals l) _ _ (exist _ i (eqxx _))) => -[j inside]; have /eqP named := inside.
    by rewrite same_sum -(levels j) named -sum_cluster.
  have [] := rows j; rewrite named => diagonal level few; split=> //; apply: le_trans few.
  rewrite -[X in X <= _]mulr1 -[X in _ <= X]mulr1 -!sum_constant big_mkcondr -sum_cluster.
  by rewrite big_mkcond.
have separated : separates label K alpha.
  move=> i j /apart /le_trans; apply.
  by apply: ler_add; [case/andP: (bounds i)|case/andP: (bounds j)].
have /(block_duals_dual eta_gt0 separated) dual := duals.
have form := dual_solution_determines eta_gt0 symK dual optA.
split=> i j; rewrite form; first by move=> /separated /(primal_eq0 _ _ _ _ eta_gt0).
move=> /eqP same large; rewrite divr_gt0 // positive_part_gt0.
have /andP [_ first] := bounds i; have /andP [_] := bounds j; rewrite same => second.
by rearrange (ltr_le_add large (ler_add first second)).
Qed.

End Clusters.
