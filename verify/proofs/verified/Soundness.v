(** Whatever interval the checker returns is true. *)
From Coq Require Import ZArith Lia.
From DSVerify Require Import Meaning Ball Totals Check Numbers Rows.
Local Open Scope ring_scope.

Section Soundness.
Variables (R : realFieldType) (x : input).
Local Notation t := (tally_of x).
Hypotheses (good_rows : bad_row t = None) (good_columns : bad_columns x t = [::]).
Hypotheses (gamma_gt0 : 0 < of_Q (gamma x) :> R) (dual_unit_gt0 : 0 < of_Q (dual_unit x) :> R).
Hypotheses (plan_unit_gt0 : 0 < of_Q (plan_unit x) :> R) (least_gt0 : 0 < of_Q (least_norm x t) :> R).
Hypotheses (k_whole : is_whole (k_ratio x)) (plan_whole : is_whole (plan_ratio x)).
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
Let B i j := of_Z (plan_entry (cell_at i j)) * of_Q (plan_unit x).
Let point i j := point_of x (constants_of x) i (cell_at i j).
Let points (i : nat) := filter matters (map (point_of x (constants_of x) i) (cells x i)).
Let good := tally_good good_rows.

Lemma scale_gt0 : 0 < S. Proof. by rewrite of_Q_div divr_gt0. Qed.

(** * B is a plan *)

Lemma of_sums_to units required : sums_to x units required -> of_Z units * of_Q (plan_unit x) = of_Q required.
Proof. by move=> /Qeq_bool_eq /(of_Q_eq R) <-; rewrite of_QM of_Q_Z. Qed.

Lemma row_total i : of_Z (sum_of plan_entry (cells x i)) * of_Q (plan_unit x) = \sum_j B i j.
Proof. by rewrite of_sum (sum_row (good i)) // mulr_suml. Qed.

Lemma column_total j : of_Z (total_at j (column_totals t)) * of_Q (plan_unit x) = \sum_i B i j.
Proof.
rewrite (@tally_sum R x (fun t => total_at j (column_totals t)) _ (fun _ _ => total_at_row R _ _ _)); last first.
  exact: total_at_zeros.
rewrite mulr_suml; apply: eq_bigr => i _; congr (_ * _).
rewrite (sum_row (good i)) => [|k _]; last exact: mulr0.
by under eq_bigr do rewrite column_cell_in; apply: (sum_pick (fun k => of_Z (plan_entry (cell_at i k)))).
Qed.

Lemma planB : plan allowed (@sums_a R x) (@sums_b R x) B.
Proof.
have planned i j : may_be_planned (cell_at i j) by have /and4P [_ /planned_everywhere ? _ _] := good i; rewrite /cell_at.
split; first split.
- move=> i j; rewrite pmulr_lge0 // -(of_Z0 R) of_Z_le; move: (planned i j).
  by rewrite /may_be_planned; case: k_entry => // /Z.eqb_eq ->.
- by move=> i; have /and4P [_ _ /of_sums_to] := good i; rewrite row_total.
- move=> j; rewrite -column_total; apply/of_sums_to/negPn/negP => missed.
  suff : nat_of_ord j \in bad_columns x t by rewrite good_columns.
  by rewrite mem_filter missed mem_iota /= add0n.
move=> i j; move: (planned i j); rewrite /may_be_planned /allowed_pair /B.
by case: k_entry => // /Z.eqb_eq -> _; apply: mul0r.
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

Lemma of_plan i j : of_Z (b_of (point i j)) = B i j * S.
Proof. by rewrite [b_of _]/= of_ZM (of_whole R plan_whole) of_QM mulrA. Qed.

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
  (forall tree, field (Tally None Z0 Z0 Z0 Z0 tree) = Z0) ->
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
move=> j /(unlisted_inactive R (good i)); rewrite /point_of [z_of _]/= [k_entry _]/=.
move: (match _ with Some _ => _ | None => _ end) => z inactive.
by rewrite (Z.max_r _ _ inactive) if_same; case: judged => _; rewrite /= idle.
Qed.

Lemma of_radius : of_Q (unscaled x (radius_sum t)) = squared_radius allowed K eta u v B.
Proof.
apply: (@of_field radius_sum radius_term) => // [z inactive|i j].
  by rewrite /radius_term /= (Z.max_r _ _ inactive).
rewrite /radius_term; move: (b_of _) (of_plan i j) => b of_b.
rewrite /square of_ZD !of_ZM !of_ZB of_Z4 of_excess of_b of_slack /matrix_of_duals /primal_on.
case: ifPn => [_|/planB.2 ->]; last by move: (of_Q (scale x)) (positive_part _) => *; by_algebra.
rewrite -[u i + v j - _]opprB positive_part_opp -[K i j - u i - _]addrA -opprD.
by move: (of_Q (scale x)) (B i j) (K i j - _) (positive_part _) (of_Q (gamma x)) gamma_gt0 => *; by_algebra.
Qed.

Lemma of_offset : of_Q (unscaled x (offset_sum t)) = squared_distance C (centre allowed K eta u v B).
Proof.
apply: (@of_field offset_sum offset_term) => // [z inactive|i j].
  by rewrite /offset_term /= (Z.max_r _ _ inactive).
rewrite /offset_term /square of_ZM !of_ZB of_ZD of_excess of_plan of_judged /centre -/W.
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
move=> [[[_ rows _] _] _]; have [[_ rowsB _] _] := planB.
have sum : of_Z (mass t) * of_Q (plan_unit x) = \sum_i \sum_j P i j.
  rewrite (@tally_sum R x mass _ (fun _ _ => of_ZD R _ _)) // mulr_suml.
  by apply: eq_bigr => i _; rewrite row_total rows rowsB.
have pairs : 0 < (height x)%:R * (width x)%:R :> R by rewrite mulr_gt0 ?ltr0n.
have [||ge0 below] := @of_root_below R (let sum := Qmult (inject_Z (mass t)) (plan_unit x) in
    Qdiv (Qmult sum sum) (Qmult (inject_Z (Z.of_nat (height x))) (inject_Z (Z.of_nat (width x)))))
  ((\sum_i \sum_j P i j) ^+ 2 / ((height x)%:R * (width x)%:R)).
- by rewrite of_Q_div !of_QM -!eval_nat of_Q_Z sum.
- by rewrite divr_ge0 ?sqr_ge0 ?ltW.
split; first exact: ge0.
by apply: le_trans below _; rewrite ler_pdivr_mulr // mulrC; have := total_le_norm P; rewrite !card_ord.
Qed.

Lemma interval_sound P : solves R x P ->
  relative_distance_within C P (of_Q (interval x t).1) (of_Q (interval x t).2).
Proof.
move=> optP; have least := least_norm_sound optP.
have ball := optimum_in_ball u v gamma_gt0 planB optP; rewrite -of_radius in ball.
have above q y (same : of_Q q = y) := @of_root_above R q y (eq_ind_r (fun z => y <= z) (lexx y) same).
have large := above _ _ of_norm.
have := interval_from_ball (of_root_above ball) (of_root_below of_offset (squared_norm_ge0 _))
  (above _ _ of_offset) (of_root_below of_norm (squared_norm_ge0 _)) large least least_gt0.
rewrite /interval; move: (least_norm x t) (root_above (unscaled x (norm_sum t))) least least_gt0 large.
move: (root_above _) (root_above _) (root_below _) (root_below _) => radius far near small l h least l_gt0 large.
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
move=> /and5P [/and3P [m n least] /and3P [eta dual_unit plan_unit] k_whole plan_whole given_whole] result R.
move: m n eta dual_unit plan_unit least; rewrite !precedesE.
move=> m n /(of_positive R) eta /(of_positive R) dual_unit /(of_positive R) plan_unit /(of_positive R) least.
have [P optP] := optimal_plan_exists (@matrix_K R x) eta (planB rows columns plan_unit).
split=> //; exists P; split=> // [P' /(optimal_plan_unique eta)|]; first exact.
have := interval_sound rows columns eta dual_unit plan_unit least k_whole plan_whole given_whole m n optP.
by case: result => <- <-.
Qed.
