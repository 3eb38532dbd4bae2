(** Corollaries 2.3, 2.4 and 2.5. Counterexamples.v shows why 2.4 is amended. *)
From DSVerify Require Export Decoupling.

Section Corollaries.
Variables (R : realFieldType) (I : finType) (L : eqType) (label : I -> L).
Implicit Types (A K : I -> I -> R) (eta : R) (mu e level : L -> R).
Local Notation n := #|I|%:R.

(** * Duals that are constant, level / 2, on each cluster

    Corollaries 2.3 and 2.4 both come from these. *)

Definition level_fills K eta level :=
  forall i, \sum_(j | label j == label i) positive_part (K i j - level (label i)) = n * eta.

Lemma level_primal K eta level i j : label i == label j ->
  primal K eta (fun i => level (label i) / 2) i j = positive_part (K i j - level (label i)) / eta.
Proof. by rewrite /primal => /eqP <-; congr (positive_part _ / _); by_algebra. Qed.

Lemma level_duals K eta level : 0 < eta -> level_fills K eta level ->
  block_duals label K eta (fun i => level (label i) / 2).
Proof.
move=> eta_gt0 rows; apply/block_dualsE => i.
rewrite -[RHS](mulfK (lt0r_neq0 eta_gt0)) -(rows i) mulr_suml.
by apply: eq_bigr => j; rewrite eq_sym; apply: level_primal.
Qed.

Lemma level_optimum K eta level A : 0 < eta -> symmetric_matrix K -> cross_bound label K level ->
  level_fills K eta level -> optimal K eta A ->
  no_false_connections label A /\
  forall i j, label i == label j -> A i j = positive_part (K i j - level (label i)) / eta.
Proof.
move=> eta_gt0 symK bound /(level_duals eta_gt0) duals optA.
have apart : separates label K (fun i => level (label i) / 2) by move=> i j /bound; rewrite mulrDl.
have /(block_duals_dual eta_gt0 apart) /(dual_solution_determines eta_gt0 symK) /(_ optA) form := duals.
by split=> i j; rewrite form; [move/apart/(primal_eq0 _ _ _ _ eta_gt0)|apply: level_primal].
Qed.

(** All duals of a block agree in alpha_i + alpha_j wherever its optimum is positive. So the bound
    between clusters is necessary if each point has a loop or lies on a triangle of such entries. *)
Lemma level_necessary K eta level A : 0 < eta -> symmetric_matrix K -> level_fills K eta level ->
  (forall i, exists j k, [/\ label j = label i, label k = label i
     & [/\ level (label i) < K i j, level (label i) < K i k & level (label i) < K j k]]) ->
  optimal K eta A -> no_false_connections label A -> cross_bound label K level.
Proof.
move=> eta_gt0 symK /(level_duals eta_gt0) constant triangle optA clean.
have [B optB i j|alpha [duals apart]] := @thm_2_2_3_implies_1 _ _ _ label K eta eta_gt0 symK.
  by rewrite (optimum_unique eta_gt0 optB optA); apply: clean.
have tight i j : label j = label i -> level (label i) < K i j -> alpha i + alpha j = level (label i).
  move=> /eqP same; rewrite -subr_gt0 => active; have weight_pos := weight_gt0 R label i.
  have := optimum_unique (divr_gt0 eta_gt0 weight_pos) (block_dual_optimal (label i) eta_gt0 symK duals)
    (block_dual_optimal (label i) eta_gt0 symK constant) (exist _ i (eqxx _)) (exist _ j same).
  rewrite !block_primal => /(mulIf (lt0r_neq0 weight_pos)) /=; rewrite level_primal 1?eq_sym //.
  rewrite positive_part_id ?(ltW active) // => /(mulIf (invr_neq0 (lt0r_neq0 eta_gt0))) equal.
  move: active; rewrite -equal positive_part_gt0 => /ltW /positive_part_id.
  by rewrite equal -addrA -opprD => /addrI /oppr_inj.
suff value i : alpha i = level (label i) / 2 by move=> i j /apart; rewrite !value mulrDl.
have [j [k [in_j in_k [/(tight _ _ in_j) ij /(tight _ _ in_k) ik]]]] := triangle i.
rewrite -{1}in_j => /(tight j k (etrans in_k (esym in_j))); rewrite in_j => jk.
have -> : alpha i = (alpha i + alpha j + (alpha i + alpha k) - (alpha j + alpha k)) / 2 by by_algebra.
by rewrite ij ik jk addrK.
Qed.

Lemma constant_excess K eta mu i j : 0 < eta -> constant_blocks label K mu -> label i == label j ->
  positive_part (K i j - (mu (label i) - eta / weight label (label i))) = eta / weight label (label i).
Proof.
by move=> eta_gt0 constant /constant ->; rewrite subKr positive_part_id // ltW // divr_gt0 ?weight_gt0.
Qed.

Lemma constant_fills K eta mu : 0 < eta -> constant_blocks label K mu ->
  level_fills K eta (fun l => mu l - eta / weight label l).
Proof.
move=> eta_gt0 constant i; rewrite (eq_bigr (fun=> eta / weight label (label i))) => [|j]; last first.
  by rewrite eq_sym; apply: constant_excess.
rewrite sum_constant -[#|_|%:R]/(cluster_size label (label i)) /weight.
by move: (cluster_size_gt0 R label i) (count_gt0 R i) => ? ?; by_algebra.
Qed.

(** * Corollary 2.3 *)

(** With constant blocks and the bound (mu_p - eta / pi_p + mu_q - eta / pi_q) / 2 between them,
    there are no false connections, and every entry inside cluster l is 1 / pi_l. *)
Theorem cor_2_3 K eta mu A : 0 < eta -> symmetric_matrix K -> constant_blocks label K mu ->
  cross_bound label K (fun l => mu l - eta / weight label l) -> optimal K eta A ->
  no_false_connections label A /\
  forall i j, label i == label j -> A i j = 1 / weight label (label i).
Proof.
move=> eta_gt0 symK constant bound optA.
have [clean form] := level_optimum eta_gt0 symK bound (constant_fills eta_gt0 constant) optA.
split=> // i j same; rewrite form // constant_excess //.
by have ? := weight_gt0 R label i; by_algebra.
Qed.

(** The bound is also necessary. *)
Theorem cor_2_3_converse K eta mu A : 0 < eta -> symmetric_matrix K ->
  constant_blocks label K mu -> optimal K eta A -> no_false_connections label A ->
  cross_bound label K (fun l => mu l - eta / weight label l).
Proof.
move=> eta_gt0 symK constant; apply: (level_necessary eta_gt0 symK (constant_fills eta_gt0 constant)) => i.
have loop : mu (label i) - eta / weight label (label i) < K i i.
  by rewrite constant // gtr_addl oppr_lt0 divr_gt0 ?weight_gt0.
by exists i, i.
Qed.

(** With a zero diagonal, g_l = n eta / (n_l - 1) takes the place of eta / pi_l. The bound is then
    sufficient, and it is necessary if every cluster has three points or more. *)
Theorem cor_2_3_zero_diagonal K eta mu A : 0 < eta -> symmetric_matrix K ->
  let g l := n * eta / (cluster_size label l - 1) in
  (forall i j, label i == label j -> K i j = if i == j then 0 else mu (label i)) ->
  (forall i, 1 < cluster_size label (label i) :> R) -> (forall i, g (label i) <= mu (label i)) ->
  optimal K eta A ->
  (cross_bound label K (fun l => mu l - g l) -> no_false_connections label A) /\
  ((forall i, 2 < cluster_size label (label i) :> R) ->
   no_false_connections label A -> cross_bound label K (fun l => mu l - g l)).
Proof.
move=> eta_gt0 symK g blocks pairs large optA.
have others i : 0 < cluster_size label (label i) - 1 :> R by rewrite subr_gt0.
have g_gt0 i : 0 < g (label i) by rewrite divr_gt0 // mulr_gt0 ?(count_gt0 _ i).
have fills : level_fills K eta (fun l => mu l - g l).
  move=> i; rewrite (bigD1 i) //= blocks // eqxx positive_part_0 ?add0r ?oppr_le0 ?subr_ge0 //.
  rewrite (eq_bigr (fun=> g (label i))) => [|j]; last first.
    rewrite eq_sym (eq_sym j) => /andP [/blocks -> /negbTE ->].
    by rewrite subKr positive_part_id // ltW.
  apply: (addrI (g (label i))); rewrite -(bigD1 (F := fun=> g (label i)) i) //=.
  rewrite sum_constant -[#|_|%:R]/(cluster_size label (label i)) /g.
  by have ? := others i; by_algebra.
split=> [bound|triples]; first by case: (level_optimum eta_gt0 symK bound fills optA).
apply: (level_necessary eta_gt0 symK fills _ optA) => i.
have := triples i; rewrite ltr_nat (cardD1 i) inE eqxx add1n ltnS => /card_gt1P [j [k []]].
rewrite !inE => /andP [ji /eqP in_j] /andP [ki /eqP in_k] jk; exists j, k; split=> //.
rewrite !blocks ?in_j ?in_k // !(eq_sym i) (negbTE ji) (negbTE ki) (negbTE jk).
by rewrite gtr_addl oppr_lt0 g_gt0.
Qed.

(** * Corollary 2.4, amended *)

(** There are no false connections, as the paper says. Inside cluster l the entries above tau_l
    survive, and no others: a neighbour that only equals tau_l gets zero. When condition 2 is
    strict, the positive entries are exactly the neighbour graph. *)
Theorem cor_2_4_amended K eta sigma e S A : 0 < eta -> symmetric_matrix K ->
  cor_2_4_conditions label K eta sigma e S -> optimal K eta A ->
  let tau i := cutoff I eta sigma e (label i) in
  [/\ no_false_connections label A,
      forall i j, label i == label j -> A i j = positive_part (K i j - tau i) / eta,
      forall i j, connected A i j = connect (fun i j => (label i == label j) && (tau i < K i j)) i j
    & (forall i j, S i j -> tau i < K i j) -> forall i j, (0 < A i j) = S i j].
Proof.
move=> eta_gt0 symK [[count within _] mean above below bound] optA tau.
have [i|clean form] := level_optimum eta_gt0 symK bound _ optA.
  rewrite (bigID (S i)) /= [X in _ + X]big1 ?addr0 => [|j /andP []]; last first.
    by rewrite eq_sym => same /(below _ _ same); rewrite -subr_le0 => /positive_part_0.
  rewrite (eq_big (S i) (fun j => K i j - tau i)) => [|j|j /andP [_ /above]]; last 2 first.
  - by apply/andb_idl => /within; rewrite eq_sym.
  - by rewrite -subr_ge0 => /positive_part_id.
  have [] := count i; rewrite -(ltr0n R) => sigma_gt0 size.
  by rewrite sumrB sum_constant size /tau /cutoff -mean; move: (_%:R) sigma_gt0 => ? ?; by_algebra.
have support i j : (0 < A i j) = (label i == label j) && (tau i < K i j).
  have [same|/clean ->] := boolP (label i == label j); last by rewrite ltxx.
  by rewrite form // pmulr_lgt0 ?invr_gt0 // positive_part_gt0 subr_gt0.
split=> // [|strict i j]; first exact: eq_connect.
rewrite support; have [edge|no_edge] := boolP (S i j); first by rewrite within ?strict.
by apply/andP => -[/below /(_ no_edge) /le_gtF ->].
Qed.

(** * Corollary 2.5 *)

(** Adding v 1' + 1 v' to K leaves the optimum as it is. A constant c is v = c / 2. *)
Theorem cor_2_5 K eta (v : I -> R) A : 0 < eta ->
  optimal K eta A <-> optimal (fun i j => K i j + v i + v j) eta A.
Proof.
move=> eta_gt0; set K' := fun i j => _.
have shift B : doubly_stochastic B -> objective K' eta B = objective K eta B
    + (\sum_i \sum_j ((K' i j / eta) ^+ 2 - (K i j / eta) ^+ 2)
       - 2 / eta * (\sum_i v i * n + \sum_j v j * n)).
  move=> /(potential v v) <-; rewrite /objective /squared_distance /squared_norm.
  do 2 (rewrite mulr_sumr -sumrB -big_split; apply: eq_bigr => ? _ /=).
  by rewrite /K'; by_algebra.
by split=> -[dsA least]; split=> // B dsB; have := least B dsB; rewrite !shift // ler_add2r.
Qed.

(** Only the ratio of K to eta matters. *)
Theorem scale_invariance K eta (c : R) A : 0 < c ->
  optimal K eta A <-> optimal (fun i j => c * K i j) (c * eta) A.
Proof.
move=> /lt0r_neq0 c_neq0.
have same B : objective (fun i j => c * K i j) (c * eta) B = objective K eta B.
  by apply: eq_squared_distance => // i j; rewrite -mulf_div divff ?mul1r.
by split=> -[dsA least]; split=> // B /least; rewrite !same.
Qed.

End Corollaries.
