(** Whatever interval the checker returns is true. *)
From Coq Require Import ZArith Lia.
From DSVerify Require Import Meaning Ball Drift Totals Check Numbers Rows.
Local Open Scope ring_scope.

Section Soundness.
Variables (R : realFieldType) (x : input).
Local Notation t := (tally_of x).
Hypotheses (good_rows : bad_row t = None) (good_columns : bad_columns x t = [::]).
Hypotheses (gamma_gt0 : 0 < of_Q (gamma x) :> R) (dual_unit_gt0 : 0 < of_Q (dual_unit x) :> R).
Hypotheses (plan_unit_gt0 : 0 < of_Q (plan_unit x) :> R) (near_unit_gt0 : 0 < of_Q (unit_of_near x) :> R).
Hypothesis least_gt0 : 0 < of_Q (least_norm x t) :> R.
Hypotheses (k_whole : is_whole (k_ratio x)) (near_whole : is_whole (near_ratio x)).
Hypothesis given_whole : if judged x is Given _ then is_whole (answer_ratio x) else true.
Hypotheses (has_rows : (0 < height x)%nat) (has_columns : (0 < width x)%nat).

Implicit Types (i : 'I_(height x)) (j : 'I_(width x)).
Local Notation of_Z := (of_Z R).
Local Notation of_Q := (@of_Q R).
Local Notation eta := (of_Q (gamma x)).
Local Notation S := (of_Q (scale x)).
Local Notation allowed := (@allowed_pair x).
Local Notation K := (@matrix_K R x).
Local Notation u := (@duals_u R x).
Local Notation v := (@duals_v R x).
Local Notation W := (@matrix_of_duals R x).
Local Notation C := (judged_matrix R x).
Definition matrix_of (entry : cell -> Z) (unit : Q) i j := of_Z (entry (cell_at i j)) * of_Q unit.
Local Notation B := (matrix_of (near_of x) (unit_of_near x)).
Let point i j := point_of x (constants_of x) i (cell_at i j).
Let points (i : nat) := filter matters (map (point_of x (constants_of x) i) (cells x i)).
Let good := tally_good good_rows.

Lemma scale_gt0 : 0 < S. Proof. by rewrite of_Q_div divr_gt0. Qed.

(** * The two matrices of the evidence *)

Section Evidence.
Variables (entry : cell -> Z) (unit : Q).
Hypothesis blank_zero : forall j : nat, entry (blank x j) = Z0.
Local Notation M := (matrix_of entry unit).

Lemma row_total i : of_Z (sum_of entry (cells x i)) * of_Q unit = \sum_j M i j.
Proof. by rewrite of_sum (sum_row (good i)) ?mulr_suml // => j _; rewrite blank_zero. Qed.

Lemma column_total (field : tally -> totals) j :
  (forall t (i : nat), field (add_row x (constants_of x) t i) = foldl (add_cell entry) (field t) (cells x i)) ->
  field (empty_tally x) = column_totals (empty_tally x) ->
  of_Z (total_at j (field t)) * of_Q unit = \sum_i M i j.
Proof.
move=> step start; pose term (i : nat) := \sum_(c <- cells x i) (column c == j)%:R * of_Z (entry c).
rewrite (@tally_sum R x (fun t => total_at j (field t)) term); first last.
- by rewrite start; apply: total_at_zeros.
- by move=> ? ?; rewrite step total_at_row.
rewrite mulr_suml; apply: eq_bigr => i _; congr (_ * _).
rewrite /term (sum_row (good i)) => [|k _]; last by rewrite blank_zero; apply: mulr0.
by under eq_bigr do rewrite column_cell_in; apply: (sum_pick (fun k => of_Z (entry (cell_at i k)))).
Qed.

Lemma plan_for_own_sums : 0 < of_Q unit -> (forall i, all (may_carry entry) (cells x i)) ->
  plan allowed (fun i => \sum_j M i j) (fun j => \sum_i M i j) M.
Proof.
move=> unit_gt0 listed.
have carries i j : may_carry entry (cell_at i j) := carries_everywhere (blank_zero j) (listed i).
split; first split=> //; move=> i j; move: (carries i j); rewrite /may_carry /allowed_pair /matrix_of.
  by rewrite pmulr_lge0 // -(of_Z0 R) of_Z_le; case: k_entry => // /Z.eqb_eq ->.
by case: k_entry => // /Z.eqb_eq -> _; apply: mul0r.
Qed.

End Evidence.

Lemma of_sums_to units required : sums_to x units required -> of_Z units * of_Q (plan_unit x) = of_Q required.
Proof. by move=> /Qeq_bool_eq /(of_Q_eq R) <-; rewrite of_QM of_Q_Z. Qed.

Lemma plan_row i : of_Z (sum_of plan_entry (cells x i)) * of_Q (plan_unit x) = sums_a R i.
Proof. by have /and5P [_ _ _ /of_sums_to] := good i. Qed.

Lemma plan_column j : of_Z (total_at j (column_totals t)) * of_Q (plan_unit x) = sums_b R j.
Proof.
apply/of_sums_to/negPn/negP => missed.
suff : nat_of_ord j \in bad_columns x t by rewrite good_columns.
by rewrite mem_filter missed mem_iota /= add0n.
Qed.

Lemma feasible : plan allowed (@sums_a R x) (@sums_b R x) (matrix_of plan_entry (plan_unit x)).
Proof.
have [|[ge0 _ _] zeros] := @plan_for_own_sums plan_entry _ (fun=> erefl) plan_unit_gt0.
  by move=> i; have /and5P [] := good i.
split=> //; split=> // [i|j]; first by rewrite -plan_row row_total.
by rewrite -plan_column (@column_total plan_entry).
Qed.

Lemma near_blank (j : nat) : near_of x (blank x j) = Z0.
Proof. by rewrite /near_of; case: near_unit. Qed.

Lemma planB : plan allowed (fun i => \sum_j B i j) (fun j => \sum_i B i j) B.
Proof.
apply: (plan_for_own_sums near_blank near_unit_gt0) => i.
by have /and5P [_ + + _ _] := good i; rewrite /near_of; case: near_unit.
Qed.

Lemma of_total_miss :
  of_Q (total_miss x t) = sums_distance (@sums_a R x) (fun i => \sum_j B i j) (@sums_b R x) (fun j => \sum_i B i j).
Proof.
rewrite /total_miss /sums_distance /near_of; case apart: (near_unit x) => [unit|]; last first.
  have [[_ rows columns] _] := feasible; rewrite of_Q0 /unit_of_near apart.
  by rewrite big1 => [|i _]; [rewrite big1 ?addr0 // => j _; rewrite columns | rewrite rows]; rewrite subrr normr0.
rewrite of_QM of_Q_Z of_ZD mulrDl; congr (_ + _).
  pose term (i : nat) := of_Z (miss x (sum_of near_entry (cells x i)) (sum_of plan_entry (cells x i))).
  rewrite (@tally_sum R x row_misses term) //; last by move=> ? ?; rewrite [row_misses _]/= apart of_ZD.
  by rewrite mulr_suml; apply: eq_bigr => i _; rewrite of_miss plan_row row_total.
rewrite of_sum -[X in iota _ X]subn0 big_mkord mulr_suml; apply: eq_bigr => j _.
by rewrite of_miss plan_column (@column_total near_entry) // => ? ?; rewrite [LHS]/= apart.
Qed.

(** * Each point holds the entries of the matrices, times the scale *)

Lemma of_slack i j : of_Z (z_of (point i j)) = if allowed i j then (K i j - u i - v j) * (S / eta) else 0.
Proof.
rewrite [z_of _]/= /allowed_pair /matrix_K /duals_u /duals_v; case: k_entry => [k|//].
rewrite [isSome _]/= [odflt _ _]/= column_cell_in !of_ZB of_ZM (of_whole R k_whole) !of_Q_div.
by move: (of_Q (gamma x)) (of_Q (dual_unit x)) gamma_gt0 dual_unit_gt0 => *; by_algebra.
Qed.

Lemma of_excess i j : of_Z (Z.max (z_of (point i j)) Z0) = W i j * S.
Proof.
rewrite of_Z_max of_slack /matrix_of_duals /primal_on; case: ifP => _; last by rewrite mul0r positive_part_0.
by rewrite [RHS]mulrAC -[RHS]mulrA /positive_part (maxr_pmull _ _ (ltW (divr_gt0 scale_gt0 gamma_gt0))) mul0r.
Qed.

Lemma of_near i j : of_Z (b_of (point i j)) = B i j * S.
Proof. by rewrite [b_of _]/= of_ZM (of_whole R near_whole) of_QM mulrA. Qed.

Lemma of_judged i j : of_Z (c_of (point i j)) = C i j * S.
Proof.
move: (of_excess i j) given_whole; rewrite /point /point_of [z_of _]/= [c_of _]/= /judged_matrix /answer_ratio.
case: judged => size excess whole_size; last by rewrite of_ZM (of_whole R whole_size) of_QM mulrA.
rewrite -(of_Q_le R) of_Q_Z of_QM excess (ler_pmul2r scale_gt0).
by case: ifP => // _; rewrite mul0r.
Qed.

(** * The three sums *)

Lemma of_field (field : tally -> Z) (term : Check.point -> Z) (F : 'I_(height x) -> 'I_(width x) -> R) :
  (forall t (i : nat), field (add_row x (constants_of x) t i)
    = Z.add (field t) (sum_of term (points i))) ->
  field (empty_tally x) = Z0 ->
  (forall z, Z.le z Z0 -> term (Point z Z0 Z0) = Z0) ->
  (forall i j, of_Z (term (point i j)) = F i j * ((S + S) * (S + S))) ->
  of_Q (unscaled x (field t)) = \sum_i \sum_j F i j.
Proof.
move=> step start idle entries; rewrite of_Q_div of_Q_Z of_QM of_QD.
apply: (canLR (mulfK _)); first by rewrite lt0r_neq0 // mulr_gt0 // addr_gt0 // scale_gt0.
rewrite (@tally_sum R x field (fun i : nat => of_Z (sum_of term (points i)))) //;
  last by move=> ? ?; rewrite step of_ZD.
rewrite mulr_suml; apply: eq_bigr => i _; rewrite of_sum big_filter big_mkcond.
rewrite (eq_bigr (fun p => of_Z (term p))); last first.
  move=> [z b c] _; rewrite /matters /=; case: Z.ltb_spec => // /idle zero.
  by case: Z.eqb_spec => // ->; case: Z.eqb_spec => // ->; rewrite zero.
rewrite big_map (sum_row (good i)).
  by rewrite mulr_suml; apply: eq_bigr => j _; apply: entries.
move=> j /(unlisted_inactive R (good i)); rewrite /point_of near_blank [z_of _]/= [k_entry _]/=.
move: (match _ with Some _ => _ | None => _ end) => z inactive.
by rewrite (Z.max_r _ _ inactive) if_same; case: judged => _; rewrite /= idle.
Qed.

Lemma of_radius : of_Q (unscaled x (radius_sum t)) = squared_radius allowed K eta u v B.
Proof.
apply: (@of_field radius_sum radius_term) => // [z inactive|i j].
  by rewrite /radius_term /= (Z.max_r _ _ inactive).
rewrite /radius_term; move: (b_of _) (of_near i j) => b of_b.
rewrite /square of_ZD !of_ZM !of_ZB of_Z4 of_excess of_b of_slack /matrix_of_duals /primal_on.
case: ifPn => [_|/planB.2 ->]; last by move: (of_Q (scale x)) (positive_part _) => *; by_algebra.
rewrite -[u i + v j - _]opprB positive_part_opp -[K i j - u i - _]addrA -opprD.
by move: (of_Q (scale x)) (B i j) (K i j - _) (positive_part _) (of_Q (gamma x)) gamma_gt0 => *; by_algebra.
Qed.

Lemma of_offset : of_Q (unscaled x (offset_sum t)) = squared_distance C (centre allowed K eta u v B).
Proof.
apply: (@of_field offset_sum offset_term) => // [z inactive|i j].
  by rewrite /offset_term /= (Z.max_r _ _ inactive).
rewrite /offset_term /square of_ZM !of_ZB of_ZD of_excess of_near of_judged /centre -/W.
by move: (of_Q (scale x)) (W i j) (B i j) (C i j) => *; by_algebra.
Qed.

Lemma of_norm : of_Q (unscaled x (norm_sum t)) = squared_norm C.
Proof.
apply: (@of_field norm_sum norm_term) => // i j; rewrite /norm_term /square of_ZM of_ZD of_judged.
by move: (of_Q (scale x)) (C i j) => *; ring.
Qed.

(** * The interval *)

Lemma least_norm_sound P : solves R x P -> norm_at_least P (of_Q (least_norm x t)).
Proof.
move=> [[[_ rows _] _] _].
have sum : of_Z (mass t) * of_Q (plan_unit x) = \sum_i \sum_j P i j.
  rewrite (@tally_sum R x mass _ (fun _ _ => of_ZD R _ _)) // mulr_suml.
  by apply: eq_bigr => i _; rewrite plan_row rows.
have pairs : 0 < (height x)%:R * (width x)%:R :> R by rewrite mulr_gt0 ?ltr0n.
have [||ge0 below] := @of_root_below R (let sum := Qmult (inject_Z (mass t)) (plan_unit x) in
    Qdiv (Qmult sum sum) (Qmult (inject_Z (Z.of_nat (height x))) (inject_Z (Z.of_nat (width x)))))
  ((\sum_i \sum_j P i j) ^+ 2 / ((height x)%:R * (width x)%:R)).
- by rewrite of_Q_div !of_QM -!eval_nat of_Q_Z sum.
- by rewrite divr_ge0 ?sqr_ge0 ?ltW.
split; first exact: ge0.
by apply: le_trans below _; rewrite ler_pdivr_mulr // mulrC; have := total_le_norm P; rewrite !card_ord.
Qed.

Lemma drift_sound P P' : solves R x P ->
  optimal_plan allowed (fun i => \sum_j B i j) (fun j => \sum_i B i j) K eta P' ->
  norm_at_most (fun i j => P' i j - P i j) (of_Q (drift x t)).
Proof.
move=> optP /(optimal_plan_drift gamma_gt0 optP); rewrite -of_total_miss !card_ord /drift; cbv zeta.
move: (total_miss x t) => delta moved; rewrite of_Q_div of_QD of_Q1; set square := Qmult _ _.
have [|ge0 above] := @of_root_above R square (2 * (minn (height x) (width x))%:R * of_Q delta ^+ 2).
  rewrite !of_QM of_QD of_Q1 of_smaller -!eval_nat minElt ltr_nat /minn.
  by case: ifP => _; apply: lexx.
move: (of_Q (root_above square)) ge0 above => root ge0 above; split; first by rewrite divr_ge0 // (ler0n R 2).
apply: le_trans (le_trans moved _).
  by apply: norm_monotone => i j; rewrite -sqrrN opprB.
move: (of_Q delta) above => d above.
by rewrite !expr_div_n mulrA ler_pmul2r // invr_gt0 exprn_gt0 // (ltr0Sn R 1).
Qed.

(** The optimum for B's own sums is in the ball, and the true one is near that. *)
Lemma widened_ball P : solves R x P ->
  norm_at_most (fun i j => P i j - centre allowed K eta u v B i j)
    (of_Q (Qplus (root_above (unscaled x (radius_sum t))) (drift x t))).
Proof.
move=> optP; have [P' optP'] := optimal_plan_exists K gamma_gt0 planB.
have ball := optimum_in_ball u v gamma_gt0 planB optP'; rewrite -of_radius in ball.
rewrite of_QD; apply: (difference_at_most (of_root_above ball) (drift_sound optP optP')) => i j.
by move: (centre _ _ _ _ _ _ _ _) => middle; ring.
Qed.

Lemma interval_sound P : solves R x P ->
  relative_distance_within C P (of_Q (interval x t).1) (of_Q (interval x t).2).
Proof.
move=> optP; have least := least_norm_sound optP.
have above q y (same : of_Q q = y) := @of_root_above R q y (eq_ind_r (fun z => y <= z) (lexx y) same).
have large := above _ _ of_norm.
have := interval_from_ball (widened_ball optP) (of_root_below of_offset (squared_norm_ge0 _))
  (above _ _ of_offset) (of_root_below of_norm (squared_norm_ge0 _)) large least least_gt0.
rewrite /interval; move: (least_norm x t) (root_above (unscaled x (norm_sum t))) least least_gt0 large.
move: (Qplus _ (drift x t)) => radius.
move: (root_above _) (root_below _) (root_below _) => far near small l h least l_gt0 large.
rewrite /positive_part -[X in Num.max _ X](of_Q0 R) -!of_QD -!of_QB -!of_larger -!of_Q_div; cbv zeta; cbn [fst snd].
case kind: (judged x) => [size|//]; rewrite of_smaller; have [[[P_ge0 _ _] _] _] := optP.
apply: (interval_from_signs _ P_ge0 large least l_gt0); last first.
  by apply: of_root_above; rewrite of_QD of_QM of_Q_div of_Q1.
move=> i j; rewrite /judged_matrix kind; case: ifP => // _; rewrite /matrix_of_duals /primal_on.
by case: ifP; rewrite // divr_ge0 ?positive_part_ge0 ?ltW.
Qed.

End Soundness.

Theorem verified_check_sound x low high : check x = Interval low high -> is_true_interval x low high.
Proof.
rewrite /check; case rows: bad_row => //; case columns: bad_columns => //; case: ifP => //.
move=> /and5P [/and3P [m n least] /and4P [eta dual_unit plan_unit near_unit] k_whole near_whole given_whole] result R.
move: m n eta dual_unit plan_unit near_unit least; rewrite !precedesE => m n /(of_positive R) eta.
move=> /(of_positive R) dual_unit /(of_positive R) plan_unit /(of_positive R) near_unit /(of_positive R) least.
have [P optP] := optimal_plan_exists (@matrix_K R x) eta (feasible rows columns plan_unit).
split=> //; exists P; split=> // [P' /(optimal_plan_unique eta)|]; first exact.
have := interval_sound rows columns eta dual_unit plan_unit near_unit least k_whole near_whole given_whole m n optP.
by case: result => <- <-.
Qed.
