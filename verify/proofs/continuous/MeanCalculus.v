(** Rules for computing with means, and two tactics that apply them. This file holds no theorem. *)
From Coq Require Export FunctionalExtensionality.
From DSVerify Require Export Means.

(** Splits into the cases of each positive part and absolute value. *)
Ltac by_signs :=
  unfold positive_part, Rmax, Rmin, Rabs; repeat (case: Rle_dec || case: Rcase_abs); simpl; intros; nra.

Lemma positive_part_ge0 x : 0 <= positive_part x.
Proof. exact: Rmax_r. Qed.

Lemma positive_part_gt0 x : 0 < positive_part x <-> 0 < x.
Proof. by split; by_signs. Qed.

Lemma le_of_slack x y c : (forall t, 0 < t -> x <= y + t * c) -> x <= y.
Proof.
move=> small; apply: Rnot_lt_le => less; have := Rle_abs c; have := Rabs_pos c => ? ?.
pose t := (x - y) / (Rabs c + 1); have t_gt0 : 0 < t by apply: Rdiv_lt_0_compat; lra.
have : t * (Rabs c + 1) = x - y by rewrite /t; field; lra.
by have := small t t_gt0; nra.
Qed.

Lemma archimedean x y : 0 < x -> exists n, y < INR n * x.
Proof.
move=> x_gt0; have [n [_ large]] := nfloor_ex (Rabs y / x) (Rdiv_le_0_compat _ _ (Rabs_pos y) x_gt0).
by exists (S n); rewrite S_INR; apply/(Rle_lt_trans _ _ _ (Rle_abs y))/Rlt_div_l.
Qed.

(** The inequality of the arithmetic and geometric means. *)
Lemma le_square t x : 0 < t -> x <= t * x ^ 2 + / (4 * t).
Proof.
move=> t_gt0; have : 0 <= t * (x - / (2 * t)) ^ 2 by apply: Rmult_le_pos; [lra|apply: pow2_ge_0].
by rewrite (_ : t * _ = t * x ^ 2 + / (4 * t) - x); [lra|field; lra].
Qed.

Lemma same_function (X T : Type) (P : (X -> R) -> T) f g : (forall x, f x = g x) -> P f = P g.
Proof. by move=> /functional_extensionality ->. Qed.

(** * Finite sums *)

Section Sums.
Variable T : Type.
Implicit Types (terms : seq T) (f g : T -> R).

Lemma sum_over_ext terms f g : (forall t, f t = g t) -> sum_over terms f = sum_over terms g.
Proof. exact: same_function. Qed.

Lemma sum_over_plus terms f g : sum_over terms (fun t => f t + g t) = sum_over terms f + sum_over terms g.
Proof. by elim: terms => /= [|t rest ->]; ring. Qed.

Lemma sum_over_scale terms c f : sum_over terms (fun t => c * f t) = c * sum_over terms f.
Proof. by elim: terms => /= [|t rest ->]; ring. Qed.

Lemma sum_over_le terms f g : (forall t, f t <= g t) -> sum_over terms f <= sum_over terms g.
Proof. by move=> less; elim: terms => /= [|t rest]; [|have := less t]; lra. Qed.

Lemma sum_over_map S (h : S -> T) (terms : seq S) f :
  sum_over (map h terms) f = sum_over terms (fun s => f (h s)).
Proof. by elim: terms => //= s rest ->. Qed.

End Sums.

Lemma sum_over_single (I : eqType) (terms : seq I) l f : uniq terms -> (forall k, k <> l -> f k = 0) ->
  sum_over terms f = if l \in terms then f l else 0.
Proof.
move=> + zero; elim: terms => //= k rest IH /andP [fresh /IH ->]; rewrite in_cons.
by case: eqP => [->|/nesym /zero ->] /=; rewrite ?(negbTE fresh); ring.
Qed.

(** * Membership of a class *)

Section Class.
Variables (X : Type) (class : function_class X).
Implicit Types f g : X -> R.

Lemma member_ext f g : class f -> (forall x, f x = g x) -> class g.
Proof. by move=> + /functional_extensionality <-. Qed.

Lemma member_opposite f : class f -> class (fun x => - f x).
Proof. by move=> /(member_product (member_constant class (-1))) /member_ext; apply=> x; ring. Qed.

Lemma member_difference f g : class f -> class g -> class (fun x => f x - g x).
Proof. by move=> ? /member_opposite; apply: member_sum. Qed.

Lemma member_power f n : class f -> class (fun x => f x ^ n).
Proof. by move=> ?; elim: n => [|n]; [apply: member_constant|apply: member_product]. Qed.

Lemma member_absolute f : class f -> class (fun x => Rabs (f x)).
Proof.
move=> f_in; have part_in := member_positive_part f_in.
by apply: (member_ext (member_difference (member_sum part_in part_in) f_in)) => x; by_signs.
Qed.

Lemma member_sum_over T (terms : seq T) (F : T -> X -> R) :
  (forall t, class (fun x => F t x)) -> class (fun x => sum_over terms (fun t => F t x)).
Proof. by move=> ?; elim: terms => [|t rest]; [apply: member_constant|apply: member_sum]. Qed.

End Class.

Create HintDb members.

(** Proves that a formula is in a class, because the functions that it is built from are. *)
Ltac in_class :=
  cbv beta; first [assumption |
  lazymatch goal with
  | |- integrable2 _ _ => unfold integrable2; in_class
  | |- member ?C (fun _ => ?c) => exact (member_constant C c)
  | |- member ?C (fun x => @?f x + @?g x) => apply (@member_sum _ C f g); in_class
  | |- member ?C (fun x => @?f x - @?g x) => apply (@member_difference _ C f g); in_class
  | |- member ?C (fun x => @?f x * @?g x) => apply (@member_product _ C f g); in_class
  | |- member ?C (fun x => @?f x / ?c) => apply (@member_product _ C f (fun _ => / c)); in_class
  | |- member ?C (fun x => - @?f x) => apply (@member_opposite _ C f); in_class
  | |- member ?C (fun x => @?f x ^ ?n) => apply (@member_power _ C f n); in_class
  | |- member ?C (fun x => Rabs (@?f x)) => apply (@member_absolute _ C f); in_class
  | |- member ?C (fun x => positive_part (@?f x)) => apply (@member_positive_part _ C f); in_class
  | |- _ => solve [auto with members]
  end].

(** * One mean *)

Section Mean.
Variables (X : Type) (E : mean X).
Implicit Types f g : X -> R.

Lemma mean_ext f g : (forall x, f x = g x) -> E f = E g.
Proof. exact: same_function. Qed.

Lemma mean_constant c : E (fun _ => c) = c.
Proof. by case: (laws E). Qed.

Lemma mean_sum f g : integrable E f -> integrable E g -> E (fun x => f x + g x) = E f + E g.
Proof. by case: (laws E) => _ + _ _; apply. Qed.

Lemma mean_scale c f : integrable E f -> E (fun x => c * f x) = c * E f.
Proof. by case: (laws E) => _ _ + _; apply. Qed.

Lemma mean_ge0 f : integrable E f -> (forall x, 0 <= f x) -> 0 <= E f.
Proof. by case: (laws E) => _ _ _; apply. Qed.

Lemma mean_difference f g : integrable E f -> integrable E g -> E (fun x => f x - g x) = E f - E g.
Proof.
move=> ? ?; rewrite (@mean_ext _ (fun x => f x + -1 * g x)) => [|x]; last ring.
by rewrite mean_sum ?mean_scale //; [ring|in_class].
Qed.

Lemma mean_le f g : integrable E f -> integrable E g -> (forall x, f x <= g x) -> E f <= E g.
Proof.
move=> ? ? less; suff : 0 <= E (fun x => g x - f x) by rewrite mean_difference //; lra.
by apply: mean_ge0 => [|x]; [in_class|have := less x; lra].
Qed.

Lemma mean_close f g c : integrable E f -> integrable E g ->
  (forall x, Rabs (f x - g x) <= c) -> Rabs (E f - E g) <= c.
Proof.
move=> ? ? close; rewrite -mean_difference //; apply: Rabs_le.
split; [rewrite -(mean_constant (- c))|rewrite -(mean_constant c)].
all: by apply: mean_le => [||x]; [in_class|in_class|have /Rabs_le_between := close x; lra].
Qed.

Lemma mean_sum_over T (terms : seq T) (F : T -> X -> R) : (forall t, integrable E (fun x => F t x)) ->
  E (fun x => sum_over terms (fun t => F t x)) = sum_over terms (fun t => E (fun x => F t x)).
Proof.
move=> ?; elim: terms => [|t rest /= <-]; first exact: mean_constant.
by apply: mean_sum => //; apply: member_sum_over.
Qed.

Lemma mean_inhabited : inhabited X.
Proof.
apply: Classical_Prop.NNPP => empty; suff : E (fun _ => 0) = E (fun _ => 1) by rewrite !mean_constant; lra.
by apply: mean_ext => x; case: empty.
Qed.

End Mean.

(** * Two points *)

Section Space.
Variables (X : Type) (E : space X).
Implicit Types (f g : X -> R) (F G : X -> X -> R).

Lemma member_second f : integrable E f -> pair_class E (fun p => f p.2).
Proof. by move=> /member_first /member_transpose. Qed.

Lemma row_integrable F y : integrable2 E F -> integrable E (fun z => F y z).
Proof. exact: member_row. Qed.

Lemma column_integrable F z : integrable2 E F -> integrable E (fun y => F y z).
Proof. by move=> /member_transpose /(member_row z). Qed.

Lemma double_swap F : integrable2 E F -> double_mean E F = double_mean E (fun z y => F y z).
Proof. exact: fubini. Qed.

Lemma pair_laws : mean_laws (pair_class E) (fun H => double_mean E (fun y z => H (y, z))).
Proof.
rewrite /double_mean; split=> [c|F G F_in G_in|c F F_in|F F_in F_ge0]; first by rewrite !mean_constant.
- rewrite -mean_sum; try exact: member_row_mean.
  by apply: mean_ext => y; apply: mean_sum; apply: member_row.
- rewrite -mean_scale; last exact: member_row_mean.
  by apply: mean_ext => y; apply/mean_scale/member_row.
apply: mean_ge0 => [|y]; first exact: member_row_mean.
by apply: mean_ge0 => //; apply: member_row.
Qed.

Let pairs := Build_mean pair_laws.

Lemma double_ext F G : (forall y z, F y z = G y z) -> double_mean E F = double_mean E G.
Proof. by move=> same; do 2 apply: mean_ext => ?. Qed.

Lemma double_constant c : double_mean E (fun _ _ => c) = c.
Proof. exact: (mean_constant pairs). Qed.

Lemma double_sum F G : integrable2 E F -> integrable2 E G ->
  double_mean E (fun y z => F y z + G y z) = double_mean E F + double_mean E G.
Proof. exact: (@mean_sum _ pairs). Qed.

Lemma double_difference F G : integrable2 E F -> integrable2 E G ->
  double_mean E (fun y z => F y z - G y z) = double_mean E F - double_mean E G.
Proof. exact: (@mean_difference _ pairs). Qed.

Lemma double_scale c F : integrable2 E F -> double_mean E (fun y z => c * F y z) = c * double_mean E F.
Proof. exact: (@mean_scale _ pairs). Qed.

Lemma double_le F G : integrable2 E F -> integrable2 E G ->
  (forall y z, F y z <= G y z) -> double_mean E F <= double_mean E G.
Proof. by move=> F_in G_in less; apply: (@mean_le _ pairs _ _ F_in G_in). Qed.

Lemma double_ge0 F : integrable2 E F -> (forall y z, 0 <= F y z) -> 0 <= double_mean E F.
Proof. by move=> F_in F_ge0; apply: (@mean_ge0 _ pairs _ F_in). Qed.

Lemma double_product f g : integrable E f -> integrable E g ->
  double_mean E (fun y z => f y * g z) = E f * E g.
Proof.
move=> ? ?; rewrite Rmult_comm -mean_scale //.
by apply: mean_ext => y; rewrite mean_scale // Rmult_comm.
Qed.

End Space.

#[export] Hint Extern 1 (member (pair_class ?E) (fun p => ?f p.1)) =>
  apply (@member_first _ E f); in_class : members.
#[export] Hint Extern 1 (member (pair_class ?E) (fun p => ?f p.2)) =>
  apply (@member_second _ E f); in_class : members.
#[export] Hint Extern 1 (member (integrable (point_mean ?E)) (fun z => ?F ?y z)) =>
  apply (@row_integrable _ E F y); in_class : members.
#[export] Hint Extern 1 (member (integrable (point_mean ?E)) (?F ?y)) =>
  apply (@row_integrable _ E F y); in_class : members.
#[export] Hint Extern 1 (member (integrable (point_mean ?E)) (fun y => ?F y ?z)) =>
  apply (@column_integrable _ E F z); in_class : members.

(** Moves sums, differences and constant left factors out of every mean in the goal. *)
Ltac linearity :=
  repeat (match goal with
  | |- context [expectation ?E (fun _ => ?c)] => rewrite -> (mean_constant E c)
  | |- context [expectation ?E (fun x => @?f x + @?g x)] => rewrite -> (@mean_sum _ E f g) by in_class
  | |- context [expectation ?E (fun x => @?f x - @?g x)] =>
      rewrite -> (@mean_difference _ E f g) by in_class
  | |- context [expectation ?E (fun x => ?c * @?f x)] => rewrite -> (@mean_scale _ E c f) by in_class
  | |- context [double_mean ?E (fun _ _ => ?c)] => rewrite -> (double_constant E c)
  | |- context [double_mean ?E (fun y z => @?F y z + @?G y z)] =>
      rewrite -> (@double_sum _ E F G) by in_class
  | |- context [double_mean ?E (fun y z => @?F y z - @?G y z)] =>
      rewrite -> (@double_difference _ E F G) by in_class
  | |- context [double_mean ?E (fun y z => ?c * @?F y z)] => rewrite -> (@double_scale _ E c F) by in_class
  end; cbv beta);
  repeat match goal with |- context [expectation ?E (fun x => ?f x)] =>
    progress change (expectation E (fun x => f x)) with (expectation E f) end.

(** Reduces an inequality between two means to the inequality at each point. *)
Ltac pointwise := first [apply: double_le | apply: mean_le]; [in_class|in_class|].

(** * Null sets, and sets of positive mass *)

Section Mass.
Variables (X : Type) (E : space X).
Implicit Types (f g : X -> R) (F W : X -> X -> R).

Lemma null_weight W F : integrable2 E W -> integrable2 E F -> (forall y z, 0 <= W y z) ->
  double_mean E W = 0 -> double_mean E (fun y z => W y z * F y z) <= 0.
Proof.
move=> ? ? W_ge0 null; apply: (@le_of_slack _ _ (double_mean E (fun y z => W y z * F y z ^ 2))) => t t_gt0.
apply: (Rle_trans _ (double_mean E (fun y z => t * (W y z * F y z ^ 2) + / (4 * t) * W y z))).
  by pointwise => y z; have := le_square (F y z) t_gt0; have := W_ge0 y z; nra.
by linearity; rewrite [double_mean E (fun y z => W y z)]null; lra.
Qed.

Lemma positive_on_rectangle F S T c : integrable2 E F -> (forall y z, 0 <= F y z) -> 0 < c ->
  has_positive_mass E S -> has_positive_mass E T -> (forall y z, S y -> T z -> c <= F y z) ->
  0 < double_mean E F.
Proof.
move=> ? F_ge0 c_gt0 [f [? f_range f_mass in_S]] [g [? g_range g_mass in_T]] large.
apply: (Rlt_le_trans _ (double_mean E (fun y z => c * (f y * g z)))).
  by linearity; rewrite double_product //; do 2 apply: Rmult_lt_0_compat => //.
pointwise => y z; have := F_ge0 y z.
case: (f_range y) (g_range z) => [[f_gt0|<-] ?] [[g_gt0|<-] ?]; try lra.
have : f y * g z <= 1 by nra.
by have := large y z (in_S y f_gt0) (in_T z g_gt0); nra.
Qed.

End Mass.

(** * The mean excess over a level *)

(** By convexity, E w [f - s]_+ falls strictly in s for as long as it is positive. *)
Lemma excess_falls X (E : mean X) (w f : X -> R) s : integrable E w -> integrable E f ->
  (forall x, 0 <= w x) -> 0 < s ->
  E (fun x => w x * positive_part (f x)) <= E (fun x => w x * positive_part (f x - s)) ->
  E (fun x => w x * positive_part (f x)) <= 0.
Proof.
move=> ? ? w_ge0 s_gt0 level; apply: (@le_of_slack _ _ (E (fun x => w x * f x ^ 2))) => t t_gt0.
have far_gt0 : 0 < / (4 * t) by apply: Rinv_0_lt_compat; lra.
set far := / (4 * t) in far_gt0.
have : E (fun x => (s + far) * (w x * positive_part (f x - s)))
    <= E (fun x => far * (w x * positive_part (f x)) + s * (t * (w x * f x ^ 2))).
  pointwise => x; have := w_ge0 x; have := le_square (f x) t_gt0; rewrite -/far => tail.
  suff : (s + far) * positive_part (f x - s) <= far * positive_part (f x) + s * (t * f x ^ 2) by nra.
  have : 0 <= t * f x ^ 2 by nra.
  by move: (t * _) tail => bound; by_signs.
by linearity; nra.
Qed.
