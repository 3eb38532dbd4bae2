(** Footnote 6: when the projection in the entrywise l1 norm need change only the diagonal. *)
From DSVerify Require Export Problem.

Section Entrywise.
Variables (R : realFieldType) (I : finType).
Implicit Types (A B K T : I -> I -> R) (eta : R).
Local Notation n := #|I|%:R.

Definition l1_distance A B := \sum_i \sum_j `|A i j - B i j|.

Definition l1_nearest T A :=
  doubly_stochastic A /\ forall B, doubly_stochastic B -> l1_distance A T <= l1_distance B T.

(** T - diag(T 1) + n I: the matrix T, with the diagonal that makes its rows sum to n. *)
Definition with_new_diagonal T i j := T i j + (j == i)%:R * (n - \sum_k T i k).

Lemma new_diagonalE T i : with_new_diagonal T i i = n - \sum_(j | j != i) T i j.
Proof. by rewrite /with_new_diagonal eqxx (bigD1 i) //=; by_algebra. Qed.

(** The rows of T alone put every doubly stochastic matrix at least this far from it. *)
Lemma new_diagonal_least T B : doubly_stochastic B -> l1_distance (with_new_diagonal T) T <= l1_distance B T.
Proof.
move=> [_ rows _]; apply: ler_sum => i _; apply: le_trans (ler_norm_sum _ _ _).
under eq_bigr do rewrite addrC addKr normrM normr_nat.
by rewrite (sum_pick (fun=> _)) sumrB rows.
Qed.

(** Changing only the diagonal gives a nearest matrix exactly when no row of K sums to more than
    n eta off the diagonal. *)
Theorem footnote_6_amended K eta : 0 < eta -> symmetric_matrix K -> (forall i j, 0 <= K i j) ->
  let T i j := K i j / eta in
  l1_nearest T (with_new_diagonal T) <-> forall i, \sum_(j | j != i) K i j <= n * eta.
Proof.
move=> eta_gt0 symK K_ge0 T.
have fits i : (0 <= with_new_diagonal T i i) = (\sum_(j | j != i) K i j <= n * eta).
  by rewrite new_diagonalE subr_ge0 -mulr_suml ler_pdivr_mulr.
have rows i : \sum_j with_new_diagonal T i j = n by rewrite big_split /= (sum_pick (fun=> _)) addrC subrK.
split=> [[[ge0 _ _] _] i|small]; first by rewrite -fits.
split; last exact: new_diagonal_least.
split=> // [i j|j].
  have [->|/negbTE distinct] := eqVneq j i; first by rewrite fits.
  by rewrite /with_new_diagonal distinct mul0r addr0 divr_ge0 // ltW.
rewrite -(rows j); apply: eq_bigr => i _; rewrite /with_new_diagonal.
by have [-> //|_] := eqVneq j i; rewrite !mul0r /T symK.
Qed.

End Entrywise.

(** Without that hypothesis, there may be no doubly stochastic matrix at all that keeps the entries off
    the diagonal. Here they are 4, and the rows must sum to 2. *)
Theorem footnote_6_as_printed_fails (R : realFieldType) : exists (K : 'I_2 -> 'I_2 -> R) eta,
  [/\ 0 < eta, symmetric_matrix K, forall i j, 0 <= K i j
    & forall A, doubly_stochastic A -> ~ forall i j, i != j -> A i j = K i j / eta].
Proof.
exists (fun i j => (i != j)%:R), 4^-1; split=> [|i j|//|A [ge0 rows _] kept].
- by rewrite invr_gt0 ltr0n.
- by rewrite eq_sym.
have := @term_le_sum _ _ predT (A ord0) ord_max (ge0 ord0) isT.
by rewrite rows kept // card_ord invrK mul1r ler_nat.
Qed.
