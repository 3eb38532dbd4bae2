(** Lemma A.1: on one sphere, an invariant kernel has a constant dual. For the absolute inner product
    that constant is the inverse of rho_d. *)
From DSVerify Require Export UniformMean Monotone.

Section Level.
Variables (X : Type) (E : mean X) (f : X -> R).
Hypothesis f_in : integrable E f.

Let excess a := E (fun x => positive_part (f x - 2 * a)).

(** The mean excess is 2-Lipschitz, at least E f - 2a, and at most E f^2 / (8a) for a > 0. *)
Lemma level_exists eta : 0 < eta -> exists a, excess a = eta.
Proof.
move=> eta_gt0; have smooth_excess a : continuous excess a.
  apply/filterlim_locally => epsilon; exists (pos_div_2 epsilon) => b close.
  apply: (Rle_lt_trans _ (2 * Rabs (b - a))); last by have : Rabs (b - a) < epsilon / 2 := close; lra.
  apply: mean_close => [||x]; [in_class|in_class|].
  by rewrite /positive_part /Rmax; do 2 case: Rle_dec; by_signs.
pose low := (E f - eta) / 2.
have : E (fun x => f x - 2 * low) <= excess low by pointwise => x; apply: Rmax_l.
have : 0 <= E (fun x => f x ^ 2) by apply: mean_ge0 => [|x]; [in_class|apply: pow2_ge_0].
linearity => square_ge0 large; pose t := eta / (E (fun x => f x ^ 2) + 1).
have t_gt0 : 0 < t by apply: Rdiv_lt_0_compat; lra.
have total : t * (E (fun x => f x ^ 2) + 1) = eta by rewrite /t; field; lra.
pose high := / (4 * t) / 2; have : excess high <= E (fun x => t * f x ^ 2).
  by pointwise => x; have := le_square (f x) t_gt0; have := pow2_ge_0 (f x); rewrite /high; by_signs.
linearity => small; have [|a [_ ?]] := IVT_gen_consistent excess low high eta smooth_excess;
  last by exists a.
by split; [apply: Rle_trans (Rmin_r _ _) _|apply: Rle_trans (Rmax_l _ _)]; rewrite {1}/low in large; lra.
Qed.

Lemma level_unique a b : 0 < excess a -> excess a = excess b -> a = b.
Proof.
suff le a' b' : 0 < excess a' -> excess a' = excess b' -> b' <= a'.
  by move=> ? ?; apply: Rle_antisym; apply: le; lra.
move=> positive same; apply: Rnot_lt_le => less.
suff : E (fun x => 1 * positive_part (f x - 2 * a')) <= 0 by linearity; rewrite -/(excess a'); lra.
apply: (@excess_falls _ _ _ _ (2 * b' - 2 * a')); [in_class|in_class|move=> _; lra|lra|].
linearity; rewrite -/(excess a') same !Rmult_1_l; apply/Req_le/mean_ext => x.
by congr positive_part; ring.
Qed.

End Level.

(** Lemma A.1, for any invariant mean. Its eta_0 stands for eta / pi, so it is positive. *)
Theorem lemma_a_1 d (E : mean (sphere d)) (K : sphere d -> sphere d -> R) eta0 :
  invariant (integrable E) E -> (forall z, integrable E (fun y => K y z)) ->
  (forall Q y z, orthogonal Q -> K (Q y) (Q z) = K y z) -> 0 < eta0 ->
  exists! alpha, forall z, E (fun y => positive_part (K y z - 2 * alpha)) = eta0.
Proof.
move=> invariant_E K_in invariant_K positive; have [e] := mean_inhabited E.
have [alpha at_e] := level_exists (K_in e) positive; exists alpha; split=> [z|beta /(_ e) other].
  have [Q orthogonal_Q <-] := orthogonal_transitive e z.
  rewrite -at_e -(invariant_E Q) //; last by have := K_in (Q e) => ?; in_class.
  by apply: mean_ext => y; rewrite invariant_K.
by apply: (level_unique (K_in e)); rewrite at_e ?other.
Qed.

(** * The inverse of rho_d *)

Lemma rho_gt0 d a : (1 <= d)%nat -> 0 < rho d a <-> a < 1 / 2.
Proof.
move=> dimension; have zero b : 1 / 2 <= b -> rho d b = 0.
  by case: (Nat.eq_dec d 1) => [->|? ?]; [rewrite /rho /=; by_signs|apply: rho_above_half => //; lia].
split=> [|small]; first by case: (Rlt_le_dec a (1 / 2)) => // /zero; lra.
by rewrite -(zero (1 / 2)); [apply: falls_in_alpha|lra].
Qed.

Lemma rho_le d a b : (1 <= d)%nat -> 0 < rho d a -> rho d a <= rho d b -> b <= a.
Proof.
move=> dimension /(rho_gt0 _ dimension) small ?; apply: Rnot_lt_le.
by move=> /(falls_in_alpha d a b dimension small); lra.
Qed.

Lemma rho_lt d a b : (1 <= d)%nat -> 0 < rho d a -> rho d a < rho d b -> b < a.
Proof.
by move=> dimension positive less; case: (rho_le dimension positive (Rlt_le _ _ less)) => // ?; subst; lra.
Qed.

(** rho_d takes each positive value exactly once, and below 1/2. *)
Theorem rho_inverse d eta0 : (1 <= d)%nat -> 0 < eta0 ->
  exists alpha, [/\ rho d alpha = eta0, alpha < 1 / 2 & forall beta, rho d beta = eta0 -> beta = alpha].
Proof.
move=> dimension positive; suff [alpha value] : exists alpha, rho d alpha = eta0.
  exists alpha; split=> [//||beta ?]; first by apply/(rho_gt0 _ dimension); lra.
  by apply: Rle_antisym; apply: (rho_le dimension); lra.
case: d dimension => [|n _]; first lia.
have [|alpha] := @level_exists _ (polar n) (fun z => Rabs (dot (pole n) z)) _ _ positive; first in_class.
by rewrite rho_at_pole; exists alpha.
Qed.

(** The proof of Lemma A.1 places the constant in [0, 1]. That is so exactly when eta_0 is at most
    rho_d(0), the mean of the kernel. The lemma itself does not depend on it. *)
Theorem lemma_a_1_range d alpha : (1 <= d)%nat -> 0 < rho d alpha ->
  alpha < 1 / 2 /\ (0 <= alpha <-> rho d alpha <= rho d 0).
Proof.
move=> dimension positive; split; first exact/(rho_gt0 _ dimension).
split=> [[above|<-]|]; [|lra|exact: rho_le].
by apply/Rlt_le/falls_in_alpha => //; lra.
Qed.

Theorem lemma_a_1_range_as_printed_fails : rho 3 (- 1 / 4) = 1.
Proof. by rewrite rho_below_zero ?(proj1 (proj2 mean_height_values)); [lra|lia|lra]. Qed.

(** The first sentence of Remark 3.6: a lower dimension or a higher weight gives a larger dual. *)
Theorem remark_3_6_monotone d d' pi pi' eta alpha alpha' :
  (1 <= d <= d')%nat -> 0 < pi' <= pi -> (d < d')%nat \/ pi' < pi -> 0 < eta ->
  rho d alpha = eta / pi -> rho d' alpha' = eta / pi' -> alpha' < alpha.
Proof.
move=> [dimension lower] weights strict eta_gt0 value value'.
have [] : eta / pi * pi = eta /\ eta / pi' * pi' = eta by split; field; lra.
rewrite -value -value' => scaled scaled'; have small : alpha' < 1 / 2 by apply/(@rho_gt0 d'); [lia|nra].
have positive : 0 < rho d alpha by nra.
apply: (rho_lt dimension positive); case: (Nat.eq_dec d d') => [same|?].
  by subst d'; case: strict => [|?]; [lia|nra].
by have := proj2 (remark_3_4 d alpha' dimension small) d' ltac:(lia); nra.
Qed.
