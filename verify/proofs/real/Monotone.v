(** Remark 3.4: rho_d(alpha) decreases in alpha and in d, strictly until it is zero at alpha = 1/2. *)
From DSVerify Require Export Rho.

Lemma near_the_pole alpha bound : alpha < 1 / 2 -> 0 < bound <= PI / 2 ->
  exists2 angle, 0 < angle <= bound & forall t, 0 < t < angle -> 2 * alpha < cos t.
Proof.
move=> small range; pose s := Rmax (2 * alpha) 0.
have s_range : 0 <= s < 1 /\ 2 * alpha <= s by rewrite /s /Rmax; case: Rle_dec; lra.
have angle : 0 < acos s < PI by apply: acos_bound_lt; lra.
exists (Rmin (acos s) bound) => [|t]; first by rewrite /Rmin; case: Rle_dec; lra.
move=> within; have := Rmin_l (acos s) bound => ?.
have : cos (acos s) < cos t by apply: cos_decreasing_1; lra.
by rewrite cos_acos; lra.
Qed.

(** f <= g over the hemisphere, and f < g near its pole. *)
Lemma hemisphere_lt (f g : R -> R) angle : (forall t, continuous f t) -> (forall t, continuous g t) ->
  0 < angle <= PI / 2 -> (forall t, 0 < t < PI / 2 -> f t <= g t /\ (t < angle -> f t < g t)) ->
  RInt f 0 (PI / 2) < RInt g 0 (PI / 2).
Proof.
move=> smooth_f smooth_g range less.
have int_f a b : ex_RInt f a b by apply: ex_RInt_continuous.
have int_g a b : ex_RInt g a b by apply: ex_RInt_continuous.
rewrite -(RInt_Chasles f 0 angle) // -(RInt_Chasles g 0 angle) //.
apply: Rplus_lt_le_compat; [apply: RInt_lt|apply: RInt_le] => //; try lra.
all: by move=> t within; case: (less t); lra.
Qed.

Lemma falls_in_alpha d alpha beta : (1 <= d)%nat -> alpha < 1 / 2 -> alpha < beta ->
  rho d beta < rho d alpha.
Proof.
move=> _ small less; have := PI_RGT_0 => pi_gt0; rewrite /rho; case: (Nat.eqb d 1).
  by rewrite /Rmax; do 2 case: Rle_dec; lra.
apply: Rmult_lt_compat_r; first exact/Rinv_0_lt_compat/hemisphere_gt0.
case: (near_the_pole alpha (PI / 2) small) => [|angle range active]; first lra.
apply: (hemisphere_lt _ _ angle) => //; [smooth|smooth|move=> t within].
have power : 0 < sin t ^ (d - 2) by apply/pow_lt/sin_gt_0; lra.
by have := active t; rewrite /Rmax; do 2 case: Rle_dec; nra.
Qed.

Lemma falls_from_the_line alpha : alpha < 1 / 2 -> rho 2 alpha < rho 1 alpha.
Proof.
move=> small; have := PI_RGT_0 => pi_gt0.
rewrite /rho /= sine_integral_0 (Rmax_left (1 - _)); last lra.
apply/Rlt_div_l; first lra.
have -> : (1 - 2 * alpha) * (PI / 2) = RInt (fun _ => 1 - 2 * alpha) 0 (PI / 2).
  by rewrite RInt_const /scal /= /mult /=; ring.
apply: (hemisphere_lt _ _ (PI / 2)); [smooth|smooth|lra|move=> t within].
have : cos t < cos 0 by apply: cos_decreasing_1; lra.
by rewrite cos_0 /Rmax; case: Rle_dec; lra.
Qed.

(** One more dimension weights the angle by sin t, which rises where the integrand falls. *)
Lemma falls_in_dimension d alpha : (2 <= d)%nat -> alpha < 1 / 2 -> rho (S d) alpha < rho d alpha.
Proof.
move=> dimension small; have := PI_RGT_0 => pi_gt0; rewrite !rho_integral; try lia.
have -> : (S d - 2 = S (d - 2))%nat by lia.
move: (d - 2)%nat => k; pose f t := Rmax (cos t - 2 * alpha) 0.
have := hemisphere_gt0 k; have := hemisphere_gt0 (S k).
have : sine_integral (S k) (PI / 2) <= sine_integral k (PI / 2).
  apply: RInt_le; try smooth; first lra.
  move=> t within /=; have := SIN_bound t.
  have : 0 <= sin t ^ k by apply/pow_le/sin_ge_0; lra.
  by nra.
set next := sine_integral (S k) _; set total := sine_integral k _ => smaller next_gt0 total_gt0.
pose mean := next / total; have scaled : next = mean * total by rewrite /mean; field; lra.
have mean_range : 0 < mean <= 1 by nra.
pose pivot := asin mean; have at_pivot : sin pivot = mean by apply: sin_asin; lra.
have pivot_range := asin_bound mean; rewrite -/pivot in pivot_range.
have pivot_gt0 : 0 < pivot by apply: sin_increasing_0; rewrite ?sin_0 ?at_pivot; lra.
case: (near_the_pole alpha pivot small) => [|angle range active]; first lra.
have ordered a b : 0 <= a <= b -> b <= PI / 2 -> f b <= f a /\ sin a <= sin b.
  move=> ? ?; split; last by apply: sin_incr_1; lra.
  by apply/Rle_max_compat_r/Rplus_le_compat_r/cos_decr_1; lra.
have : RInt (fun t => 1 * (f t * sin t ^ S k) + - mean * (f t * sin t ^ k)) 0 (PI / 2)
    < RInt (fun t => f pivot * sin t ^ S k + - mean * f pivot * sin t ^ k) 0 (PI / 2).
  apply: (hemisphere_lt _ _ angle); [rewrite /f; smooth|smooth|lra|move=> t within /=].
  have power : 0 < sin t ^ k by apply/pow_lt/sin_gt_0; lra.
  split=> [|near_pole].
    suff : (f t - f pivot) * (sin t - mean) <= 0 by nra.
    case: (Rle_dec t pivot) => side; [case: (ordered t pivot)|case: (ordered pivot t)];
      rewrite ?at_pivot; nra.
  suff : (f t - f pivot) * (sin t - mean) < 0 by nra.
  have : sin t < mean by rewrite -at_pivot; apply: sin_increasing_1; lra.
  have : cos pivot < cos t by apply: cos_decreasing_1; lra.
  by have := active t; rewrite /f /Rmax; do 2 case: Rle_dec; nra.
rewrite !RInt_combination; try (rewrite /f; smooth).
rewrite -/(sine_integral (S k) _) -/(sine_integral k _) -/next -/total {1 2}/f.
move: (RInt _ _ _) (RInt _ _ _) => /= lower upper known.
apply/Rlt_div_l => //; rewrite scaled in known *.
by rewrite (_ : lower / total * _ = mean * lower); [lra|field; lra].
Qed.

Theorem remark_3_4 d alpha : (1 <= d)%nat -> alpha < 1 / 2 ->
  (forall beta, alpha < beta -> rho d beta < rho d alpha) /\
  (forall e, (d < e)%nat -> rho e alpha < rho d alpha).
Proof.
move=> dimension small; split=> [beta|e]; first exact: falls_in_alpha.
have step k : (1 <= k)%nat -> rho (S k) alpha < rho k alpha.
  case: (Nat.eq_dec k 1) => [-> _|? ?]; first exact: falls_from_the_line.
  by apply: falls_in_dimension => //; lia.
by elim=> [|k larger]; [apply: step|apply/Rlt_trans/step; lia].
Qed.
