(** The integral in polar coordinates is a mean, and Fubini's theorem holds for it. No theorem is here. *)
From DSVerify Require Export ContinuousFunctions.

(** On continuous functions, E can be taken before or after any other mean. *)
Definition commutes X (dX : X -> X -> R) (E : (X -> R) -> R) :=
  forall Y (dY : Y -> Y -> R) (N : mean Y) F, zero_on_diagonal dY -> integrates_continuous dY N ->
  bounded_continuous2 dX dY F -> E (fun x => N (fun y => F x y)) = N (fun y => E (fun x => F x y)).

Definition continuous_mean X (distance : X -> X -> R) E
    (laws : mean_laws (bounded_continuous distance) E) :=
  @Build_mean X (continuous_functions distance) E laws.

(** * Integrals over an interval *)

Lemma line_integrable f a b : bounded_continuous line_distance f -> ex_RInt f a b.
Proof. by move=> ?; apply: ex_RInt_continuous => t _; apply: continuous_on_line. Qed.

Lemma integral_constant a b (c : R) : RInt (fun _ => c) a b = (b - a) * c :> R.
Proof. exact: RInt_const. Qed.

Lemma integral_close (f g : R -> R) a b c : ex_RInt f a b -> ex_RInt g a b ->
  (forall t, Rmin a b <= t <= Rmax a b -> Rabs (f t - g t) <= c) ->
  Rabs (RInt f a b - RInt g a b) <= Rabs (b - a) * c.
Proof.
move=> /RInt_correct int_f /RInt_correct int_g close.
exact (norm_RInt_le_const_abs (V := R_NormedModule) _ a b _ c close
  (is_RInt_minus _ _ _ _ _ _ int_f int_g)).
Qed.

Section Interval.
Variables (Y : Type) (dY : Y -> Y -> R) (N : mean Y) (F : R -> Y -> R).
Hypotheses (self : zero_on_diagonal dY) (integrates : integrates_continuous dY N).
Hypothesis F_in : bounded_continuous2 line_distance dY F.

Let column y a b : ex_RInt (fun t => F t y) a b.
Proof. by apply: line_integrable; continuity. Qed.

Lemma continuous_integral b : bounded_continuous dY (fun y => RInt (fun t => F t y) 0 b).
Proof.
have := Rabs_pos (b - 0) => ?; split=> [|epsilon ?].
  have [[bound F_le] _] := F_in; exists (Rabs (b - 0) * bound) => y.
  have /RInt_correct := column y 0 b.
  exact (norm_RInt_le_const_abs (V := R_NormedModule) _ 0 b _ bound (fun t _ => F_le (t, y))).
pose step := epsilon / (Rabs (b - 0) + 1); have step_gt0 : 0 < step by apply: Rdiv_lt_0_compat; lra.
have total : step * (Rabs (b - 0) + 1) = epsilon by rewrite /step; field; lra.
have [delta ? near] := rows_close (continuous_transpose F_in) step_gt0; exists delta => // y y' ?.
by apply: Rle_trans (integral_close (column y 0 b) (column y' 0 b) (fun t _ => near y y' t _)) _ => //; lra.
Qed.

(** Both sides have the same derivative in b, since F is continuous uniformly in y. *)
Lemma integral_commutes b :
  RInt (fun t => N (fun y => F t y)) 0 b = N (fun y => RInt (fun t => F t y) 0 b) :> R.
Proof.
pose G b y : R := RInt (fun t => F t y) 0 b.
have G_in a : integrable N (fun y => G a y) by apply/integrates/continuous_integral.
rewrite (RInt_by_primitive (fun b => N (fun y => G b y))) => [|t|t].
- by rewrite (@mean_ext _ N (fun y => G 0 y) (fun _ => 0)) ?mean_constant ?Rminus_0_r // => y;
  apply: RInt_point.
- apply/is_derive_Reals => epsilon ?; have half : 0 < epsilon / 2 by lra.
  have [delta delta_gt0 near] := rows_close F_in half; exists (mkposreal _ delta_gt0) => h nonzero /= small.
  apply: (Rle_lt_trans _ (epsilon / 2)); last lra.
  rewrite {1}/Rdiv Rmult_comm -mean_difference // -mean_scale; last in_class.
  apply: mean_close => [||y]; [in_class|in_class|].
  have -> : / h * (G (t + h) y - G t y) - F t y
      = (RInt (fun s => F s y) t (t + h) - RInt (fun _ => F t y) t (t + h)) / h.
    by rewrite /G -(RInt_Chasles _ 0 t (t + h)) // integral_constant /plus /=; field.
  rewrite Rabs_div //; apply/Rle_div_l; first exact: Rabs_pos_lt.
  rewrite Rmult_comm (_ : Rabs h = Rabs (t + h - t)); last by congr Rabs; ring.
  apply: integral_close => [||s range]; [done|exact: ex_RInt_const|].
  by apply: near; move: range small; rewrite /line_distance; by_signs.
exact/continuous_on_line/(continuous_row_mean F_in).
Qed.

End Interval.

(** * The polar angle *)

Lemma half_turn_gt0 k : 0 < sine_integral k PI.
Proof. by apply: RInt_gt_0; [apply: PI_RGT_0|move=> t [? ?]; apply/pow_lt/sin_gt_0|smooth]. Qed.

Lemma angle_laws k : mean_laws (bounded_continuous line_distance) (angle_mean k).
Proof.
have weighted f : bounded_continuous line_distance f -> ex_RInt (fun t => f t * sin t ^ k) 0 PI.
  by move=> ?; apply: line_integrable; continuity.
have := half_turn_gt0 k; rewrite /angle_mean => ?.
split=> [c|f g /weighted ? /weighted ?|c f /weighted ?|f /weighted ? f_ge0].
- by rewrite (RInt_scal (fun t => sin t ^ k)) -/(sine_integral k PI) /scal /= /mult /=; [field; lra|smooth].
- rewrite (RInt_ext _ (fun t => 1 * (f t * sin t ^ k) + 1 * (g t * sin t ^ k))) => [|t _ /=]; last ring.
  by rewrite RInt_combination //; lra.
- rewrite (RInt_ext _ (fun t => c * (f t * sin t ^ k) + 0 * (f t * sin t ^ k))) => [|t _ /=]; last ring.
  by rewrite RInt_combination //; lra.
apply: Rdiv_le_0_compat => //; apply: RInt_ge_0 => [||t [? ?]]; [exact/Rlt_le/PI_RGT_0|done|].
by apply: Rmult_le_pos => //; apply/Rlt_le/pow_lt/sin_gt_0.
Qed.

Lemma angle_commutes k : commutes line_distance (angle_mean k).
Proof.
move=> Y dY N F self integrates F_in; rewrite /angle_mean.
have weighted : bounded_continuous2 line_distance dY (fun t y => F t y * sin t ^ k) by continuity.
rewrite (RInt_ext _ (fun t => N (fun y => F t y * sin t ^ k))) => [|t _]; last first.
  by rewrite Rmult_comm -mean_scale; [apply: mean_ext => y; ring|in_class].
rewrite (integral_commutes self integrates weighted) /Rdiv Rmult_comm -mean_scale.
  by apply: mean_ext => y; apply: Rmult_comm.
by apply/integrates/(continuous_integral _ weighted).
Qed.

(** * The sphere *)

Lemma continuous_latitude d (E : mean (sphere d)) f : integrates_continuous cosine_distance E ->
  bounded_continuous cosine_distance f ->
  bounded_continuous line_distance (fun t => E (fun w => f (polar_point t w))).
Proof. by move=> integrates ?; apply: (continuous_row_mean _ integrates); continuity. Qed.

Lemma polar_laws n : mean_laws (bounded_continuous cosine_distance) (@polar_mean n).
Proof.
elim: n => [|n IH].
  by split=> /= [c|f g _ _|c f _|f _ f_ge0]; try have := f_ge0 plus_one; try have := f_ge0 minus_one; lra.
pose E := continuous_mean IH; pose A := continuous_mean (angle_laws n).
have integrates : integrates_continuous cosine_distance E by [].
have latitude := continuous_latitude integrates.
rewrite /mean_laws /= -[@polar_mean n]/(expectation E) -[angle_mean n]/(expectation A).
split=> [c|f g ? ?|c f ?|f ? f_ge0]; first by rewrite !mean_constant.
- by rewrite -mean_sum; try exact: latitude; apply: mean_ext => t; linearity.
- by rewrite -mean_scale; try exact: latitude; apply: mean_ext => t; linearity.
by apply: mean_ge0 => [|t]; [apply: latitude|apply: mean_ge0 => //; in_class].
Qed.

Definition polar n : mean (sphere (S n)) := continuous_mean (polar_laws n).

Lemma polar_integrates n : integrates_continuous cosine_distance (polar n).
Proof. by []. Qed.

#[export] Hint Extern 1 (member (integrable (polar _)) _) => apply polar_integrates; continuity : members.

Lemma polar_line f : polar 0 f = / 2 * (f plus_one + f minus_one).
Proof. exact: Rmult_comm. Qed.

Lemma polar_step n f : polar (S n) f = angle_mean n (fun t => polar n (fun w => f (polar_point t w))).
Proof. by []. Qed.

Lemma polar_commutes n : commutes cosine_distance (polar n).
Proof.
elim: n => [|n IH] Y dY N F self integrates F_in.
  by rewrite (mean_ext N (fun y => polar_line _)) polar_line; linearity.
rewrite polar_step (mean_ext N (fun y => polar_step _)) -(angle_commutes n self integrates).
  by apply: same_function => t; apply: (IH _ dY _ _ self integrates); continuity.
apply: (continuous_row_mean (F := fun p w => F (polar_point p.1 w) p.2) _ (@polar_integrates n)).
by continuity.
Qed.

Lemma sphere_laws d : (1 <= d)%nat -> mean_laws (bounded_continuous cosine_distance) (@sphere_mean d).
Proof. by case: d => [|n _]; [lia|apply: polar_laws]. Qed.

Lemma sphere_commutes d : (1 <= d)%nat -> commutes cosine_distance (@sphere_mean d).
Proof. by case: d => [|n _]; [lia|apply: polar_commutes]. Qed.
