(** The bounded, uniformly continuous functions form a class, which a mean over one variable does not
    leave. No theorem is here. *)
From DSVerify Require Export Vectors.

Class zero_on_diagonal X (distance : X -> X -> R) := distance_self : forall x, distance x x = 0.

Definition line_distance (s t : R) := Rabs (s - t).

#[export] Instance line_zero : zero_on_diagonal line_distance.
Proof. by move=> t; rewrite /line_distance; by_signs. Qed.

#[export] Instance cosine_zero d : zero_on_diagonal (@cosine_distance d).
Proof. by move=> y; rewrite /cosine_distance unit_length; ring. Qed.

Definition uniform_map X Y (dX : X -> X -> R) (dY : Y -> Y -> R) (h : X -> Y) :=
  forall epsilon, 0 < epsilon ->
    exists2 delta, 0 < delta & forall x x', dX x x' < delta -> dY (h x) (h x') < epsilon.

Section Class.
Variables (X : Type) (distance : X -> X -> R).
Local Notation continuous := (bounded_continuous distance).

Lemma continuous_constant c : continuous (fun _ => c).
Proof. by split=> [|epsilon ?]; [exists (Rabs c) => _; lra|exists 1 => [|_ _ _]; by_signs]. Qed.

(** A function that moves by at most c times as much as two continuous ones. *)
Lemma continuous_dominated f g h c : continuous f -> continuous g -> 0 <= c ->
  (exists bound, forall x, Rabs (h x) <= bound) ->
  (forall x y, Rabs (h x - h y) <= c * (Rabs (f x - f y) + Rabs (g x - g y))) -> continuous h.
Proof.
move=> [_ f_close] [_ g_close] c_ge0 bounded moves; split=> // epsilon epsilon_gt0.
pose step := epsilon / (2 * c + 1); have step_gt0 : 0 < step by apply: Rdiv_lt_0_compat; lra.
have total : step * (2 * c + 1) = epsilon by rewrite /step; field; lra.
have [[a ? near_f] [b ? near_g]] := (f_close _ step_gt0, g_close _ step_gt0).
exists (Rmin a b) => [|x y /Rmin_Rgt_l [/near_f ? /near_g ?]]; first exact: Rmin_glb_lt.
by have := moves x y; nra.
Qed.

Lemma continuous_sum f g : continuous f -> continuous g -> continuous (fun x => f x + g x).
Proof.
move=> f_in g_in; apply: (continuous_dominated f_in g_in Rle_0_1) => [|x y]; last by by_signs.
have [[[a f_le] _] [[b g_le] _]] := (f_in, g_in).
by exists (a + b) => x; have := f_le x; have := g_le x; have := Rabs_triang (f x) (g x); lra.
Qed.

Lemma continuous_product f g : continuous f -> continuous g -> continuous (fun x => f x * g x).
Proof.
move=> f_in g_in; have [[[a f_le] _] [[b g_le] _]] := (f_in, g_in).
have := Rle_abs a; have := Rle_abs b; have := Rabs_pos a; have := Rabs_pos b => ? ? ? ?.
apply: (@continuous_dominated f g _ (Rabs a + Rabs b) f_in g_in) => [||x y]; first lra.
  by exists (a * b) => x; rewrite Rabs_mult; apply: Rmult_le_compat => //; apply: Rabs_pos.
have := Rabs_triang ((f x - f y) * g x) (f y * (g x - g y)); rewrite !Rabs_mult.
rewrite (_ : _ + f y * _ = f x * g x - f y * g y); last ring.
by have := f_le y; have := g_le x; have := Rabs_pos (f x - f y); have := Rabs_pos (g x - g y); nra.
Qed.

Lemma continuous_positive_part f : continuous f -> continuous (fun x => positive_part (f x)).
Proof.
move=> f_in; apply: (continuous_dominated f_in f_in Rle_0_1) => [|x y].
  by have [[a f_le] _] := f_in; exists a => x; apply: Rle_trans (f_le x); rewrite Rabs_pos_eq; by_signs.
by rewrite /positive_part /Rmax; do 2 case: Rle_dec; by_signs.
Qed.

Definition continuous_functions : function_class X :=
  Build_function_class continuous_constant continuous_sum continuous_product continuous_positive_part.

Lemma continuous_composition Y (dY : Y -> Y -> R) (h : X -> Y) f :
  uniform_map distance dY h -> bounded_continuous dY f -> continuous (fun x => f (h x)).
Proof.
move=> uniform [[bound f_le] close]; split=> [|epsilon /close [a /uniform [b ? near_h] near_f]].
  by exists bound.
by exists b => // x y /near_h /near_f.
Qed.

(** Far apart, the bound on f does the work of its continuity. *)
Lemma almost_lipschitz f epsilon : (forall x y, 0 <= distance x y) -> continuous f -> 0 < epsilon ->
  exists2 L, 0 <= L & forall x y, f x <= f y + epsilon + L * distance x y.
Proof.
move=> distance_ge0 [[bound f_le] close] /[dup] ? /close [delta delta_gt0 near].
pose L := 2 * Rabs bound / delta; have total : L * delta = 2 * Rabs bound by rewrite /L; field; lra.
have := Rle_abs bound; have := Rabs_pos bound => ? ?; have L_ge0 : 0 <= L by nra.
exists L => // x y; have := distance_ge0 x y; have /Rabs_le_between := f_le x;
  have /Rabs_le_between := f_le y.
by case: (Rlt_le_dec (distance x y) delta) => [/near /Rabs_le_between|]; nra.
Qed.

End Class.

(** * Uniformly continuous maps *)

Section Maps.
Variables (X Y Z : Type) (dX : X -> X -> R) (dY : Y -> Y -> R) (dZ : Z -> Z -> R).

Lemma uniform_short (h : X -> Y) : (forall x x', dY (h x) (h x') <= dX x x') -> uniform_map dX dY h.
Proof. by move=> short epsilon ?; exists epsilon => // x x'; apply: Rle_lt_trans. Qed.

Lemma uniform_constant `{!zero_on_diagonal dY} y : uniform_map dX dY (fun _ => y).
Proof. by move=> epsilon ?; exists epsilon => // x x'; rewrite distance_self. Qed.

Lemma uniform_pair g h : uniform_map dX dY g -> uniform_map dX dZ h ->
  uniform_map dX (pair_distance dY dZ) (fun x => (g x, h x)).
Proof.
move=> + + epsilon positive => /(_ _ positive) [a ? near_g] /(_ _ positive) [b ? near_h].
by exists (Rmin a b) => [|x x' /Rmin_Rgt_l [/near_g ? /near_h ?]]; [apply: Rmin_glb_lt|apply: Rmax_lub_lt].
Qed.

Lemma uniform_composition g h :
  uniform_map dY dZ g -> uniform_map dX dY h -> uniform_map dX dZ (fun x => g (h x)).
Proof.
by move=> + outer epsilon => /[apply] [] [a /outer [b ? near_h] near_g];
  exists b => // x x' /near_h /near_g.
Qed.

End Maps.

Lemma uniform_first X Y (dX : X -> X -> R) (dY : Y -> Y -> R) : uniform_map (pair_distance dX dY) dX fst.
Proof. by apply: uniform_short => p q; apply: Rmax_l. Qed.

Lemma uniform_second X Y (dX : X -> X -> R) (dY : Y -> Y -> R) : uniform_map (pair_distance dX dY) dY snd.
Proof. by apply: uniform_short => p q; apply: Rmax_r. Qed.

Lemma uniform_identity X (dX : X -> X -> R) : uniform_map dX dX (fun x => x).
Proof. by apply: uniform_short => x x'; lra. Qed.

Lemma uniform_isometry d D (U : sphere d -> sphere D) :
  isometry U -> uniform_map cosine_distance cosine_distance U.
Proof. by move=> keeps; apply: uniform_short => y z; rewrite /cosine_distance keeps; lra. Qed.

Lemma continuous_composition2 X Y Z (dX : X -> X -> R) (dY : Y -> Y -> R) (dZ : Z -> Z -> R) F g h :
  bounded_continuous2 dY dZ F -> uniform_map dX dY g -> uniform_map dX dZ h ->
  bounded_continuous dX (fun x => F (g x) (h x)).
Proof. by move=> F_in /uniform_pair /[apply] /continuous_composition /(_ F_in). Qed.

Section TwoVariables.
Variables (X Y : Type) (dX : X -> X -> R) (dY : Y -> Y -> R) (F : X -> Y -> R).
Hypothesis F_in : bounded_continuous2 dX dY F.

Lemma continuous_row `{!zero_on_diagonal dX} x : bounded_continuous dY (fun y => F x y).
Proof. exact: (continuous_composition2 F_in (uniform_constant _ x) (uniform_identity _)). Qed.

Lemma continuous_column `{!zero_on_diagonal dY} y : bounded_continuous dX (fun x => F x y).
Proof. exact: (continuous_composition2 F_in (uniform_identity _) (uniform_constant _ y)). Qed.

Lemma continuous_transpose : bounded_continuous2 dY dX (fun y x => F x y).
Proof. exact: (continuous_composition2 F_in (uniform_second _ _) (uniform_first _ _)). Qed.

Lemma rows_close `{!zero_on_diagonal dY} epsilon : 0 < epsilon ->
  exists2 delta, 0 < delta & forall x x' y, dX x x' < delta -> Rabs (F x y - F x' y) <= epsilon.
Proof.
move=> /(proj2 F_in) [delta ? near]; exists delta => // x x' y ?.
by apply: (near (x, y) (x', y)); apply: Rmax_lub_lt; rewrite //= distance_self.
Qed.

Lemma continuous_row_mean `{!zero_on_diagonal dX} `{!zero_on_diagonal dY} (E : mean Y) :
  integrates_continuous dY E -> bounded_continuous dX (fun x => E (fun y => F x y)).
Proof.
move=> integrates; have row x : integrable E (fun y => F x y) by apply/integrates/continuous_row.
split=> [|epsilon /rows_close [delta ? near]].
  have [[bound F_le] _] := F_in; exists bound => x; rewrite -[E _]Rminus_0_r -(mean_constant E 0).
  by apply: mean_close => [||y]; [exact: row|in_class|rewrite Rminus_0_r; apply: (F_le (x, y))].
by exists delta => // x x' ?; apply: mean_close (row x) (row x') _ => y; apply: near.
Qed.

End TwoVariables.

#[export] Instance pair_zero X Y (dX : X -> X -> R) (dY : Y -> Y -> R) :
  zero_on_diagonal dX -> zero_on_diagonal dY -> zero_on_diagonal (pair_distance dX dY).
Proof. by move=> ? ? p; rewrite /pair_distance !distance_self; by_signs. Qed.

(** * Inner products, sines and cosines *)

Lemma continuous_dot d (y : vector d) : bounded_continuous cosine_distance (fun z : sphere d => dot y z).
Proof.
split=> [|epsilon ?]; first by eexists; apply: dot_bound.
have := dot_ge0 y => ?; pose t := epsilon / (dot y y / 2 + 1).
have t_gt0 : 0 < t by apply: Rdiv_lt_0_compat; lra.
exists (t ^ 2) => [|z z' /Rlt_le /(dot_close y t_gt0)]; first nra.
by rewrite (_ : t * _ = epsilon) // /t; field; lra.
Qed.

Lemma continuous_cosine d :
  bounded_continuous2 cosine_distance cosine_distance (fun y z : sphere d => dot y z).
Proof.
split=> [|epsilon ?]; first by exists 1 => p; apply/Rabs_le/cosine_range.
have t_gt0 : 0 < epsilon / 3 by lra.
exists ((epsilon / 3) ^ 2) => [|[y z] [y' z'] /Rmax_Rlt [] /=]; first nra.
move=> /Rlt_le /(dot_close z t_gt0) /Rabs_le_between + /Rlt_le /(dot_close y' t_gt0) /Rabs_le_between.
by rewrite !unit_length !(dot_symmetric z) => ? ?; apply: Rabs_le; lra.
Qed.

Lemma slope_at_most_1 (f f' : R -> R) s t : (forall x, derivable_pt_lim f x (f' x)) ->
  (forall x, -1 <= f' x <= 1) -> Rabs (f s - f t) <= Rabs (s - t).
Proof.
move=> derivative slope; have [x [-> _]] := MVT_abs f f' t s (fun x _ => derivative x).
by have := Rabs_le _ 1 (slope x); have := Rabs_pos (s - t); nra.
Qed.

Lemma sin_short s t : Rabs (sin s - sin t) <= Rabs (s - t).
Proof. exact: slope_at_most_1 derivable_pt_lim_sin COS_bound. Qed.

Lemma cos_short s t : Rabs (cos s - cos t) <= Rabs (s - t).
Proof. by apply: (slope_at_most_1 _ _ derivable_pt_lim_cos) => x; have := SIN_bound x; lra. Qed.

Lemma continuous_short (f : R -> R) : (forall t, -1 <= f t <= 1) ->
  (forall s t, Rabs (f s - f t) <= Rabs (s - t)) -> bounded_continuous line_distance f.
Proof.
move=> range short; split=> [|epsilon ?]; first by exists 1 => t; apply/Rabs_le/range.
by exists epsilon => // s t; have := short s t; rewrite /line_distance; lra.
Qed.

Lemma continuous_on_line (f : R -> R) t : bounded_continuous line_distance f -> continuous f t.
Proof.
move=> [_ close]; apply/filterlim_locally => epsilon.
have [delta delta_gt0 near] := close _ (cond_pos (pos_div_2 epsilon)).
exists (mkposreal _ delta_gt0) => s /near /= ?; apply: (Rle_lt_trans _ (epsilon / 2)) => //.
by have := cond_pos epsilon; lra.
Qed.

(** 1 - <y, z> is 1 - cos (s - t) + sin s sin t (1 - <v, w>), for y and z at the angles s and t. *)
Lemma uniform_polar d : uniform_map (pair_distance line_distance (@cosine_distance d)) cosine_distance
  (fun p => polar_point p.1 p.2).
Proof.
move=> epsilon ?; exists (epsilon / 2) => [|[s v] [t w] /Rmax_Rlt []]; first lra.
rewrite /cosine_distance /line_distance /= dot_scale; have := cosine_range v w.
have /Rabs_le_between := cos_short (s - t) 0; rewrite cos_0 cos_minus Rminus_0_r.
have : sin s * sin t <= 1 by have := SIN_bound s; have := SIN_bound t; nra.
by nra.
Qed.

(** Proves that a map built from projections and known maps is uniformly continuous. *)
Ltac uniform_map :=
  cbv beta; lazymatch goal with
  | |- uniform_map _ _ (fun x => x) => apply uniform_identity
  | |- uniform_map _ _ (fun _ => ?c) => apply uniform_constant; exact _
  | |- uniform_map _ _ (fun x => (@?g x, @?h x)) => apply (@uniform_pair _ _ _ _ _ _ g h); uniform_map
  | |- uniform_map _ _ (fun x => (@?h x).1) =>
      eapply (@uniform_composition _ _ _ _ _ _ fst h); [apply uniform_first|uniform_map]
  | |- uniform_map _ _ (fun x => (@?h x).2) =>
      eapply (@uniform_composition _ _ _ _ _ _ snd h); [apply uniform_second|uniform_map]
  | |- uniform_map _ _ (fun x => polar_point (@?g x) (@?h x)) =>
      apply (uniform_composition (h := fun x => (g x, h x)) (@uniform_polar _)); uniform_map
  | |- uniform_map _ _ (fun x => ?g (@?h x)) =>
      eapply (@uniform_composition _ _ _ _ _ _ g h); [solve [eauto with members]|uniform_map]
  end.

(** Proves that a formula is bounded and uniformly continuous. *)
Ltac continuity :=
  try unfold bounded_continuous2; cbv beta;
  lazymatch goal with |- bounded_continuous ?d ?f =>
    change (member (continuous_functions d) f); in_class end.

Ltac continuous_atom :=
  lazymatch goal with |- member (continuous_functions ?d) ?f => change (bounded_continuous d f) end;
  match goal with
  | |- bounded_continuous _ (fun x => sin (@?h x)) =>
      apply (continuous_composition (h := h) (dY := line_distance) (f := sin));
      [uniform_map|exact (continuous_short SIN_bound sin_short)]
  | |- bounded_continuous _ sin => exact (continuous_short SIN_bound sin_short)
  | |- bounded_continuous _ (fun x => cos (@?h x)) =>
      apply (continuous_composition (h := h) (dY := line_distance) (f := cos));
      [uniform_map|exact (continuous_short COS_bound cos_short)]
  | |- bounded_continuous _ (fun x => @dot ?n ?y (coordinates (@?h x))) =>
      refine (continuous_composition (h := h) _ (@continuous_dot n y)); uniform_map
  | |- bounded_continuous _ (fun x => dot (coordinates (@?g x)) (coordinates (@?h x))) =>
      apply (continuous_composition2 (g := g) (h := h) (continuous_cosine _)); uniform_map
  | known : bounded_continuous2 _ _ ?F |- bounded_continuous _ (fun x => ?F (@?g x) (@?h x)) =>
      apply (continuous_composition2 (g := g) (h := h) known); uniform_map
  | known : bounded_continuous _ ?f |- bounded_continuous _ (fun x => ?f (@?h x)) =>
      refine (continuous_composition (h := h) _ known); uniform_map
  end.

#[export] Hint Extern 1 (member (continuous_functions _) _) => continuous_atom : members.
#[export] Hint Extern 3 (member (integrable ?E) _) =>
  match goal with known : integrates_continuous _ E |- _ => apply known; continuity end : members.
