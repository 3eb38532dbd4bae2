(** Remark 3.7: two subspaces of one dimension need a wider angle when their weights are less balanced.

    The largest cosine allowed is the sum of the duals at the weights pi and 1 - pi. A dual has
    1 / rho_d(alpha) = pi / eta, so the remark follows once 1 / rho_d is strictly convex. *)
From DSVerify Require Export ConstantDual.

Lemma mean_value (f f' : R -> R) a b : a < b -> (forall x, a <= x <= b -> is_derive f x (f' x)) ->
  exists2 x, a < x < b & f b - f a = f' x * (b - a).
Proof.
move=> less derivative; have [|x [? ?]] := MVT_cor2 f f' a b less; last by exists x.
by move=> x /derivative /is_derive_Reals.
Qed.

Lemma rises (f f' : R -> R) a b :
  a <= b -> (forall x, a <= x <= b -> is_derive f x (f' x) /\ 0 <= f' x) -> f a <= f b.
Proof.
move=> [less|->] slope; last lra.
have [x ? ?] := mean_value less (fun x range => proj1 (slope x range)).
by have [|_] := slope x; nra.
Qed.

(** A function that lies above a line through each point of its graph has those lines as tangents,
    where their slope is continuous. *)
Lemma supporting_slope (f slope : R -> R) a bound : a < bound -> continuous slope a ->
  (forall x y, x < bound -> f x + slope x * (y - x) <= f y) -> is_derive f a (slope a).
Proof.
move=> inside /filterlim_locally close above; apply/is_derive_Reals => epsilon epsilon_gt0.
have [[delta ?] /= near] := close (mkposreal _ epsilon_gt0).
have step_gt0 : 0 < Rmin delta (bound - a) by by_signs.
exists (mkposreal _ step_gt0) => h nonzero /= /Rmin_Rgt_l [small /Rabs_def2 [? _]].
have /near /Rabs_def2 : Rabs (a + h - a) < delta by rewrite (_ : a + h - a = h) //; ring.
have := above a (a + h) inside; have := above (a + h) a ltac:(lra); rewrite /minus /plus /opp /=.
have : (f (a + h) - f a) / h * h = f (a + h) - f a by field.
by move: (_ / h) => quotient ? ? ? ?; case: (Rdichotomy _ _ nonzero) => ?; apply: Rabs_def1; nra.
Qed.

Section Cap.
Variable k : nat.
Local Notation area := (sine_integral k).

(** The integral of cos t - s over the cap of angular radius phi, whose [area] is the integral of 1. *)
Let volume phi s := sin phi ^ S k / INR (S k) - s * area phi.

Let k_gt0 : 0 < INR (S k) := lt_0_INR _ (Nat.lt_0_succ k).

Lemma area_derivative phi : is_derive area phi (sin phi ^ k).
Proof.
apply: (is_derive_RInt (fun t => sin t ^ k) _ 0); last smooth.
by apply: filter_forall => x; apply: RInt_correct; smooth.
Qed.

Lemma area_gt0 phi : 0 < phi <= PI / 2 -> 0 < area phi.
Proof. by move=> ?; apply: RInt_gt_0; [lra|move=> t ?; apply/pow_lt/sin_gt_0; lra|smooth]. Qed.

Ltac differentiate x :=
  let known := fresh in have known := area_derivative x; auto_derive;
  [repeat split; first [by eexists; exact: known|lra]|rewrite (is_derive_unique _ _ _ known)].

Lemma area_per_rim t phi : 0 < t <= phi -> phi <= PI / 2 -> area t * sin phi ^ k <= area phi * sin t ^ k.
Proof.
move=> ? ?.
have := PI_RGT_0 => ?; have rim x : t <= x <= phi -> 0 < sin x ^ k by move=> ?; apply/pow_lt/sin_gt_0; lra.
suff : area t / sin t ^ k <= area phi / sin phi ^ k.
  have := rim t ltac:(lra); have := rim phi ltac:(lra) => ? ? /Rle_div_l.
  by move=> /(_ ltac:(done)); rewrite /Rdiv Rmult_assoc (Rmult_comm (/ _)) -Rmult_assoc => /Rle_div_r;
    apply.
apply: (@rises (fun x => area x / sin x ^ k)
  (fun x => (sin x ^ S k - INR k * (cos x * area x)) / sin x ^ S k));
  first lra.
move=> x range; have := rim x range => ?; have sin_gt0 : 0 < sin x by apply: sin_gt_0; lra.
split.
  differentiate x; case: (k) => [|j] /=; field; repeat split; try lra.
  by apply: pow_nonzero; lra.
apply: Rdiv_le_0_compat; last exact: pow_lt.
have : 0 <= volume x (cos x).
  rewrite /volume -cap_integral; apply: RInt_ge_0; [lra|smooth|move=> u ?].
  by apply: Rmult_le_pos; [have := cos_decr_1 u x|apply/pow_le/sin_ge_0]; lra.
have : 0 <= cos x * area x by apply: Rmult_le_pos; [apply: cos_ge_0|apply/Rlt_le/area_gt0]; lra.
have : sin x ^ S k / INR (S k) * INR (S k) = sin x ^ S k by field; lra.
by rewrite /volume; move: (_ / _) => quotient; rewrite S_INR; have := pos_INR k; nra.
Qed.

(** The volume of a cap is log-concave in its height. *)
Lemma log_concave phi : 0 < phi <= PI / 2 -> volume phi (cos phi) * sin phi ^ k <= sin phi * area phi ^ 2.
Proof.
move=> range; pose gap t := sin phi * area phi * area t - sin phi ^ k * volume t (cos t).
have [|t within] := @mean_value gap
  (fun t => sin phi * (area phi * sin t ^ k) - sin t * (area t * sin phi ^ k)) 0 phi (proj1 range).
  by move=> t _; rewrite /gap /volume; differentiate t; rewrite -/(INR (S k)); field; lra.
have -> : gap 0 = 0.
  by rewrite /gap /volume sin_0 pow_i; [rewrite [area 0]RInt_point /zero /=; lra|lia].
have : sin t * (area t * sin phi ^ k) <= sin phi * (area phi * sin t ^ k).
  apply: Rmult_le_compat; [apply: sin_ge_0| |apply: sin_incr_1|apply: area_per_rim]; try lra.
  by apply: Rmult_le_pos; [apply/Rlt_le/area_gt0|apply/pow_le/sin_ge_0]; lra.
by rewrite /gap; nra.
Qed.

Lemma mean_height_rises t phi : 0 < t <= phi -> phi <= PI / 2 ->
  volume t (cos t) / area t <= volume phi (cos phi) / area phi.
Proof.
move=> ? ?; apply: (@rises (fun x => volume x (cos x) / area x)
  (fun x => (sin x * area x ^ 2 - volume x (cos x) * sin x ^ k) / area x ^ 2)) => [|x ?]; first lra.
have range : 0 < x <= PI / 2 by lra.
have := area_gt0 range; have := log_concave range => ? ?; split; last by apply: Rdiv_le_0_compat; nra.
by rewrite /volume; differentiate x; rewrite -/(INR (S k)) -?tech_pow_Rmult; field; lra.
Qed.

(** The angular radius of the cap on which the height exceeds 2 alpha. *)
Let radius alpha := acos (positive_part (2 * alpha)).

Lemma radius_range alpha :
  alpha < 1 / 2 -> 0 < radius alpha <= PI / 2 /\ cos (radius alpha) = positive_part (2 * alpha).
Proof.
move=> ?; rewrite /radius; have : 0 <= positive_part (2 * alpha) < 1 by by_signs.
move: (positive_part _) => s ?; rewrite cos_acos; last lra.
by case: (acos_quadrant s); case: (acos_bound_lt s); lra.
Qed.

Lemma rho_by_radius alpha :
  alpha < 1 / 2 -> rho (S (S k)) alpha = volume (radius alpha) (2 * alpha) / area (PI / 2).
Proof.
move=> /radius_range [range height]; have := PI_RGT_0; have := hemisphere_gt0 k => ? ?.
rewrite (rho_by_angle _ _ (radius alpha)); [|lia|lra|move=> t ?..].
- by rewrite /mean_height /volume [(_ - 2)%nat]/= Nat.sub_0_r [(_ - 1)%nat]/=; field; lra.
- by have := cos_decr_1 t (radius alpha); have := Rmax_l (2 * alpha) 0; rewrite height /positive_part; lra.
have : 0 < cos t < cos (radius alpha) by split; [apply: cos_gt_0|apply: cos_decreasing_1]; lra.
by rewrite height; by_signs.
Qed.

Lemma volume_le_rho phi alpha :
  0 <= phi <= PI / 2 -> volume phi (2 * alpha) / area (PI / 2) <= rho (S (S k)) alpha.
Proof.
move=> ?; have := PI_RGT_0 => ?; rewrite rho_integral; last lia.
rewrite [(_ - 2)%nat]/= Nat.sub_0_r; apply: Rmult_le_compat_r;
  first exact/Rlt_le/Rinv_0_lt_compat/hemisphere_gt0.
have power t : 0 < t < PI / 2 -> 0 <= sin t ^ k by move=> ?; apply/pow_le/sin_ge_0; lra.
rewrite /volume -cap_integral -(RInt_Chasles _ 0 phi (PI / 2)); try smooth.
rewrite -[X in X <= _]Rplus_0_r; apply: Rplus_le_compat; [apply: RInt_le|apply: RInt_ge_0]; try smooth;
  try lra.
all: by move=> t ?; have := power t ltac:(lra); move: (_ ^ k) => ?; by_signs.
Qed.

(** The probability that the height |z_d| exceeds 2 alpha. *)
Definition tail alpha := area (radius alpha) / area (PI / 2).

Lemma tail_gt0 alpha : alpha < 1 / 2 -> 0 < tail alpha.
Proof. by move=> /radius_range [/area_gt0 ? _]; apply/Rdiv_lt_0_compat/hemisphere_gt0. Qed.

Lemma rho_derivative alpha : alpha < 1 / 2 -> is_derive (rho (S (S k))) alpha (- 2 * tail alpha).
Proof.
move=> small.
apply: (supporting_slope (slope := fun a => - 2 * tail a) small) => [|a b /[dup] ? /radius_range [? _]].
  apply: (continuous_comp radius (fun phi => - 2 * (area phi / area (PI / 2)))); last first.
    by apply: ex_derive_continuous; auto_derive; eexists; apply: area_derivative.
  apply: (continuous_comp (fun a => Rmax (2 * a) 0) acos); first smooth.
  by apply/continuity_pt_filterlim/derivable_continuous_pt/derivable_pt_acos; by_signs.
apply: Rle_trans (@volume_le_rho (radius a) b _); last lra.
by rewrite rho_by_radius // /tail /volume; lra.
Qed.

Lemma excess_per_tail a b : a <= b < 1 / 2 -> rho (S (S k)) b / tail b <= rho (S (S k)) a / tail a.
Proof.
move=> ?; have form x : x < 1 / 2 -> rho (S (S k)) x / tail x
    = volume (radius x) (cos (radius x)) / area (radius x) + (positive_part (2 * x) - 2 * x).
  move=> /[dup] /rho_by_radius -> /radius_range [/area_gt0 ? ->]; have := hemisphere_gt0 k => ?.
  by rewrite /tail /volume; field; lra.
rewrite !form; try lra; apply: Rplus_le_compat; last by by_signs.
have [? at_a] := @radius_range a ltac:(lra); have [? at_b] := @radius_range b ltac:(lra).
apply: mean_height_rises; last lra; split; first lra.
by apply: cos_decr_0; try lra; rewrite at_a at_b; by_signs.
Qed.

End Cap.

(** The slope of 1 / rho_d is twice the product of tail / rho_d, which does not fall, and 1 / rho_d,
    which rises. *)
Lemma reciprocal_convex d : (1 <= d)%nat -> exists slope : R -> R,
  (forall a, a < 1 / 2 -> is_derive (fun x => / rho d x) a (slope a)) /\
  (forall a b, a < b < 1 / 2 -> 0 < slope a < slope b).
Proof.
move=> dimension; have positive a := proj2 (rho_gt0 a dimension).
have [q [derivative q_gt0 ratio]] : exists q : R -> R,
    [/\ forall a, a < 1 / 2 -> is_derive (rho d) a (- 2 * q a),
        forall a, a < 1 / 2 -> 0 < q a & forall a b, a <= b < 1 / 2 -> rho d b / q b <= rho d a / q a].
  case: (d) dimension => [|[|k]] ?; [lia| |by exists (tail k); split;
    [apply: rho_derivative|apply: tail_gt0|apply: excess_per_tail]].
  exists (fun _ => 1); rewrite /rho /=; split=> [a small|_ _|a b]; [|lra|by_signs].
  by apply: (supporting_slope (slope := fun _ => - 2 * 1) small) => [|x y];
    [apply: continuous_const|by_signs].
exists (fun a => 2 * / (rho d a / q a * rho d a)); split=> [a small|a b ?].
  have := positive a small; have := q_gt0 a small => ? ?.
  rewrite (_ : 2 * _ = - (- 2 * q a) / rho d a ^ 2); last by field; lra.
  by apply: is_derive_inv; [apply: derivative|lra].
have := positive b ltac:(lra); have := ratio a b ltac:(lra).
have := falls_in_alpha d a b dimension ltac:(lra) ltac:(lra).
have : 0 < rho d b / q b by apply: Rdiv_lt_0_compat; [apply: positive|apply: q_gt0]; lra.
move: (_ / q a) (_ / q b) => u v ? ? ? ?; have order : 0 < v * rho d b < u * rho d a by nra.
have := Rinv_0_lt_compat (u * rho d a) ltac:(lra).
by have := Rinv_lt_contravar (v * rho d b) (u * rho d a) ltac:(nra) ltac:(lra); lra.
Qed.

(** Remark 3.7, for equal dimensions as in Figure 2b. The weight pi' is further from 1/2 than pi. *)
Theorem remark_3_7 d eta pi pi' alpha beta alpha' beta' :
  (1 <= d)%nat -> 0 < eta -> 1 / 2 <= pi < pi' -> pi' < 1 ->
  rho d alpha = eta / pi -> rho d beta = eta / (1 - pi) ->
  rho d alpha' = eta / pi' -> rho d beta' = eta / (1 - pi') -> alpha' + beta' < alpha + beta.
Proof.
move=> dimension eta_gt0 ? ? at_a at_b at_a' at_b'.
have [slope [derivative increasing]] := reciprocal_convex dimension.
have positive p : 0 < p -> 0 < eta / p by apply: Rdiv_lt_0_compat.
have small : alpha' < 1 / 2 by apply/(rho_gt0 _ dimension); rewrite at_a'; apply: positive; lra.
have above : alpha < alpha' by apply: (remark_3_6_monotone _ _ _ eta_gt0 at_a' at_a); [lia|lra|right; lra].
have below : beta' < beta by apply: (remark_3_6_monotone _ _ _ eta_gt0 at_b at_b'); [lia|lra|right; lra].
have middle : beta <= alpha.
  apply: (rho_le dimension); rewrite at_a ?at_b; first by apply: positive; lra.
  by apply/Rmult_le_compat_l/Rinv_le_contravar; lra.
have [|x ?] := @mean_value (fun x => / rho d x) slope _ _ above.
  by move=> ? ?; apply: derivative; lra.
have [|y ?] := @mean_value (fun x => / rho d x) slope _ _ below.
  by move=> ? ?; apply: derivative; lra.
have -> : / rho d beta - / rho d beta' = / rho d alpha' - / rho d alpha.
  by rewrite at_a at_b at_a' at_b'; field; lra.
by have := increasing y x ltac:(lra); nra.
Qed.

Lemma rho_3 alpha : 0 <= alpha <= 1 / 2 -> rho 3 alpha = (1 - 2 * alpha) ^ 2 / 2.
Proof.
move=> ?; rewrite rho_by_acos //; last lia.
rewrite (proj1 (proj2 mean_height_values)) [(3 - 1)%nat]/= [(3 - 2)%nat]/= !sine_integral_1 cos_PI2.
by rewrite cos_acos ?pow2_sqrt; [field|nra|lra].
Qed.

(** The remark does not extend to unequal dimensions. A line and a subspace of dimension 3, at
    eta = 1/100, allow a larger cosine at the weights (7/25, 18/25) than at (1/2, 1/2). *)
Theorem remark_3_7_needs_equal_dimensions : let eta := 1 / 100 in
  exists alpha beta alpha' beta',
  [/\ rho 1 alpha = eta / (1 / 2), rho 3 beta = eta / (1 / 2),
      rho 1 alpha' = eta / (7 / 25), rho 3 beta' = eta / (18 / 25) & alpha + beta < alpha' + beta'].
Proof.
exists (49 / 100), (2 / 5), (27 / 56), (5 / 12); rewrite !rho_3; try lra.
by rewrite /rho /= !Rmax_left; try split; lra.
Qed.
