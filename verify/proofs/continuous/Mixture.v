(** Every arrangement of subspaces has its mean, and continuous kernels on it meet the hypotheses of
    Necessity.v. *)
From DSVerify Require Export Subspaces Necessity UniformMean.

Section Points.
Context {Phi : arrangement}.
Implicit Types y z : point Phi.

#[export] Instance point_zero : zero_on_diagonal (@point_distance Phi).
Proof. by move=> y; rewrite /point_distance eqxx distance_self. Qed.

Lemma point_distance_near y z : point_distance y z < 2 -> subspace y = subspace z.
Proof. by rewrite /point_distance; case: eqP => //; lra. Qed.

Lemma point_distance_local (l : subspaces Phi) v w :
  point_distance (Point l v) (Point l w) = cosine_distance v w.
Proof. by rewrite /point_distance eqxx /cosine_distance /position basis_isometry. Qed.

Lemma uniform_point (l : subspaces Phi) : uniform_map cosine_distance point_distance (Point l).
Proof. by apply: uniform_short => v w; rewrite point_distance_local; lra. Qed.

Lemma uniform_position : uniform_map point_distance cosine_distance (@position Phi).
Proof.
apply: uniform_short => y z; have := cosine_range (position y) (position z).
by rewrite /point_distance /cosine_distance; case: eqP; lra.
Qed.

Lemma continuous_by_subspace (f : subspaces Phi -> R) :
  bounded_continuous point_distance (fun y => f (subspace y)).
Proof.
split=> [|epsilon ?]; last by exists 2 => [|y z /point_distance_near ->]; by_signs.
exists (foldr (fun l => Rmax (Rabs (f l))) 0 (enum (subspaces Phi))) => y.
have : subspace y \in enum (subspaces Phi) by rewrite mem_enum.
elim: (enum _) => //= l rest IH; rewrite in_cons => /predU1P [->|/IH]; first exact: Rmax_l.
by move=> /Rle_trans; apply; apply: Rmax_r.
Qed.

Lemma continuous_same_part : bounded_continuous2 point_distance point_distance (same_part (@subspace Phi)).
Proof.
split=> [|epsilon ?]; first by exists 1 => p; apply: Rabs_le; have := same_part_range subspace p.1 p.2; lra.
exists 2 => [|p q /Rmax_Rlt []]; first lra.
by rewrite /same_part => /point_distance_near -> /point_distance_near ->; by_signs.
Qed.

End Points.

#[export] Hint Resolve uniform_point uniform_position : members.

Section Existence.
Variable Phi : arrangement.
Local Notation distance := (@point_distance Phi).

Let part_mean (l : subspaces Phi) := continuous_mean (sphere_laws (dimension_positive l)).

Let part_integrates l : integrates_continuous cosine_distance (part_mean l).
Proof. by []. Qed.

Let mixture_by_parts f :
  mixture_mean f = sum_over (enum (subspaces Phi))
    (fun l => weight l * part_mean l (fun z => f (Point l z))).
Proof. by []. Qed.

Lemma mixture_laws : mean_laws (bounded_continuous distance) mixture_mean.
Proof.
split=> [c|f g ? ?|c f ?|f ? f_ge0]; rewrite !mixture_by_parts.
- by rewrite -[RHS]Rmult_1_r -(weight_total Phi) -sum_over_scale; apply: sum_over_ext => l; linearity; ring.
- by rewrite -sum_over_plus; apply: sum_over_ext => l; have := @part_integrates l => ?; linearity; ring.
- by rewrite -sum_over_scale; apply: sum_over_ext => l; have := @part_integrates l => ?; linearity; ring.
rewrite -(Rmult_0_l (sum_over (enum (subspaces Phi)) (@weight Phi))) -sum_over_scale;
  apply: sum_over_le => l.
rewrite Rmult_0_l; apply: Rmult_le_pos; first exact/Rlt_le/weight_positive.
by apply: mean_ge0 => //; apply: part_integrates; continuity.
Qed.

Let E := continuous_mean mixture_laws.

Let integrates : integrates_continuous distance E.
Proof. by []. Qed.

Lemma mixture_fubini F : bounded_continuous2 distance distance F ->
  E (fun y => E (fun z => F y z)) = E (fun z => E (fun y => F y z)).
Proof.
move=> F_in; have row_in l : integrable E (fun z => part_mean l (fun w => F (Point l w) z)).
  by apply/integrates/(continuous_row_mean _ (@part_integrates l)); continuity.
rewrite [LHS]mixture_by_parts (mean_ext E (fun z => mixture_by_parts (fun y => F y z))).
rewrite mean_sum_over => [|l]; last by have := row_in l => ?; in_class.
apply: sum_over_ext => l; rewrite mean_scale; last exact: row_in.
congr (_ * _); apply: (sphere_commutes (dimension_positive l) _ integrates).
by continuity.
Qed.

Let pairs := continuous_functions (pair_distance distance distance).

Let curried F : pairs F -> bounded_continuous2 distance distance (fun y z => F (y, z)).
Proof. by move=> F_in; apply: (member_ext F_in) => [] []. Qed.

Definition continuous_space : space (point Phi).
Proof.
apply: (@Build_space _ E pairs) => [f|F|F y|F|F /curried|F /curried]; last exact: mixture_fubini.
1-4: by rewrite /= => ?; continuity.
by move=> /continuous_row_mean; apply.
Defined.

Lemma continuous_space_uniform : uniform_mixture continuous_space.
Proof. by split. Qed.

(** The mean (20) exists for every arrangement, with exactly the continuous functions as its classes. *)
Theorem mixture_exists : exists2 M : space (point Phi), uniform_mixture M &
  (forall f, integrable M f <-> bounded_continuous distance f) /\
  (forall F, integrable2 M F <-> bounded_continuous2 distance distance F).
Proof. by exists continuous_space; [apply: continuous_space_uniform|]. Qed.

End Existence.

Section Mixture.
Variables (Phi : arrangement) (E : space (point Phi)).
Hypothesis uniform : uniform_mixture E.
Local Notation distance := (@point_distance Phi).

Lemma subspaces_measurable : measurable_parts E subspace.
Proof. by case: uniform => _ + _; apply; apply: continuous_same_part. Qed.

Lemma continuous_symmetric K : bounded_continuous2 distance distance K -> (forall y z, K y z = K z y) ->
  symmetric_kernel E K.
Proof. by case: uniform => _ + _ => /[apply]. Qed.

Lemma mean_on_subspace y f : bounded_continuous distance f ->
  E (fun z => same_part subspace y z * f z)
  = weight (subspace y) * sphere_mean (fun w => f (Point (subspace y) w)).
Proof.
case: uniform => _ _ mixture f_in; have same_in := @continuous_same_part Phi; rewrite mixture;
  last by continuity.
rewrite /mixture_mean (@sum_over_single _ _ (subspace y)) ?enum_uniq ?mem_enum // => [|l /nesym differ].
  by congr (_ * _); apply: same_function => w; rewrite same_part_1 // Rmult_1_l.
rewrite (@same_function _ _ (@sphere_mean _) _ (fun _ => 0)) => [|w];
  last by rewrite same_part_0 // Rmult_0_l.
by case: (sphere_laws (dimension_positive l)) => -> _ _ _; ring.
Qed.

Lemma ball_positive y0 delta : 0 < delta ->
  has_positive_mass E (fun y => subspace y = subspace y0 /\ distance y0 y < delta).
Proof.
move=> delta_gt0.
pose c := 1 - Rmin delta 1; have c_range : 0 <= c < 1 /\ 1 - c <= delta by rewrite /c; by_signs.
have [integrates _ _] := uniform; have same_in := @continuous_same_part Phi.
exists (fun y => same_part subspace y0 y * positive_part (dot (position y0) (position y) - c)).
split=> [|y||y]; first by apply: integrates; continuity.
- have := cosine_range (position y0) (position y).
  by case: (same_partP subspace y0 y) => [] [_ ->]; move: (dot _ _) => u; by_signs.
- rewrite mean_on_subspace; last by continuity.
  apply: Rmult_lt_0_compat; first exact: weight_positive.
  apply: Rlt_le_trans (cap_positive (local y0) (proj2 (proj1 c_range))) _.
  by apply/Req_le/same_function => w; rewrite /position basis_isometry.
rewrite /same_part /point_distance /cosine_distance; case: eqP => [same|_]; last lra.
by rewrite Rmult_1_l => /positive_part_gt0 ?; split=> //; lra.
Qed.

Lemma continuous_is_continuous_kernel K :
  bounded_continuous2 distance distance K -> continuous_kernel E subspace K.
Proof.
move=> K_in y0 epsilon /(rows_close K_in) [delta /(ball_positive y0) [f [? ? ? inside]] near].
by exists f; split=> // y /inside [? /near close]; split=> // z; rewrite Rabs_minus_sym.
Qed.

Lemma continuous_null A B y z :
  bounded_continuous2 distance distance A -> bounded_continuous2 distance distance B ->
  squared_distance E A B = 0 -> A y z = B y z.
Proof.
move=> ? ? null; pose F y z := (A y z - B y z) ^ 2.
have F_in : bounded_continuous2 distance distance F by rewrite /F; continuity.
suff : F y z <= 0 by rewrite /F; nra.
apply: Rnot_lt_le => ?; have half : 0 < F y z / 2 by lra.
have [delta delta_gt0 near] := proj2 F_in _ half; apply: Rgt_not_eq null.
apply: (positive_on_rectangle _ _ half (ball_positive y delta_gt0) (ball_positive z delta_gt0)).
- by case: uniform => _ + _; apply.
- by move=> ? ?; apply: pow2_ge_0.
move=> y' z' [_ near_y] [_ near_z];
  have /Rabs_le_between := near (y, z) (y', z') (Rmax_lub_lt _ _ _ near_y near_z).
by rewrite /= /F; lra.
Qed.

End Mixture.
