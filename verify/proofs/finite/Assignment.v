(** The small end of the range of eta: below a threshold, the optimum solves the assignment problem. *)
From DSVerify Require Export Optimality.
From DSVerify Require Import Birkhoff.

Section Assignment.
Variables (R : realFieldType) (I : finType).
Implicit Types (A B C K : I -> I -> R) (s : I -> I) (eta : R).
Local Notation n := #|I|%:R.

(** The Frobenius inner product <A, B>. *)
Definition frobenius A B := \sum_i \sum_j A i j * B i j.

(** n P, for the matrix P of a permutation s. *)
Definition vertex s i j : R := (j == s i)%:R * n.

Definition maximiser K A :=
  doubly_stochastic A /\ forall B, doubly_stochastic B -> frobenius K B <= frobenius K A.

Definition least_norm_maximiser K A :=
  maximiser K A /\ forall B, maximiser K B -> squared_norm A <= squared_norm B.

(** <C, A - B>. *)
Definition decrease C A B := frobenius C A - frobenius C B.

(** * Lemmas *)

Lemma vertex_doubly_stochastic s : injective s -> doubly_stochastic (vertex s).
Proof.
move=> one_to_one; split=> [i j|i|j]; rewrite ?mulr_ge0 ?(sum_pick (fun=> n)) //.
rewrite -[RHS](sum_pick (fun=> n) j) [RHS](reindex_inj one_to_one).
by apply: eq_bigr => i _; rewrite eq_sym.
Qed.

Lemma frobenius_vertex C s : frobenius C (vertex s) = (\sum_i C i (s i)) * n.
Proof.
rewrite mulr_suml; apply: eq_bigr => i _; under eq_bigr do rewrite mulrCA.
exact: (sum_pick (fun j => C i j * n)).
Qed.

(** A linear function is largest at a permutation. *)
Lemma below_vertices C B (c : R) : (forall s, injective s -> frobenius C (vertex s) <= c) ->
  doubly_stochastic B -> frobenius C B <= c.
Proof.
move=> bound dsB; case: (pickP I) => [i0 _|empty]; last first.
  by apply: le_trans (bound id (@inj_id _)); apply: ler_sum => i; have := empty i.
have n_gt0 := count_gt0 R i0; have [_ rows _] := dsB.
suff : 0 <= \sum_i \sum_j (c / n ^+ 2 - C i j) * B i j.
  under eq_bigr do (under eq_bigr do rewrite mulrBl; rewrite sumrB -mulr_sumr rows).
  by rewrite sumrB sum_all /frobenius => known; rearrange known.
apply: birkhoff dsB => s /bound; rewrite frobenius_vertex sumrB sum_all => known.
by rewrite -(ler_pmul2l n_gt0); rearrange known.
Qed.

Definition between A B (x : R) i j := A i j + x * (B i j - A i j).

Lemma between_doubly_stochastic A B (x : R) : doubly_stochastic A -> doubly_stochastic B ->
  0 <= x -> x <= 1 -> doubly_stochastic (between A B x).
Proof.
move=> [A_ge0 A_rows A_columns] [B_ge0 B_rows B_columns] x_ge0; rewrite -subr_ge0 => x_le1.
split=> [i j|i|j]; rewrite ?big_split /= -?mulr_sumr ?sumrB.
- by rewrite /between; rearrange (addr_ge0 (mulr_ge0 x_le1 (A_ge0 i j)) (mulr_ge0 x_ge0 (B_ge0 i j))).
- by rewrite A_rows B_rows subrr mulr0 addr0.
by rewrite A_columns B_columns subrr mulr0 addr0.
Qed.

Lemma frobenius_between C A B x : frobenius C (between A B x) = frobenius C A - x * decrease C A B.
Proof.
by rewrite /decrease; do 2 (rewrite -sumrB mulr_sumr -sumrB; apply: eq_bigr => ? _); rewrite /between; ring.
Qed.

Lemma norm_between A B x : squared_norm (between A B x)
  = squared_norm A - 2 * x * decrease A A B + x ^+ 2 * squared_distance B A.
Proof.
rewrite /decrease; do 2 (rewrite -sumrB !mulr_sumr -sumrB -big_split; apply: eq_bigr => ? _ /=).
by rewrite /between; ring.
Qed.

Lemma objective_change K eta A B : objective K eta B - objective K eta A
  = squared_distance B A + 2 * (decrease K A B / eta - decrease A A B).
Proof.
rewrite /decrease; do 2 (rewrite -!sumrB mulr_suml -sumrB mulr_sumr -big_split; apply: eq_bigr => ? _ /=).
by ring.
Qed.

(** A is optimal exactly when no step towards another feasible matrix starts downhill. *)
Lemma optimal_by_directions K eta A : 0 < eta -> doubly_stochastic A ->
  optimal K eta A <-> forall B, doubly_stochastic B -> eta * decrease A A B <= decrease K A B.
Proof.
move=> eta_gt0 dsA; split=> [optA B /(optimum_strict eta_gt0 optA)|uphill].
  by rewrite -ler_subr_addl objective_change ler_addl pmulr_rge0 ?ltr0n // subr_ge0 ler_pdivl_mulr // mulrC.
split=> // B /uphill known; rewrite -subr_ge0 objective_change addr_ge0 ?squared_norm_ge0 //.
by rewrite pmulr_rge0 ?ltr0n // subr_ge0 ler_pdivl_mulr // mulrC.
Qed.

(** A step that lowers the norm of the least-norm maximiser must lower <K, A> too. *)
Lemma shrinking_costs K A B : least_norm_maximiser K A -> doubly_stochastic B ->
  0 < decrease A A B -> 0 < decrease K A B.
Proof.
move=> [[dsA largest] least] dsB slope_gt0; rewrite lt0r subr_ge0 largest // andbT; apply/eqP => level.
have distance_ge0 : 0 <= squared_distance B A by apply: squared_norm_ge0.
have sum_gt0 := ltr_paddr distance_ge0 slope_gt0.
pose x := decrease A A B / (decrease A A B + squared_distance B A).
have x_gt0 : 0 < x by apply: divr_gt0.
have /least : maximiser K (between A B x).
  split; last by rewrite frobenius_between level mulr0 subr0.
  by apply: between_doubly_stochastic (ltW x_gt0) _; rewrite // ler_pdivr_mulr // mul1r ler_addl.
apply/negP; rewrite -ltNge norm_between.
have := mulr_gt0 (mulr_gt0 x_gt0 slope_gt0) (addr_gt0 ltr01 x_gt0).
by rewrite /x => known; rearrange known.
Qed.

(** An optimum that maximises <K, A> has the least norm among those that do. *)
Lemma optimal_maximiser K eta A : 0 < eta -> optimal K eta A ->
  (forall B, doubly_stochastic B -> frobenius K B <= frobenius K A) -> least_norm_maximiser K A.
Proof.
move=> eta_gt0 [dsA least] largest; split=> [|B [dsB /(_ A dsA) level]]; first by split.
have split_off X : objective K eta X
    = squared_norm X - 2 / eta * frobenius K X + squared_norm (fun i j => K i j / eta).
  by do 2 (rewrite mulr_sumr -sumrB -big_split; apply: eq_bigr => ? _ /=); ring.
have := least B dsB; rewrite (split_off A) (split_off B) => known.
by rearrange (ler_add known (ler_wpmul2l (divr_ge0 (ler0n R 2) (ltW eta_gt0)) level)).
Qed.

(** * The theorem *)

(** Let A be the doubly stochastic matrix of least norm that maximises <K, A>. Take the quotient
    <K, A - nP> / <A, A - nP> for each permutation matrix P with a positive denominator. All are
    positive, and A is the optimum exactly when eta is at most the least. K is any square matrix. *)
Theorem assignment_threshold K eta A : 0 < eta -> least_norm_maximiser K A ->
  let counts s := injective s /\ 0 < decrease A A (vertex s) in
  let quotient s := decrease K A (vertex s) / decrease A A (vertex s) in
  (forall s, counts s -> 0 < quotient s) /\
  (optimal K eta A <-> forall s, counts s -> eta <= quotient s).
Proof.
move=> eta_gt0 limit counts quotient; have [[dsA largest] _] := limit.
split=> [s [/vertex_doubly_stochastic dsP slope_gt0]|].
  exact: divr_gt0 (shrinking_costs limit dsP slope_gt0) slope_gt0.
rewrite (optimal_by_directions K eta_gt0 dsA); split=> [uphill s [/vertex_doubly_stochastic /uphill known ?]|small B dsB].
  by rewrite ler_pdivl_mulr.
pose C i j := K i j - eta * A i j.
have direction D : (eta * decrease A A D <= decrease K A D) = (frobenius C D <= frobenius C A).
  have linear X : frobenius C X = frobenius K X - eta * frobenius A X.
    by do 2 (rewrite mulr_sumr -sumrB; apply: eq_bigr => ? _); rewrite /C; ring.
  by rewrite -subr_ge0 -[RHS]subr_ge0 !linear /decrease; congr (_ <= _); ring.
rewrite direction; apply: below_vertices dsB => s one_to_one; rewrite -direction.
have [slope_gt0|slope_le0] := ltP 0 (decrease A A (vertex s)); first by rewrite -(ler_pdivl_mulr _ _ slope_gt0); apply: small.
apply: le_trans (mulr_ge0_le0 (ltW eta_gt0) slope_le0) _.
by rewrite subr_ge0; apply/largest/vertex_doubly_stochastic.
Qed.

End Assignment.
