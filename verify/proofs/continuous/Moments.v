(** The moments of <y, z> under the polar mean, which do not depend on the direction of y.
    No theorem is here. *)
From DSVerify Require Export PolarMean.

(** Integration by parts on the sphere of R^(n + 1): with u = <y, z> and g(u) = (p + q u)^(k + 1),
    the mean of (|y|^2 - u^2) g'(u) - n u g(u) is zero. *)
Definition by_parts (n k : nat) (p q length u : R) :=
  (length - u ^ 2) * ((INR k + 1) * q * (p + q * u) ^ k) - INR n * u * (p + q * u) ^ S k.

Lemma line_length (y : vector 1) (z : sphere 1) : dot y y = dot y z ^ 2.
Proof. by case: (line_points z) => -> /=; ring. Qed.

Lemma line_odd (y : vector 1) : polar 0 (fun z => dot y z) = 0.
Proof. by rewrite polar_line /=; ring. Qed.

(** With y = (a, b) and v = <b, w>, u is a cos t + v sin t. Up to the same identity for w, the weighted
    integrand is the derivative in t of (sin t)^n g(u) du/dt. *)
Lemma mean_by_parts n k p q (y : vector (S n)) :
  polar n (fun z => by_parts n k p q (dot y y) (dot y z)) = 0.
Proof.
elim: n p q y => [|n IH] p q y.
  by rewrite -[RHS](mean_constant (polar 0)); apply: mean_ext => z;
    rewrite /by_parts (line_length y z) [INR 0]/=; ring.
pose a := y.1; pose b : vector (S n) := y.2.
pose u t v := a * cos t + v * sin t; pose du t v := v * cos t - a * sin t.
pose g x := (p + q * x) ^ S k; pose dg x := (INR k + 1) * q * (p + q * x) ^ k.
pose D t v := INR n * sin t ^ Nat.pred n * cos t * du t v * g (u t v)
  + sin t ^ n * (du t v ^ 2 * dg (u t v) - u t v * g (u t v)).
have D_in : bounded_continuous2 line_distance cosine_distance (fun t (w : sphere (S n)) => D t (dot b w)).
  by rewrite /D /g /dg /u /du; continuity.
rewrite polar_step /angle_mean (RInt_ext _ (fun t => polar n (fun w => D t (dot b w)))) => [|t _].
  rewrite (integral_commutes _ (@polar_integrates n) D_in).
  rewrite (@mean_ext _ _ _ (fun w : sphere (S n) => - 0 ^ n * (g (- a) + g a) * dot b w)) => [|w].
    by linearity; case: (n) (b) => [|m] b'; rewrite ?line_odd /=; lra.
  move: (dot b w) => v; rewrite (RInt_by_primitive (fun t => sin t ^ n * du t v * g (u t v))).
  - rewrite /u /du sin_PI cos_PI sin_0 cos_0.
    by have [-> ->] : a * -1 + v * 0 = - a /\ a * 1 + v * 0 = a; [lra|ring].
  - move=> t; rewrite /D /g /dg /u /du; auto_derive => //.
    by rewrite -/(INR (S k)) S_INR /=; ring.
  by rewrite /D /g /dg /u /du; smooth.
pose T v := by_parts (S n) k p q (a * a + dot b b) (u t v).
rewrite (@mean_ext _ _ _ (fun w : sphere (S n) => T (dot b w))) => [|w]; last first.
  by rewrite /T /u; congr by_parts; rewrite -[dot y _]/(a * cos t + dot b (scale (sin t) w)) dot_scale_r;
    ring.
rewrite Rmult_comm -mean_scale; last by rewrite /T /by_parts /u; in_class.
have circle : cos t * cos t = 1 - sin t * sin t := cos2 t.
pose L v := by_parts n k (p + q * a * cos t) (q * sin t) (dot b b) v.
rewrite (@mean_ext _ _ _ (fun w : sphere (S n) => D t (dot b w) + sin t ^ Nat.pred n * L (dot b w)))
  => [|w].
  rewrite mean_sum ?mean_scale ?IH; first (by rewrite /=; ring).
  1,3: by rewrite /L /by_parts; in_class.
  by rewrite /D /g /dg /u /du; in_class.
have : n = 0%nat -> dot b b = dot b w ^ 2 by case: (n) (b) w => // b' w _; apply: line_length.
rewrite /T /D /L /by_parts /g /dg S_INR; move: (dot b w) (dot b b) => v length.
rewrite (_ : p + q * a * cos t + q * sin t * v = p + q * u t v); last by rewrite /u; ring.
rewrite -!tech_pow_Rmult; move: (_ ^ k) => power; rewrite /u /du.
case: (n) => [->|m _] //; first by rewrite /=; ring [circle].
by rewrite [Nat.pred _]/= -[sin t ^ S m]tech_pow_Rmult; ring [circle].
Qed.

Section Moments.
Variables (n : nat) (y : sphere (S n)).

Lemma moment_step k : (INR k + 1 + INR n) * polar n (fun z => dot y z ^ S (S k))
  = (INR k + 1) * polar n (fun z => dot y z ^ k).
Proof.
have := mean_by_parts k 0 1 y; rewrite (@mean_ext _ _ _
  (fun z : sphere (S n) => (INR k + 1) * dot y z ^ k - (INR k + 1 + INR n) * dot y z ^ S (S k))).
  by linearity; lra.
by move=> z; rewrite /by_parts unit_length Rplus_0_l Rmult_1_l; move: (dot y z) => u /=; ring.
Qed.

Lemma first_moment : polar n (fun z => dot y z) = 0.
Proof.
case: n y => [|m] x; first exact: line_odd.
have := mean_by_parts 0 1 0 x;
  rewrite (@mean_ext _ _ _ (fun z : sphere (S (S m)) => - INR (S m) * dot x z)).
  by linearity; rewrite S_INR; have := pos_INR m; nra.
by move=> z; rewrite /by_parts; ring.
Qed.

(** The mean of <y, z>^(2j) is (2j - 1)!! / (d (d + 2) ... (d + 2j - 2)), with d = n + 1. *)
Fixpoint even_moment j :=
  if j is S i then even_moment i * ((2 * INR i + 1) / (2 * INR i + 1 + INR n)) else 1.

Lemma even_moment_gt0 j : 0 < even_moment j.
Proof.
elim: j => /= [|j ?]; first lra.
by apply: Rmult_lt_0_compat => //; apply: Rdiv_lt_0_compat; have := pos_INR j; have := pos_INR n; lra.
Qed.

Lemma moments j :
  polar n (fun z => dot y z ^ (2 * j)) = even_moment j /\ polar n (fun z => dot y z ^ S (2 * j)) = 0.
Proof.
elim: j => [|j [even odd]].
  split; first exact: (mean_constant (polar n) 1).
  by rewrite -first_moment; apply: mean_ext => z; apply: pow_1.
have -> : (2 * S j = S (S (2 * j)))%nat by lia.
have := moment_step (2 * j); have := moment_step (S (2 * j)); rewrite even odd S_INR mult_INR [INR 2]/=.
have := pos_INR j; have := pos_INR n => ? ? ? step; split; last nra.
apply: (Rmult_eq_reg_l ((1 + 1) * INR j + 1 + INR n)); last lra.
by rewrite step /=; field; lra.
Qed.

End Moments.

(** A weight that gathers around the cosine u = 1 as j grows. *)
Definition peak (j : nat) (u : R) := u ^ (2 * j) * (1 + u).

Lemma peak_ge0 j u : -1 <= u <= 1 -> 0 <= peak j u.
Proof. by move=> ?; apply: Rmult_le_pos; [rewrite pow_mult; apply/pow_le/pow2_ge_0|lra]. Qed.

#[export] Hint Extern 0 (member _ _) => progress unfold peak; in_class : members.

Lemma peak_mean n j (y : sphere (S n)) : polar n (fun z => peak j (dot y z)) = even_moment n j.
Proof.
rewrite (@mean_ext _ _ _ (fun z : sphere (S n) => dot y z ^ (2 * j) + dot y z ^ S (2 * j))) => [|z].
  by linearity; case: (moments y j) => -> ->; ring.
by rewrite /peak -tech_pow_Rmult; ring.
Qed.

(** Under the weight, the mean distance from y is n / (2j + 1 + n). *)
Lemma peak_concentrates n gamma : 0 < gamma -> exists j, forall y : sphere (S n),
  polar n (fun z => peak j (dot y z) * (1 - dot y z)) <= gamma * even_moment n j.
Proof.
move=> gamma_gt0; have [j large] := archimedean (INR n) gamma_gt0; exists j => y.
rewrite (@mean_ext _ _ _ (fun z : sphere (S n) => dot y z ^ (2 * j) - dot y z ^ (2 * S j))) => [|z];
  last first.
  by rewrite (_ : 2 * S j = S (S (2 * j)))%nat /peak -?tech_pow_Rmult; [ring|lia].
linearity; rewrite !(proj1 (moments y _)) /=; have := pos_INR j; have := pos_INR n => ? ?.
have : 1 - gamma <= (2 * INR j + 1) / (2 * INR j + 1 + INR n) by apply/Rle_div_r; nra.
by have := even_moment_gt0 n j; nra.
Qed.

Lemma cap_positive d (y : sphere d) c :
  c < 1 -> 0 < sphere_mean (fun z : sphere d => positive_part (dot y z - c)).
Proof.
case: d y => [|n] y below; first by have := sphere_dimension y; lia.
have [|j /(_ y) close] := @peak_concentrates n ((1 - c) / 2); first lra.
have : polar n (fun z => (1 - c) * peak j (dot y z) - peak j (dot y z) * (1 - dot y z))
    <= polar n (fun z => 2 * positive_part (dot y z - c)).
  pointwise => z; have range := cosine_range y z; have := peak_ge0 j range.
  have : dot y z ^ (2 * j) <= 1 by rewrite pow_mult -(pow1 j); apply: pow_incr; nra.
  move=> ?; have : peak j (dot y z) <= 2 by rewrite /peak; nra.
  by move: (peak j (dot y z)) => weight; move: (dot y z) => u; by_signs.
by linearity; rewrite peak_mean -[sphere_mean _]/(polar n _); have := even_moment_gt0 n j; nra.
Qed.
