(** Facts about the Frobenius norm that need no square root. *)
From DSVerify Require Export Problem.

Section Norms.
Variables (R : realFieldType) (I J : finType).
Implicit Types (A B C : I -> J -> R).

Lemma squared_norm_ge0 A : 0 <= squared_norm A.
Proof. by do 2 apply: sumr_ge0 => ? _; apply: sqr_ge0. Qed.

Lemma entry_le_norm A i j : A i j ^+ 2 <= squared_norm A.
Proof. by rewrite /squared_norm pair_bigA (term_le_sum (t := (i, j))) // => ?; apply: sqr_ge0. Qed.

Lemma squared_distance_le0 A B : squared_distance A B <= 0 -> A =2 B.
Proof.
move=> le0 i j; apply/subr0_eq/eqP; rewrite -sqrf_eq0 eq_le sqr_ge0 andbT.
exact: le_trans (entry_le_norm _ i j) le0.
Qed.

Lemma eq_squared_distance A A' B B' :
  A =2 A' -> B =2 B' -> squared_distance A B = squared_distance A' B'.
Proof. by move=> eqA eqB; do 2 apply: eq_bigr => ? _; rewrite eqA eqB. Qed.

Lemma norm_monotone A B : (forall i j, A i j ^+ 2 <= B i j ^+ 2) -> squared_norm A <= squared_norm B.
Proof. by move=> entries; do 2 apply: ler_sum => ? _. Qed.

Lemma norm_scaled (c : R) A : squared_norm (fun i j => c * A i j) = c ^+ 2 * squared_norm A.
Proof. by do 2 (rewrite mulr_sumr; apply: eq_bigr => ? _); rewrite exprMn. Qed.

Lemma norm_triangle A B C (r s : R) : 0 <= r -> 0 <= s ->
  squared_norm A <= r ^+ 2 -> squared_norm B <= s ^+ 2 -> (forall i j, C i j = A i j - B i j) ->
  squared_norm C <= (r + s) ^+ 2.
Proof.
move=> r_ge0 s_ge0 normA normB difference.
have pairs (M : I -> J -> R) : squared_norm M = \sum_q 1 * M q.1 q.2 ^+ 2.
  by rewrite /squared_norm pair_bigA; apply: eq_bigr => q _; rewrite mul1r.
have := cauchy_schwarz (fun q => A q.1 q.2) (fun q => B q.1 q.2) (fun=> ler01).
rewrite -(pairs A) -(pairs B) -sqrrN; set product := \sum_q _.
move=> /le_trans /(_ (ler_pmul (squared_norm_ge0 A) (squared_norm_ge0 B) normA normB)).
rewrite -exprMn => /(le_of_squares (mulr_ge0 r_ge0 s_ge0)) cross.
have -> : squared_norm C = squared_norm A + squared_norm B - 2 * product.
  rewrite !pairs mulr_sumr -big_split -sumrB; apply: eq_bigr => q _ /=.
  by rewrite difference; ring.
by rearrange (ler_add (ler_add normA normB) (ler_add cross cross)).
Qed.

Lemma entry_le_bound A (r : R) i j : 0 <= r -> squared_norm A <= r ^+ 2 -> - r <= A i j <= r.
Proof.
move=> r_ge0 /(le_trans (entry_le_norm A i j)) small.
by rewrite ler_oppl; apply/andP; split; apply: (le_of_squares r_ge0); rewrite ?sqrrN.
Qed.

Definition norm_at_most A (r : R) := 0 <= r /\ squared_norm A <= r ^+ 2.
Definition norm_at_least A (r : R) := 0 <= r /\ r ^+ 2 <= squared_norm A.

Lemma difference_at_most A B C (r s : R) : norm_at_most A r -> norm_at_most B s ->
  (forall i j, C i j = A i j - B i j) -> norm_at_most C (r + s).
Proof.
move=> [r_ge0 normA] [s_ge0 normB] difference; split; first exact: addr_ge0.
exact: norm_triangle normA normB difference.
Qed.

Lemma difference_at_least A B C (r s : R) : norm_at_least A r -> norm_at_most B s ->
  (forall i j, C i j = A i j - B i j) -> norm_at_least C (positive_part (r - s)).
Proof.
move=> [r_ge0 normA] [s_ge0 normB] difference; split; first exact: positive_part_ge0.
have [/positive_part_0 ->|apart] := leP (r - s) 0; first by rewrite expr0n squared_norm_ge0.
rewrite (positive_part_id (ltW apart)).
move: (s_ge0); rewrite le0r => /orP [/eqP zero|s_gt0].
  rewrite zero subr0 (le_trans normA) //; apply: norm_monotone => i j.
  by have := entry_le_bound i j s_ge0 normB; rewrite zero oppr0 -eq_le difference => /eqP <-; rewrite subr0.
have r_gt0 : 0 < r by rewrite (lt_trans s_gt0) // -subr_gt0.
have weighed : s * (r - s) * squared_norm A <= r * s * squared_norm C + r * (r - s) * squared_norm B.
  do 2 (rewrite !mulr_sumr -big_split; apply: ler_sum => ? _ /=); rewrite difference.
  by move: (A _ _) (B _ _) => x y; rearrange (sqr_ge0 (s * x - r * y)).
rewrite -(ler_pmul2l (mulr_gt0 r_gt0 s_gt0)).
have above := ler_wpmul2l (ltW (mulr_gt0 s_gt0 apart)) normA.
have below := ler_wpmul2l (ltW (mulr_gt0 r_gt0 apart)) normB.
by rearrange (ler_add weighed (ler_add above below)).
Qed.

Lemma crude_distance A B : (forall i j, 0 <= A i j) -> (forall i j, 0 <= B i j) ->
  squared_distance A B <= squared_norm A + squared_norm B.
Proof.
move=> A_ge0 B_ge0; rewrite -big_split; apply: ler_sum => i _; rewrite -big_split; apply: ler_sum => j _ /=.
by rearrange (mulr_ge0 (ler0n R 2) (mulr_ge0 (A_ge0 i j) (B_ge0 i j))).
Qed.

(** The constant matrix is the shortest one with a given total. *)
Lemma total_le_norm A : (\sum_i \sum_j A i j) ^+ 2 <= #|I|%:R * #|J|%:R * squared_norm A.
Proof.
have := cauchy_schwarz (fun=> 1) (fun q : I * J => A q.1 q.2) (fun=> ler01).
rewrite sum_all card_prod natrM expr1n !mulr1 /squared_norm !pair_bigA /=.
by under eq_bigr do rewrite !mul1r; under [X in _ <= _ * X]eq_bigr do rewrite mul1r.
Qed.

End Norms.
