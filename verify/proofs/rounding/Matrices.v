(** What rounding does to a whole matrix: the r and the s of [certified_bound], from the errors of its pairs.

    These norms are exact. The fast checker's own rounding of them is covered by ROUND_UP, which is not proved. *)
From Coq Require Import Reals Lra List.
From Flocq Require Import Core.
From DSVerify Require Import Formulas Operations Pairs.
Local Open Scope R_scope.

Section Matrices.
Variable pair : Type.
Implicit Types (pairs : list pair) (f g h : pair -> R).

Lemma norm_ge0 pairs f : 0 <= norm pairs f.
Proof. apply sqrt_pos. Qed.

Lemma norm_cons p pairs f : norm (p :: pairs) f = sqrt (Rsqr (f p) + Rsqr (norm pairs f)).
Proof. unfold norm; rewrite Rsqr_sqrt; [reflexivity|]; induction pairs; simpl; nra. Qed.

Lemma norm_triangle pairs f g h : (forall p, Rabs (h p) <= f p + g p) -> norm pairs h <= norm pairs f + norm pairs g.
Proof.
intros below; induction pairs as [|p pairs IH]; [unfold norm; simpl; rewrite sqrt_0; lra|].
apply Rsqr_incr_0_var; [|apply Rplus_le_le_0_compat; apply norm_ge0].
rewrite !norm_cons, Rsqr_plus, !Rsqr_sqrt by (apply Rplus_le_le_0_compat; apply Rle_0_sqr).
pose proof (sqrt_cauchy (f p) (norm pairs f) (g p) (norm pairs g)).
pose proof (Rsqr_incr_1 _ _ IH (norm_ge0 _ _) (Rle_trans _ _ _ (norm_ge0 _ _) IH)).
assert (Rsqr (h p) <= Rsqr (f p + g p)) by (pose proof (Rabs_le_inv _ _ (below p)); unfold Rsqr; nra).
unfold Rsqr in *; lra.
Qed.

Lemma norm_scaled pairs c f : 0 <= c -> norm pairs (fun p => c * f p) = c * norm pairs f.
Proof.
intros c_ge0; transitivity (sqrt (c * c) * norm pairs f); [|now rewrite sqrt_square].
unfold norm; rewrite <- sqrt_mult_alt by nra; f_equal; induction pairs as [|p pairs IH]; simpl; [|rewrite IH]; ring.
Qed.

Lemma norm_constant pairs c : 0 <= c -> norm pairs (fun _ => c) = c * sqrt (INR (length pairs)).
Proof.
intros c_ge0; transitivity (sqrt (c * c) * sqrt (INR (length pairs))); [|now rewrite sqrt_square].
unfold norm; rewrite <- sqrt_mult_alt by nra; f_equal.
induction pairs as [|p pairs IH]; cbn [length fold_right]; [simpl|rewrite S_INR, IH]; ring.
Qed.

Lemma norm_of_sum pairs f g : norm pairs (fun p => Rabs (f p) + Rabs (g p)) <= norm pairs f + norm pairs g.
Proof.
assert (sizes : forall h, norm pairs (fun p => Rabs (h p)) = norm pairs h).
{ intros h; induction pairs as [|p pairs IH]; [reflexivity|now rewrite !norm_cons, IH, <- Rsqr_abs]. }
rewrite <- (sizes f), <- (sizes g); apply norm_triangle; intros p.
rewrite Rabs_pos_eq; [|apply Rplus_le_le_0_compat; apply Rabs_pos]; lra.
Qed.

Lemma norm_of_four pairs f1 f2 f3 f4 h :
  (forall p, Rabs (h p) <= Rabs (f1 p) + Rabs (f2 p) + Rabs (f3 p) + Rabs (f4 p)) ->
  norm pairs h <= norm pairs f1 + norm pairs f2 + norm pairs f3 + norm pairs f4.
Proof.
intros below; pose proof (norm_of_sum pairs f1 f2); pose proof (norm_of_sum pairs f3 f4).
pose proof (norm_triangle pairs (fun p => Rabs (f1 p) + Rabs (f2 p)) (fun p => Rabs (f3 p) + Rabs (f4 p)) h
  ltac:(intros p; specialize (below p); cbv beta; lra)); lra.
Qed.

(** The matrix C keeps the computed values above [negligible]. Given [entry_error] at each listed pair, this bounds the
    [rounding] of [certified_bound] by the terms that entries.rs adds up. An unlisted pair is inactive, and adds nothing. *)
Theorem rounding_bound pairs (computed exact noise : pair -> R) negligible : 0 <= negligible ->
  (forall p, 0 <= noise p /\ Rabs (computed p - exact p) <= noise p + 8 * u * Rabs (computed p) + 4 * omega) ->
  let C p := if Rlt_bool negligible (computed p) then computed p else 0 in
  let rounding p := if Rlt_bool negligible (computed p) then exact p - computed p else Rmax (exact p) 0 in
  let dropped p := if Rlt_bool negligible (computed p) then 0 else
    if Rlt_bool (- 2 * noise p) (computed p) then Rmax (computed p) 0 * (1 + 8 * u) + noise p else 0 in
  norm pairs rounding
  <= norm pairs noise + 8 * u * norm pairs C + norm pairs dropped + 4 * omega * sqrt (INR (length pairs)).
Proof.
intros negligible_ge0 errors C rounding dropped; pose proof omega_range as [omega_gt0 _].
rewrite <- (norm_scaled pairs (8 * u)), <- (norm_constant pairs (4 * omega)) by (unfold u; lra).
apply norm_of_four; intros p; destruct (errors p) as [noise_ge0 error%Rabs_le_inv].
pose proof (abs_range (noise p)); pose proof (abs_range (8 * u * C p)).
pose proof (abs_range (dropped p)); pose proof (abs_range (4 * omega)).
apply Rabs_le; revert H0 H1; generalize (Rabs (8 * u * C p)) (Rabs (dropped p)); unfold C, rounding, dropped; intros c d.
revert error; unfold Rabs at 1 2, Rmax, u.
repeat case Rlt_bool_spec; repeat case Rle_dec; case Rcase_abs; intros; lra.
Qed.

(** B is the entries in whole units, plus the changes. This bounds its distance from the entries, as repair.rs does. *)
Theorem repair_bound pairs (entry change : pair -> R) n : (forall p, 0 <= entry p) -> 0 < n <= bpow radix2 1022 ->
  let unit := n / IZR (2 ^ 60) in
  let B p := (IZR (Zfloor (units_of rounded_reals (entry p) n)) + change p) * unit in
  norm pairs (fun p => B p - entry p)
  <= (norm pairs change + sqrt (INR (length pairs))) * unit + 4 * u * norm pairs entry.
Proof.
intros entry_ge0 range unit B; assert (unit_gt0 : 0 < unit) by (apply Rdiv_lt_0_compat; [lra|now apply IZR_lt]).
eapply Rle_trans.
{ apply (norm_of_four pairs (fun p => unit * change p) (fun _ => unit) (fun p => 3 * u * entry p) (fun p => u * entry p)).
  intros p; pose proof (Rabs_le_inv _ _ (units_error _ n (entry_ge0 p) range)) as error; fold unit in error.
  pose proof (abs_range (unit * change p)); pose proof (abs_range unit).
  pose proof (abs_range (3 * u * entry p)); pose proof (Rabs_pos (u * entry p)); apply Rabs_le; unfold B; lra. }
rewrite !norm_scaled, norm_constant by (unfold u; lra); lra.
Qed.

End Matrices.

(** * Examples *)

Lemma errors_of_a_pair (p : unit) :
  let noise := noise_of rounded_reals 1 1 1 in
  let computed := entry_of rounded_reals (slack_of rounded_reals (fl (1 / 10)) 1 1) 1 1 1 in
  0 <= noise /\ Rabs (computed - (fl (1 / 10) - (1 + 1) - (1 + 1)) / 1) <= noise + 8 * u * Rabs computed + 4 * omega.
Proof.
assert (same : stands_for 1 1) by (split; [apply float_1|rewrite Rabs_R1; apply Rabs_le; unfold u; lra]).
pose proof (Req_le _ _ Rabs_R1) as largest; split.
- apply (noise_is_enough 1 1 1 1 float_1 float_1 largest eta_in_range).
- exact (entry_error _ _ _ _ _ _ _ _ _ float_tenth float_1 float_1 same same float_1 largest eta_in_range).
Qed.

Example rounding_bound_example := rounding_bound unit (tt :: nil) _ _ _ 0 (Rle_refl 0) errors_of_a_pair.
Example repair_bound_example := repair_bound unit (tt :: nil) _ (fun _ => 5) 3 (fun _ => Rle_0_1) size_in_range.
