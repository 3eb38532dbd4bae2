(** The kernels of the paper's section 3, on finitely many points: every point is joined to itself,
    and so the dual is unique. *)
From DSVerify Require Export Optimality.

Section Kernels.
Variables (R : realFieldType) (I : finType).
Implicit Types (K : I -> I -> R) (alpha beta p : I -> R) (eta : R).
Local Notation n := #|I|%:R.

Definition quadratic_form K p := \sum_i \sum_j p i * p j * K i j.

Definition positive_semidefinite K := symmetric_matrix K /\ forall p, 0 <= quadratic_form K p.

(** K_ij = |<x_i, x_j>| for some vectors x_i, of any dimension and any lengths. *)
Definition absolute_inner_products K :=
  exists d (x : I -> 'I_d -> R), forall i j, K i j = `|\sum_a x i a * x j a|.

Definition kernel_matrix K := positive_semidefinite K \/ absolute_inner_products K.

(** * Lemmas *)

Lemma kernel_symmetric K : kernel_matrix K -> symmetric_matrix K.
Proof.
case=> [[] //|[d [x form]] i j]; rewrite !form; congr `|_|.
by apply: eq_bigr => a _; rewrite mulrC.
Qed.

Lemma gram_semidefinite d (x : I -> 'I_d -> R) :
  positive_semidefinite (fun i j => \sum_a x i a * x j a).
Proof.
split=> [i j|p]; first by apply: eq_bigr => a _; rewrite mulrC.
have -> : quadratic_form (fun i j => \sum_a x i a * x j a) p = \sum_a (\sum_i p i * x i a) ^+ 2.
  under [RHS]eq_bigr do rewrite expr2 big_distrlr /=.
  rewrite [RHS]exchange_big; apply: eq_bigr => i _ /=; rewrite [RHS]exchange_big /=.
  by apply: eq_bigr => j _; rewrite mulr_sumr; apply: eq_bigr => a _; ring.
by apply: sumr_ge0 => a _; apply: sqr_ge0.
Qed.

(** The squared distance, in feature space, from point i to the mixture p of the points. *)
Definition mixture_distance K i p := K i i - 2 * (\sum_j p j * K i j) + quadratic_form K p.

Lemma semidefinite_mixture K i p : positive_semidefinite K -> 0 <= mixture_distance K i p.
Proof.
move=> [symK /(_ (fun j => (j == i)%:R - p j))]; rewrite /quadratic_form.
have row j : \sum_k ((j == i)%:R - p j) * ((k == i)%:R - p k) * K j k
    = (j == i)%:R * (K j i - \sum_k p k * K j k) - p j * K i j + \sum_k p j * p k * K j k.
  under eq_bigr do rewrite -mulrA [(_ - _) * K _ _]mulrBl.
  under [X in _ = _ + X]eq_bigr do rewrite -mulrA.
  by rewrite -!mulr_sumr sumrB sum_pick (symK i j); by_algebra.
rewrite (eq_bigr _ (fun j _ => row j)) big_split sumrB /= sum_pick => known.
by rewrite /mixture_distance /quadratic_form; rearrange known.
Qed.

(** For absolute inner products, flip each x_j to the side of x_i. That keeps row i, and can only
    lower the other entries. *)
Lemma kernel_mixture K i p : kernel_matrix K -> (forall j, 0 <= p j) -> 0 <= mixture_distance K i p.
Proof.
case=> [definite _|[d [x form]] p_ge0]; first exact: semidefinite_mixture.
pose sign j : R := (-1) ^+ (\sum_a x i a * x j a < 0)%R.
have flipped j k : \sum_a sign j * x j a * (sign k * x k a) = sign j * (sign k * \sum_a x j a * x k a).
  by rewrite !mulr_sumr; apply: eq_bigr => a _; ring.
have row j : \sum_a sign i * x i a * (sign j * x j a) = K i j.
  rewrite flipped -normrEsign form /sign le_gtF ?mul1r //.
  by apply: sumr_ge0 => a _; rewrite -expr2 sqr_ge0.
apply: le_trans (semidefinite_mixture i p (gram_semidefinite (fun j a => sign j * x j a))) _.
rewrite /mixture_distance row; under eq_bigr do rewrite row.
rewrite ler_add2l; apply: ler_sum => j _; apply: ler_sum => k _.
rewrite ler_wpmul2l ?mulr_ge0 // flipped form (le_trans (ler_norm _)) //.
by rewrite !normrMsign.
Qed.

Lemma positive_part_rows K eta alpha i : 0 < eta -> dual_solution K eta alpha ->
  \sum_j positive_part (K i j - alpha i - alpha j) = n * eta.
Proof. by move=> eta_gt0 /(_ i) <-; rewrite -mulr_suml divfK ?lt0r_neq0. Qed.

(** The duals cancel in the distance to a mixture. *)
Lemma mixture_shift K alpha i p : \sum_j p j = 1 ->
  mixture_distance (fun i j => K i j - alpha i - alpha j) i p = mixture_distance K i p.
Proof.
move=> total; have row j : \sum_k p k * (K j k - alpha j - alpha k)
    = \sum_k p k * K j k - alpha j - \sum_k p k * alpha k.
  by under eq_bigr do rewrite !mulrBr; rewrite !sumrB -mulr_suml total mul1r.
have nested M : quadratic_form M p = \sum_j p j * \sum_k p k * M j k.
  by apply: eq_bigr => j _; rewrite mulr_sumr; apply: eq_bigr => k _; rewrite mulrA.
rewrite /mixture_distance !nested row; under [X in _ + X = _]eq_bigr do rewrite row !mulrBr.
by rewrite !sumrB -mulr_suml total; by_algebra.
Qed.

(** * The theorems *)

(** Every point has a loop: A_ii is at least the mean of row i, weighted by that row itself. *)
Theorem loop_bound K eta alpha i : 0 < eta -> kernel_matrix K -> dual_solution K eta alpha ->
  (\sum_j positive_part (K i j - alpha i - alpha j) ^+ 2) / (n * eta) <= K i i - alpha i - alpha i.
Proof.
move=> eta_gt0 kernel dual; have n_gt0 := count_gt0 R i; have t_gt0 := mulr_gt0 n_gt0 eta_gt0.
pose Z j k := K j k - alpha j - alpha k; pose p j := positive_part (Z i j) / (n * eta).
have rows j : \sum_k positive_part (Z j k) = n * eta by apply: positive_part_rows.
have p_ge0 j : 0 <= p j by rewrite divr_ge0 ?positive_part_ge0 ?ltW.
have total : \sum_j p j = 1 by rewrite -mulr_suml rows divff ?lt0r_neq0.
have -> : (\sum_j positive_part (Z i j) ^+ 2) / (n * eta) = \sum_j p j ^+ 2 * (n * eta).
  by rewrite mulr_suml; apply: eq_bigr => j _; rewrite /p; by_algebra.
have own_row : \sum_j p j * Z i j = \sum_j p j ^+ 2 * (n * eta).
  apply: eq_bigr => j _; rewrite /p.
  by case/orP: (le_total (Z i j) 0) => [/positive_part_0|/positive_part_id] ->; by_algebra.
have others : 2 * quadratic_form Z p <= 2 * \sum_j p j ^+ 2 * (n * eta).
  under [X in _ <= _ * X]eq_bigr => j _ do rewrite -(rows j) mulr_sumr.
  rewrite [X in _ <= X]mulr_natl mulr2n [X in _ <= _ + X]exchange_big /=.
  rewrite mulr_sumr -big_split; apply: ler_sum => j _ /=.
  rewrite mulr_sumr -big_split; apply: ler_sum => k _ /=.
  have -> : Z k j = Z j k by rewrite /Z (kernel_symmetric kernel) addrAC.
  have clipped : 0 <= p j * p k * positive_part (- Z j k).
    by rewrite mulr_ge0 ?positive_part_ge0 // mulr_ge0.
  have := addr_ge0 (mulr_ge0 (sqr_ge0 (p j - p k)) (positive_part_ge0 (Z j k))) (addr_ge0 clipped clipped).
  by rewrite positive_part_opp => known; rearrange known.
have := kernel_mixture i kernel p_ge0; rewrite -(mixture_shift K alpha i total) -/Z.
rewrite /mixture_distance own_row -/(Z i i); rewrite ler_pmul2l ?ltr0n // in others.
by move=> known; rearrange (ler_add known others).
Qed.

(** A row with at most N positive entries has a loop of at least n eta / N. *)
Lemma loop_by_count K eta alpha i (N : R) : 0 < eta -> kernel_matrix K -> dual_solution K eta alpha ->
  #|[pred j | 0 < K i j - alpha i - alpha j]|%:R <= N ->
  0 < n * eta / N <= K i i - alpha i - alpha i.
Proof.
move=> eta_gt0 kernel dual few; have n_gt0 := count_gt0 R i; have t_gt0 := mulr_gt0 n_gt0 eta_gt0.
pose Z j := K i j - alpha i - alpha j.
have := cauchy_schwarz (fun j => (0 < Z j)%R%:R) (fun j => positive_part (Z j)) (fun=> @ler01 R).
rewrite (eq_bigr (fun j => positive_part (Z j))) => [|j _]; last first.
  by case: ltP => [_|/positive_part_0 ->]; rewrite ?mul1r ?mulr0.
rewrite (positive_part_rows i eta_gt0 dual) (eq_bigr (fun j => if 0 < Z j then 1 else 0)) => [|j _]; last first.
  by case: ltP => _ /=; ring.
rewrite -big_mkcond sum_constant mulr1; under eq_bigr do rewrite mul1r.
have := loop_bound i eta_gt0 kernel dual; set squares := \sum_j _ => loop.
have squares_ge0 : 0 <= squares by apply: sumr_ge0 => j _; apply: sqr_ge0.
move=> /le_trans /(_ (ler_wpmul2r squares_ge0 few)) spread.
have N_gt0 : 0 < N.
  rewrite ltNge; apply: contraTN (lt_le_trans (exprn_gt0 2 t_gt0) spread) => N_le0.
  by rewrite -leNgt mulr_le0_ge0.
rewrite divr_gt0 //=; apply: le_trans loop.
by rewrite -(ler_pmul2l (mulr_gt0 N_gt0 t_gt0)); rearrange spread.
Qed.

(** Every diagonal entry of the optimum is positive, and it determines that point's dual. So there
    is only one dual. *)
Theorem unique_dual K eta alpha beta : 0 < eta -> kernel_matrix K ->
  dual_solution K eta alpha -> dual_solution K eta beta ->
  forall i, 0 < primal K eta alpha i i /\ alpha i = beta i.
Proof.
move=> eta_gt0 kernel dual_alpha dual_beta i; have symK := kernel_symmetric kernel.
have loop gamma : dual_solution K eta gamma -> 0 < primal K eta gamma i i.
  move=> /(loop_by_count (i := i) eta_gt0 kernel) /(_ (lexx _)) /andP [positive /(lt_le_trans positive)].
  by rewrite pmulr_lgt0 ?invr_gt0 // positive_part_gt0.
have value gamma : dual_solution K eta gamma -> gamma i = (K i i - eta * primal K eta gamma i i) / 2.
  by move=> /loop /(positive_entry eta_gt0) <-; by_algebra.
split; first exact: loop.
rewrite (value _ dual_alpha) (value _ dual_beta).
by rewrite (dual_solution_determines eta_gt0 symK dual_beta (dual_solution_optimal eta_gt0 symK dual_alpha)).
Qed.

End Kernels.
