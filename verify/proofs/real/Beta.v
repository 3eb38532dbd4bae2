(** rho_d as an integral over the height u = z_d, and in terms of the incomplete beta function.

    Both integrands can be unbounded at an end of their range, so the integrals are improper. *)
From DSVerify Require Export Rho.

(** The integral of f over the open interval (a, b) converges, to [value]. *)
Definition improper_integral (f : R -> R) (a b value : R) :=
  is_RInt_gen f (at_right a) (at_left b) value.

(** B(x; a, b) and I_x(a, b). [Rpower t a] is t^a, for t > 0. *)
Definition incomplete_beta (x a b : R) : R :=
  RInt_gen (fun t => Rpower t (a - 1) * Rpower (1 - t) (b - 1)) (at_right 0) (at_left x).
Definition regularized_beta (x a b : R) := incomplete_beta x a b / incomplete_beta 1 a b.

(** * Lemmas *)

(** An increasing substitution g turns an improper integral of f into a proper one of h. *)
Lemma substitution (f g g' h : R -> R) a b : a < b ->
  (forall t, is_derive g t (g' t)) -> (forall t, continuous g' t) -> (forall t, continuous h t) ->
  (forall s t, a <= s -> s < t -> t <= b -> g s < g t) ->
  (forall t, a < t < b -> continuous f (g t) /\ g' t * f (g t) = h t) ->
  improper_integral f (g a) (g b) (RInt h a b).
Proof.
move=> less derivative smooth_g' smooth_h increasing agree P [eps near].
have integrable s t : ex_RInt h s t by apply: ex_RInt_continuous.
have small x : exists2 step, 0 < step < b - a &
    forall t, Rabs (t - x) <= step -> Rabs (RInt h x t) < eps / 2.
  have primitive : continuous (RInt h x) x.
    by apply: (continuous_RInt_1 h x); apply: filter_forall => t; apply: RInt_correct.
  have /filterlim_locally /(_ (pos_div_2 eps)) [[delta delta_gt0] /= close] := primitive.
  exists (Rmin delta (b - a) / 2); first by rewrite /Rmin; case: Rle_dec; lra.
  move=> t within; have : Rabs (t - x) < delta by have := Rmin_l delta (b - a); lra.
  by move/close; rewrite RInt_point /ball /= /AbsRing_ball minus_zero_r.
have reach s t y : a <= s -> s < t -> t <= b -> g s < y < g t -> exists2 x, s < x < t & g x = y.
  move=> ? ? ? between; have smooth_g x : continuous g x by apply: ex_derive_continuous; eexists.
  case: (IVT_gen_consistent g s t y smooth_g) => [|x]; rewrite Rmin_left ?Rmax_right; try lra.
  by move=> [[[?|same] [?|same']] value]; exists x => //; subst; lra.
have [step_a range_a small_a] := small a; have [step_b range_b small_b] := small b.
apply: (Filter_prod _ _ _ (fun p => g a < p < g (a + step_a)) (fun q => g (b - step_b) < q < g b)).
- have rises : g a < g (a + step_a) by apply: increasing; lra.
  by apply: filter_imp (open_lt _ _ rises) => y; split.
- have rises : g (b - step_b) < g b by apply: increasing; lra.
  by apply: filter_imp (open_gt _ _ rises) => y; split.
move=> p q /reach [|||s near_a <-]; try lra; move=> /reach [|||t near_b <-]; try lra.
have inside x : Rmin s t <= x <= Rmax s t -> a < x < b by rewrite /Rmin /Rmax; case: Rle_dec; lra.
have smooth_f x : Rmin s t <= x <= Rmax s t -> continuous f (g x) by move=> /inside /agree [].
exists (RInt h s t); split.
  have := is_RInt_comp f g g' s t smooth_f (fun x _ => conj (derivative x) (smooth_g' x)).
  move=> /is_RInt_unique; rewrite (RInt_ext _ h) => [->|x within]; last first.
    by case: (agree x) => //; apply: inside; lra.
  apply/RInt_correct/ex_RInt_continuous => y /= between.
  have smooth_g x : continuous g x by apply: ex_derive_continuous; eexists.
  by have [x [/smooth_f + <-]] := IVT_gen_consistent g s t y smooth_g between.
apply: near; rewrite -(RInt_Chasles h s a t) // -(RInt_Chasles h a b t) // -(opp_RInt_swap h a s) //.
have /small_a /Rabs_def2 : Rabs (s - a) <= step_a by apply: Rabs_le; lra.
have /small_b /Rabs_def2 : Rabs (t - b) <= step_b by apply: Rabs_le; lra.
by move=> ? ?; apply: Rabs_def1; rewrite /minus /plus /opp /=; lra.
Qed.

Lemma Rpower_of_square y k : 0 < y -> Rpower (y ^ 2) ((INR k - 1) / 2) = y ^ k / y.
Proof.
move=> y_gt0; rewrite -!Rpower_pow // Rpower_mult -[X in _ = _ / X]Rpower_1 //.
by rewrite [RHS]/Rdiv -Rpower_Ropp -Rpower_plus; congr Rpower; rewrite /=; field.
Qed.

Lemma quadrant t : 0 < t < PI / 2 -> 0 < sin t /\ 0 < cos t /\ sin t ^ 2 + cos t ^ 2 = 1.
Proof.
move=> range; split; first by apply: sin_gt_0; lra.
by split; [apply: cos_gt_0; lra|rewrite -!Rsqr_pow2 sin2_cos2].
Qed.

(** By t = (sin theta)^2. *)
Lemma beta_by_angle k phi : 0 < phi <= PI / 2 ->
  incomplete_beta (sin phi ^ 2) (INR (S k) / 2) (1 / 2) = 2 * sine_integral k phi.
Proof.
move=> range; unfold incomplete_beta.
apply (@is_RInt_gen_unique R_CompleteNormedModule (at_right 0) (at_left (sin phi ^ 2))
  (Proper_StrongProper _ (at_right_proper_filter _)) (Proper_StrongProper _ (at_left_proper_filter _))).
have -> : 2 * sine_integral k phi = RInt (fun t => 2 * sin t ^ k) 0 phi.
  by rewrite (RInt_scal (fun t => sin t ^ k)) //; smooth.
rewrite -[X in at_right X](_ : sin 0 ^ 2 = 0); last by rewrite sin_0; ring.
apply: (substitution _ (fun t => sin t ^ 2) (fun t => 2 * sin t * cos t));
  [lra| |smooth|smooth| |].
- by move=> t; auto_derive => //; ring.
- move=> s t ? ? ?; have : 0 <= sin s by apply: sin_ge_0; lra.
  have : sin s < sin t by apply: sin_increasing_1; lra.
  by nra.
move=> t within; case: (quadrant t) => [|sin_gt0 [cos_gt0 circle]]; first lra.
split; first by apply: ex_derive_continuous; rewrite /Rpower; auto_derive; nra.
have -> : INR (S k) / 2 - 1 = (INR k - 1) / 2 by rewrite S_INR; field.
have -> : 1 / 2 - 1 = (INR 0 - 1) / 2 by rewrite /=; field.
have -> : 1 - sin t ^ 2 = cos t ^ 2 by lra.
by rewrite !Rpower_of_square //; field; lra.
Qed.

Lemma cap_angle alpha : 0 <= alpha < 1 / 2 ->
  exists phi, 0 < phi <= PI / 2 /\ cos phi = 2 * alpha /\ sin phi ^ 2 = 1 - (2 * alpha) ^ 2.
Proof.
move=> range; exists (acos (2 * alpha)); rewrite -Rsqr_pow2 sin2 Rsqr_pow2 cos_acos; last lra.
by case: (acos_quadrant (2 * alpha)); case: (acos_bound_lt (2 * alpha)); lra.
Qed.

Lemma rho_at_angle d alpha phi : (2 <= d)%nat -> 0 < phi <= PI / 2 -> cos phi = 2 * alpha ->
  rho d alpha = mean_height d * sin phi ^ (d - 1)
    - 2 * alpha * (sine_integral (d - 2) phi / sine_integral (d - 2) (PI / 2)).
Proof.
move=> dimension range height; apply: rho_by_angle => //; first lra.
all: by move=> t within; rewrite -height; apply: cos_decr_1; lra.
Qed.

(** * Theorems *)

(** rho_d = c_d (d - 1) times the integral from s to 1 of (u - s) (1 - u^2)^((d - 3) / 2), with
    s = 2 alpha. *)
Theorem rho_height_form d alpha : (2 <= d)%nat -> 0 <= alpha < 1 / 2 ->
  exists value, rho d alpha = mean_height d * INR (d - 1) * value /\
    improper_integral (fun u => (u - 2 * alpha) * Rpower (1 - u ^ 2) ((INR d - 3) / 2))
      (2 * alpha) 1 value.
Proof.
move=> dimension /cap_angle [phi [range [height _]]].
pose h t := (cos (phi - t) - 2 * alpha) * sin (phi - t) ^ (d - 2).
exists (RInt h 0 phi); split.
  have -> : RInt h 0 phi = RInt (fun t => (cos t - 2 * alpha) * sin t ^ (d - 2)) 0 phi.
    set cap := fun t => _ * _; have integrable s t : ex_RInt cap s t by rewrite /cap; smooth.
    have := RInt_comp_lin cap (-1) phi 0 phi (integrable _ _).
    have [-> ->] : -1 * 0 + phi = phi /\ -1 * phi + phi = 0 by lra.
    rewrite -(opp_RInt_swap cap 0 phi) // (RInt_ext _ (fun t => scal (-1) (h t))).
      by rewrite RInt_scal /scal /= /mult /opp /=; [lra|rewrite /h; smooth].
    by move=> t _; rewrite (_ : -1 * t + phi = phi - t) //; ring.
  rewrite cap_integral (rho_at_angle d alpha phi) // /mean_height.
  have -> : S (d - 2) = (d - 1)%nat by lia.
  have := hemisphere_gt0 (d - 2); have : 0 < INR (d - 1) by apply: lt_0_INR; lia.
  by move=> ? ?; field; lra.
set f := fun u => _ * _.
suff : improper_integral f (cos (phi - 0)) (cos (phi - phi)) (RInt h 0 phi).
  by rewrite Rminus_0_r Rminus_eq_0 cos_0 height.
apply: (substitution f (fun t => cos (phi - t)) (fun t => sin (phi - t)));
  [lra| |smooth|rewrite /h; smooth| |].
- by move=> t; auto_derive => //; rewrite /Rminus; ring.
- by move=> s t ? ? ?; apply: cos_decreasing_1; lra.
move=> t within; case: (quadrant (phi - t)) => [|sin_gt0 [cos_gt0 circle]]; first lra.
split; first by apply: ex_derive_continuous; rewrite /f /Rpower; auto_derive; nra.
rewrite /f /h; have -> : 1 - cos (phi - t) ^ 2 = sin (phi - t) ^ 2 by lra.
have -> : INR d - 3 = INR (d - 2) - 1 by rewrite minus_INR //=; ring.
by rewrite Rpower_of_square //; field; lra.
Qed.

(** Equation (52): rho_d = c_d x^m - 2 alpha I_x(m, 1/2), with x = 1 - 4 alpha^2, m = (d - 1) / 2. *)
Theorem rho_beta_form d alpha : (2 <= d)%nat -> 0 <= alpha < 1 / 2 ->
  let x := 1 - (2 * alpha) ^ 2 in let m := (INR d - 1) / 2 in
  rho d alpha = mean_height d * Rpower x m - 2 * alpha * regularized_beta x m (1 / 2).
Proof.
move=> dimension /cap_angle [phi [range [height <-]]] x m.
have sin_gt0 : 0 < sin phi by apply: sin_gt_0; lra.
have -> : Rpower x m = sin phi ^ (d - 1).
  rewrite Rpower_of_square // -{1}(_ : S (d - 1) = d); last lia.
  by rewrite /=; field; lra.
have -> : m = INR (S (d - 2)) / 2 by rewrite S_INR minus_INR // /m /=; field.
rewrite /regularized_beta -[X in _ / incomplete_beta X _ _](_ : sin (PI / 2) ^ 2 = 1); last first.
  by rewrite sin_PI2; ring.
rewrite !beta_by_angle ?(rho_at_angle d alpha phi) //; last lra.
by have := hemisphere_gt0 (d - 2) => ?; field; lra.
Qed.
