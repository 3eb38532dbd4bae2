(** Two partitions whose table of overlaps is nearly diagonal agree after a relabelling. *)
From DSVerify Require Import Prelude.

Section Matching.
Variables (R : realFieldType) (L : finType).

(** [m i j] is the volume that part i of one partition shares with part j of the other. *)
Variables (m : L -> L -> R) (a p : L -> R) (E : R).
Hypothesis m_ge0 : forall i j, 0 <= m i j.
Hypotheses (rows : forall i, \sum_j m i j = a i) (columns : forall j, \sum_i m i j = p j).
Hypotheses (a_gt0 : forall i, 0 < a i) (p_gt0 : forall j, 0 < p j).
Hypothesis mismatch : #|L|%:R - \sum_i \sum_j m i j ^+ 2 / (a i * p j) <= E.
Hypothesis E_small : 2 * E < 1.

Let share i j := m i j / a i.
Let loss j := 1 - \sum_i m i j / p j * share i j.
Let best j := [arg max_(i > j) share i j]%O.

Let mass_ge0 i j : 0 <= m i j / p j. Proof. by rewrite divr_ge0 // ltW. Qed.
Let mass_sum j : \sum_i m i j / p j = 1. Proof. by rewrite -mulr_suml columns divff ?lt0r_neq0. Qed.

Let share_le1 i j : share i j <= 1.
Proof. by rewrite ler_pdivr_mulr // mul1r -rows term_le_sum. Qed.

Let two_shares i j k : k != j -> share i j + share i k <= 1.
Proof.
move=> distinct; rewrite -mulrDl ler_pdivr_mulr // mul1r -rows (bigD1 j) //= ler_add2l.
exact: term_le_sum.
Qed.

Let best_share j : 1 - loss j <= share (best j) j.
Proof.
rewrite subKr -[X in _ <= X]mul1r -(mass_sum j) mulr_suml; apply: ler_sum => i _.
by rewrite ler_wpmul2l // /best; case: arg_maxP => // k _; apply.
Qed.

Let loss_ge0 j : 0 <= loss j.
Proof. by rearrange (le_trans (best_share j) (share_le1 _ _)). Qed.

Let total_loss : \sum_j loss j <= E.
Proof.
apply: le_trans mismatch; rewrite sumrB sum_all mulr1 ler_sub // exchange_big.
by do 2 apply: ler_sum => ? _; rewrite /share mulf_div [p _ * _]mulrC.
Qed.

Let best_large j : 1 - E <= share (best j) j.
Proof.
by rewrite (le_trans _ (best_share j)) // ler_sub // (le_trans _ total_loss) ?term_le_sum.
Qed.

Let best_injective : injective best.
Proof.
move=> k j same; apply: contraTeq E_small => /(two_shares (best j)) both; rewrite -leNgt.
by have := best_large k; rewrite same => large; rearrange (le_trans (ler_add (best_large j) large) both).
Qed.

Let E_below_1 : 0 < 1 - E.
Proof. by rewrite -(ltr_pmul2l (ltr0Sn R 1)); rearrange (ltr_add E_small (@ltr01 R)). Qed.

(** What the matched part has outside part j. *)
Let surplus j : (a (best j) - m (best j) j) / p j * (1 - E) <= loss j.
Proof.
have a_pos := a_gt0 (best j); have p_pos := p_gt0 j.
have outside : 0 <= (a (best j) - m (best j) j) / p j.
  by rewrite divr_ge0 ?(ltW p_pos) // subr_ge0 -rows term_le_sum.
apply: le_trans (ler_wpmul2l outside (best_large j)) _.
have mass_le1 : m (best j) j / p j <= 1 by rewrite -(mass_sum j) (term_le_sum (t := best j)).
have rest : 0 <= 1 - share (best j) j by rewrite subr_ge0.
by move: (ler_add (ler_wpmul2l rest mass_le1) (best_share j)); rewrite /share => known; rearrange known.
Qed.

(** What part j has outside the matched part: every other part has a share of at most E in it. *)
Let shortfall j : (p j - m (best j) j) / p j * (1 - E) <= loss j.
Proof.
have others : \sum_(i | i != best j) m i j / p j * share i j
    <= (\sum_(i | i != best j) m i j / p j) * E.
  rewrite mulr_suml; apply: ler_sum => i; have /codomP [k ->] := injF_onto best_injective i.
  rewrite (inj_eq best_injective) => /(two_shares (best k)) both; rewrite ler_wpmul2l //.
  by rearrange (ler_add both (best_large k)).
have := mass_sum j; rewrite /loss (bigD1 (best j)) //= => /(canRL (addKr _)) rest.
rewrite (bigD1 (best j)) //=; move: others; rewrite rest => others; have ? := p_gt0 j.
by rearrange (ler_add others (ler_wpmul2l (mass_ge0 (best j) j) (share_le1 (best j) j))).
Qed.

Lemma matching : exists2 relabel : L -> L, bijective relabel &
  \sum_j (a (relabel j) + p j - 2 * m (relabel j) j) / p j <= 2 * E / (1 - E).
Proof.
exists best; first exact: injF_bij.
rewrite ler_pdivl_mulr //; apply: le_trans (ler_wpmul2l (ler0n R 2) total_loss).
rewrite mulr_suml mulr_sumr; apply: ler_sum => j _.
by rearrange (ler_add (surplus j) (shortfall j)).
Qed.

End Matching.
