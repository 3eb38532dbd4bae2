(** Deciding which entries of the optimum are zero, from approximate duals u and v.

    Write Z_ij = K_ij - u_i - v_j. Rows and columns are the 2n nodes of a graph: [inl i] is row i
    and [inr j] is column j. [forest i j] picks entries that are well above zero, and each joins a
    row to a column. A spanning forest is the natural choice, but cycles do no harm. *)
From DSVerify Require Export ErrorBound.

Section Walks.
Variables (R : realFieldType) (I : finType) (forest : I -> I -> bool).
Local Notation n := #|I|%:R.

Definition adjacent (x y : I + I) :=
  match x, y with inl i, inr j | inr j, inl i => forest i j | _, _ => false end.

(** Row i and column j lie in one component of the forest. *)
Definition joined i j := connect adjacent (inl i) (inr j).

Lemma adjacent_sym : connect_sym adjacent.
Proof. by apply: sym_connect_sym => -[i|j] [i'|j']. Qed.

Lemma extend_walk (a b total : R) k : 0 <= total -> b ^+ 2 <= k%:R * total ->
  (a + b) ^+ 2 <= k.+1%:R * (a ^+ 2 + total).
Proof.
case: k => [|k] total_ge0 bound.
  have /eqP -> : b == 0 by rewrite -sqrf_eq0 eq_le sqr_ge0 andbT -(mul0r total).
  by rewrite addr0 mul1r ler_addl.
rewrite -(ler_pmul2l (ltr0Sn R k)) [k.+2%:R]mulrSr; move: (k.+1%:R) (ler0n R k.+1) bound => m m_ge0 bound.
by rearrange (ler_add (ler_wpmul2l (addr_ge0 m_ge0 ler01) bound) (sqr_ge0 (m * a - b))).
Qed.

(** A path repeats no entry and has fewer than 2n of them, so Cauchy-Schwarz bounds the change of
    a potential along it. *)
Lemma drift (phi : I + I -> R) (e : I -> I -> R) x y :
  (forall i j, forest i j -> phi (inl i) - phi (inr j) = e i j) -> connect adjacent x y ->
  (phi x - phi y) ^+ 2 <= 2 * n * squared_norm e.
Proof.
move=> step /connectP [walk /shortenP [p path_p uniq_p _] -> {y walk}].
pose energy (s : seq (I + I)) := \sum_(q | (inl q.1 \in s) && (inr q.2 \in s)) e q.1 q.2 ^+ 2.
have energy_ge0 s : 0 <= energy s by apply: sumr_ge0 => q _; apply: sqr_ge0.
have monotone (P Q : pred (I * I)) : subpred P Q ->
    \sum_(q | P q) e q.1 q.2 ^+ 2 <= \sum_(q | Q q) e q.1 q.2 ^+ 2.
  move=> sub; rewrite big_mkcond [X in _ <= X]big_mkcond; apply: ler_sum => q _.
  by case: ifP => [/sub -> //|_]; case: ifP; rewrite ?sqr_ge0.
apply: (@le_trans _ _ ((size p)%:R * energy (x :: p))); last first.
  rewrite ler_pmul //; last by rewrite /squared_norm pair_bigA monotone.
  rewrite -natrM ler_nat mul2n -addnn -card_sum ltnW // -[_.+1]/(size (x :: p)).
  by rewrite -(card_uniqP uniq_p) max_card.
elim: p x path_p uniq_p => [x _ _|y p IH x /andP [edge path_p] /andP [fresh uniq_p]].
  by rewrite subrr expr0n mul0r.
rewrite [last _ _]/= -(subrKA (phi y)).
apply: le_trans (extend_walk _ (energy_ge0 _) (IH y path_p uniq_p)) _; rewrite ler_wpmul2l //.
have [q [ends new ->]] : exists q : I * I,
    [/\ (inl q.1 \in [:: x, y & p]) && (inr q.2 \in [:: x, y & p]),
        ~~ ((inl q.1 \in y :: p) && (inr q.2 \in y :: p)) & (phi x - phi y) ^+ 2 = e q.1 q.2 ^+ 2].
  move: (negbTE fresh) edge; case: (x) (y) => [i|j] [i'|j'] // absent /step value.
    by exists (i, j'); rewrite /= absent value !inE !eqxx orbT.
  by exists (i', j); rewrite /= absent andbF -opprB sqrrN value !inE !eqxx orbT.
rewrite /energy [X in _ <= X](bigD1 q) // ler_add2l monotone // => r /andP [row column].
rewrite /= !(in_cons x) row column !orbT /=.
by apply: contraNneq new => <-; rewrite row.
Qed.

End Walks.

Section Support.
Variables (R : realFieldType) (I : finType) (K : I -> I -> R) (eta : R) (u v : I -> R).
Implicit Types (allowed forest : I -> I -> bool) (A B C : I -> I -> R) (eps margin r s : R).
Local Notation n := #|I|%:R.
Local Notation Z i j := (K i j - u i - v j).

(** Every allowed pair between two components of the forest has Z_ij < -margin. *)
Definition components_apart allowed forest margin :=
  0 <= margin /\ forall i j, allowed i j -> ~~ joined forest i j -> Z i j < - margin.

Definition within allowed forest i j := allowed i j && joined forest i j.

Lemma within_primal allowed forest u' v' :
  (forall i j, allowed i j -> ~~ joined forest i j -> K i j - u' i - v' j <= 0) ->
  primal_on (within allowed forest) K eta u' v' =2 primal_on allowed K eta u' v'.
Proof.
move=> off i j; rewrite /primal_on /within; case: (boolP (allowed i j)) => //= ok.
by case: ifPn => // /(off _ _ ok) /positive_part_0 ->; rewrite mul0r.
Qed.

Lemma apart_negative allowed forest margin : components_apart allowed forest margin ->
  forall i j, allowed i j -> ~~ joined forest i j -> Z i j < 0.
Proof. by move=> [ge0 apart] i j ok /(apart _ _ ok) /lt_le_trans; apply; rewrite oppr_le0. Qed.

(** Take duals of the problem restricted to the components, whose slack on the forest is within eps
    of Z. Shifted to equal u and v at each component's root, they stay within margin / 2 of them.
    So they leave the pairs between components inactive, and solve the whole problem. *)
Lemma zeros_by_restriction allowed forest margin eps u1 v1 (e : I -> I -> R) A :
  0 < eta -> components_apart allowed forest margin -> 8 * n * eps ^+ 2 <= margin ^+ 2 ->
  dual_pair (within allowed forest) K eta u1 v1 -> squared_norm e <= eps ^+ 2 ->
  (forall i j, forest i j -> (K i j - u1 i - v1 j) - Z i j = e i j) ->
  optimal_on allowed K eta A -> forall i j, Z i j < - margin -> A i j = 0.
Proof.
move=> eta_gt0 [margin_ge0 apart] wide duals small_e on_forest optA.
pose phi x := match x with inl i => u i - u1 i | inr j => v1 j - v j end.
pose top := fingraph.root (adjacent forest).
have close x : phi x - phi (top x) <= margin / 2 /\ phi (top x) - phi x <= margin / 2.
  suff small : (phi x - phi (top x)) ^+ 2 <= (margin / 2) ^+ 2.
    have half_ge0 : 0 <= margin / 2 by rewrite divr_ge0 ?ler0n.
    by split; apply: (le_of_squares half_ge0); last rewrite -sqrrN opprB.
  apply: le_trans (drift (e := e) _ (connect_root _ x)) _ => [i j /on_forest <- /=|]; first by ring.
  apply: le_trans (ler_wpmul2l _ small_e) _; first by rewrite mulr_ge0 ?ler0n.
  by rewrite -(ler_pmul2l (ltr0Sn R 3)); rearrange wide.
pose u2 i := u1 i + phi (top (inl i)); pose v2 j := v1 j - phi (top (inr j)).
have inactive i j : Z i j < - margin -> K i j - u2 i - v2 j <= 0.
  move=> /ltW low; have := ler_add low (ler_add (close (inl i)).1 (close (inr j)).2).
  by rewrite /u2 /v2; move: (phi (top _)) (phi (top _)) => a b /= known; rearrange known.
have same : primal_on allowed K eta u2 v2 =2 primal_on (within allowed forest) K eta u1 v1.
  move=> i j; rewrite -(@within_primal allowed forest) => [|a b ok /(apart _ _ ok) /inactive //].
  rewrite /primal_on; case: ifP => // /andP [_ /(fingraph.rootP (adjacent_sym forest)) one_root].
  by rewrite /u2 /v2 /top one_root; congr (positive_part _ / _); ring.
have whole : dual_pair allowed K eta u2 v2.
  by split=> k; under eq_bigr do rewrite same; [apply: duals.1|apply: duals.2].
move=> i j /inactive /positive_part_0 zero.
by rewrite (duals_determine eta_gt0 whole optA) /primal_on zero mul0r if_same.
Qed.

(** Any entry of a certified matrix that is above its error bound is positive in the optimum. *)
Theorem positive_certificate allowed C B r s A :
  0 < eta -> certified allowed K eta u v C B r s -> optimal_on allowed K eta A ->
  forall i j, r + s < C i j -> 0 < A i j.
Proof.
move=> eta_gt0 bounds optA i j above; have [_ _ _ [r_ge0 _] [s_ge0 _]] := bounds.
have /andP [near _] := entry_le_bound i j (addr_ge0 r_ge0 s_ge0) (certified_bound eta_gt0 bounds optA).
by rearrange (ltr_le_add above near).
Qed.

(** The zero certificate. Let the forest hold entries of a certified matrix that are above its error
    bound r + s, and let margin be at least 2 sqrt(2n) eta (r + 2s). If the components are apart by
    that margin, then Z_ij < -margin proves an entry of the optimum zero.

    With no rounding, s = 0 and the margin is 2 sqrt(2n) eps, for eps = eta r. The float checker
    takes 4 sqrt(2n) eta (r + s), which is no smaller. *)
Theorem zero_certificate allowed C B r s forest margin A :
  0 < eta -> certified allowed K eta u v C B r s -> (forall i j, forest i j -> r + s < C i j) ->
  components_apart allowed forest margin -> 8 * n * (eta * (r + 2 * s)) ^+ 2 <= margin ^+ 2 ->
  optimal_on allowed K eta A -> forall i j, Z i j < - margin -> A i j = 0.
Proof.
move=> eta_gt0 bounds strong apart wide optA; pose inner := within allowed forest.
have [ge0 zeros [[dsB _] inside] [r_ge0 near] [s_ge0 rounded]] := bounds.
have [margin_ge0 far] := apart; have e_ge0 := addr_ge0 r_ge0 s_ge0.
have outer i j : ~~ inner i j -> C i j = 0.
  rewrite negb_and; have [ok /= /(far _ _ ok) low|/zeros //] := boolP (allowed i j).
  have reach : eta * (r + 2 * s) <= margin.
    apply/(le_of_squares margin_ge0)/(le_trans _ wide).
    by rewrite ler_pemull ?sqr_ge0 // -natrM ler1n muln_gt0; apply/card_gt0P; exists i.
  apply: contraTeq low; rewrite -leNgt => /negbTE positive.
  have /andP [+ _] := entry_le_bound i j s_ge0 rounded; rewrite /rounding positive => known.
  by rearrange (ler_add reach (ler_wpmul2l (ltW eta_gt0) (ler_add known (ler_add (ge0 i j) e_ge0)))).
have feasB : feasible_on inner B by split=> // i j /outer /inside.
have restricted : certified inner K eta u v C B r s.
  split=> //; split=> //; apply: le_trans rounded; apply: norm_monotone => i j.
  by rewrite /rounding within_primal // => a b ok /(apart_negative apart ok) /ltW.
have [u1 [v1 duals]] := duals_exist K eta_gt0 feasB; have opt1 := dual_pair_optimal eta_gt0 duals.
pose e i j := primal_on inner K eta u1 v1 i j - C i j - rounding inner K eta u v C i j.
apply: (zeros_by_restriction (e := fun i j => eta * e i j) eta_gt0 apart wide duals _ _ optA).
  rewrite norm_scaled exprMn ler_wpmul2l ?sqr_ge0 // mulr_natl mulr2n addrA.
  have [_ _ _ _ [_ rounded']] := restricted.
  exact: norm_triangle e_ge0 s_ge0 (certified_bound eta_gt0 restricted opt1) rounded' _.
move=> i j /strong above; have := positive_certificate eta_gt0 restricted opt1 above.
rewrite /e /rounding (gt_eqF (le_lt_trans e_ge0 above)) /primal_on; case: ifP; rewrite ?ltxx // => _.
by move=> /(positive_entry eta_gt0) {1}->; by_algebra.
Qed.

End Support.
