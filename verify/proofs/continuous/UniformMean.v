(** The polar mean is the uniform mean of the sphere: orthogonal maps leave it unchanged, and no other
    mean of continuous functions has that property. Under it, Definition 3.3 gives the rho_d of Rho.v. *)
From DSVerify Require Export Moments.

Section Uniqueness.
Variables (n : nat) (E : mean (sphere (S n))).
Hypothesis integrates : integrates_continuous cosine_distance E.
Hypothesis isotropic : forall j (y y' : sphere (S n)),
  E (fun z => peak j (dot y z)) = E (fun z => peak j (dot y' z)).

(** Take both means of peak(<y, z>) f(y). One order gives the polar mean of f. The other gives nearly
    E f, because y is near z wherever the weight is large. *)
Lemma isotropic_le f : bounded_continuous cosine_distance f -> E f <= polar n f.
Proof.
move=> f_in; apply: (@le_of_slack _ _ 2) => epsilon epsilon_gt0.
have [|L L_ge0 lipschitz] := almost_lipschitz _ f_in epsilon_gt0.
  by move=> y z; have := cosine_range y z; rewrite /cosine_distance; lra.
pose gamma := epsilon / (L + 1); have gamma_gt0 : 0 < gamma by apply: Rdiv_lt_0_compat; lra.
have total : gamma * (L + 1) = epsilon by rewrite /gamma; field; lra.
have [j close] := peak_concentrates n gamma_gt0; have := even_moment_gt0 n j;
  set c := even_moment n j => c_gt0.
have swap g : bounded_continuous cosine_distance g ->
    E (fun z => polar n (fun y => g y * peak j (dot z y)))
    = E (fun z => peak j (dot (pole n) z)) * polar n g.
  move=> g_in.
  rewrite -(polar_commutes (F := fun y z : sphere (S n) => g y * peak j (dot z y)) _ integrates);
    last by continuity.
  rewrite -mean_scale //; apply: mean_ext => y; rewrite (isotropic j _ y) Rmult_comm -mean_scale;
    last in_class.
  by apply: mean_ext => z; rewrite dot_symmetric.
have same_total : E (fun z => peak j (dot (pole n) z)) = c.
  have := swap _ (continuous_constant _ 1); rewrite mean_constant Rmult_1_r => <-.
  by rewrite -[c](mean_constant E); apply: mean_ext => z; linearity; rewrite peak_mean -/c; ring.
suff : E (fun z => c * f z - 2 * epsilon * c) <= E (fun z => polar n (fun y => f y * peak j (dot z y))).
  by rewrite swap // same_total; linearity; nra.
apply: mean_le => [||z]; first in_class.
  by apply/integrates/(continuous_row_mean _ (@polar_integrates n)); continuity.
have : polar n (fun y => (f z - epsilon) * peak j (dot z y) - L * (peak j (dot z y) * (1 - dot z y)))
    <= polar n (fun y => f y * peak j (dot z y)).
  pointwise => y; have := lipschitz z y; have := peak_ge0 j (cosine_range z y).
  by rewrite /cosine_distance; nra.
by linearity; rewrite peak_mean -/c; have := close z; rewrite -/c; nra.
Qed.

Lemma isotropic_unique f : bounded_continuous cosine_distance f -> E f = polar n f.
Proof.
move=> f_in.
have := isotropic_le f_in; have /isotropic_le : bounded_continuous cosine_distance (fun z => -1 * f z).
  by continuity.
by linearity; lra.
Qed.

End Uniqueness.

Lemma polar_invariant n : invariant (bounded_continuous cosine_distance) (polar n).
Proof.
move=> Q f [keeps onto]; have uniform := uniform_isometry keeps.
have moved : mean_laws (bounded_continuous cosine_distance) (fun f => polar n (fun z => f (Q z))).
  split=> [c|g h ? ?|c g ?|g ? ?]; try by linearity.
  by apply: mean_ge0 => //; in_class.
apply: (isotropic_unique (E := continuous_mean moved)) => // j y y'.
suff same (x : sphere (S n)) : continuous_mean moved (fun z => peak j (dot x z)) = even_moment n j
  by rewrite !same.
by have [x' <-] := onto x; rewrite -(peak_mean j x'); apply: (mean_ext (polar n)) => z; rewrite keeps.
Qed.

(** In every dimension, the sphere has an invariant mean of its continuous functions. *)
Theorem uniform_mean_exists d : (1 <= d)%nat ->
  mean_laws (bounded_continuous cosine_distance) (@sphere_mean d) /\
  invariant (bounded_continuous cosine_distance) (@sphere_mean d).
Proof. by case: d => [|n _]; [lia|split; [apply: polar_laws|apply: polar_invariant]]. Qed.

(** Every invariant mean agrees with it on continuous functions. The integral against the uniform
    measure is such a mean. *)
Theorem uniform_mean_unique d (E : mean (sphere d)) f : integrates_continuous cosine_distance E ->
  invariant (bounded_continuous cosine_distance) E -> bounded_continuous cosine_distance f ->
  E f = sphere_mean f.
Proof.
case: d E f => [|n] E f integrates unchanged; first by have [/sphere_dimension] := mean_inhabited E; lia.
apply: isotropic_unique => // j y y'; have [Q orthogonal_Q <-] := orthogonal_transitive y y'.
rewrite -[RHS](unchanged Q) //; last by continuity.
by apply: mean_ext => z; rewrite (proj1 orthogonal_Q).
Qed.

(** * From the sphere to one dimension *)

Lemma two_hemispheres (h : R -> R) : (forall t, continuous h t) -> (forall t, h (PI - t) = h t) ->
  RInt h 0 PI = 2 * RInt h 0 (PI / 2) :> R.
Proof.
move=> smooth_h mirror; have integrable a b : ex_RInt h a b by apply: ex_RInt_continuous.
have := RInt_comp_lin h (-1) PI 0 (PI / 2) (integrable _ _).
have [-> ->] : -1 * 0 + PI = PI /\ -1 * (PI / 2) + PI = PI / 2 by lra.
rewrite (RInt_ext _ (fun t => scal (-1) (h t))) => [|t _];
  last by rewrite -(mirror t); congr (scal _ (h _)); ring.
rewrite RInt_scal // -(opp_RInt_swap h (PI / 2) PI) // -(RInt_Chasles h 0 (PI / 2) PI) //.
by rewrite /scal /= /mult /opp /plus /=; lra.
Qed.

Lemma rho_at_pole n alpha :
  polar n (fun z => positive_part (Rabs (dot (pole n) z) - 2 * alpha)) = rho (S n) alpha.
Proof.
case: n => [|k].
  by rewrite polar_line /rho /= !Rmult_1_l !Rplus_0_r Rabs_R1 Rabs_m1 /positive_part; lra.
rewrite polar_step (@same_function _ _ (angle_mean k) _ (fun t => positive_part (Rabs (cos t) - 2 * alpha)))
  => [|t].
  rewrite rho_integral; last lia.
  have -> : (S (S k) - 2 = k)%nat by lia.
  rewrite /angle_mean {1}/sine_integral !two_hemispheres -/(sine_integral k (PI / 2)).
  - rewrite (RInt_ext _ (fun t => Rmax (cos t - 2 * alpha) 0 * sin t ^ k)).
      by have := hemisphere_gt0 k => ?; field; lra.
    have := PI_RGT_0 => ? t; rewrite Rmin_left ?(Rmax_right 0); try lra.
    by move=> ?; rewrite Rabs_pos_eq //; apply: cos_ge_0; lra.
  - by smooth.
  - by move=> t; rewrite sin_PI_x.
  - by move=> t; apply: continuous_on_line; continuity.
  by move=> t; rewrite sin_PI_x Rtrigo_facts.cos_pi_minus Rabs_Ropp.
rewrite -[RHS](mean_constant (polar k)); apply: mean_ext => w.
by rewrite -[dot _ _]/(1 * cos t + dot (origin (S k)) (scale (sin t) w)) dot_origin Rmult_1_l Rplus_0_r.
Qed.

(** Definition 3.3, for the height along any unit vector y. *)
Theorem def_3_3 d (y : sphere d) alpha :
  sphere_mean (fun z : sphere d => positive_part (Rabs (dot y z) - 2 * alpha)) = rho d alpha.
Proof.
case: d y => [|n] y; first by have := sphere_dimension y; lia.
have [Q orthogonal_Q <-] := orthogonal_transitive (pole n) y.
rewrite -rho_at_pole -[sphere_mean _]/(polar n _) -(polar_invariant orthogonal_Q); last by continuity.
by apply: mean_ext => z; rewrite (proj1 orthogonal_Q).
Qed.
