(** What the bottom eigenvalues of the normalised Laplacian say of components and of conductance.

    As in Embedding.v, an eigenvector is divided by the roots of the degrees. The eigenvalues are
    counted, not sorted: lambda_k <= x says that at least k of them are at most x. *)
From DSVerify Require Export Structure.
From mathcomp Require Import matrix mxalgebra.

(** Independent rows are no more than the columns. *)
Lemma independent_rows (R : fieldType) (S T : finType) (rows : pred S) (columns : pred T) (M : S -> T -> R) :
  (forall c, (forall t, columns t -> \sum_(s | rows s) c s * M s t = 0) -> forall s, rows s -> c s = 0) ->
  (#|rows| <= #|columns|)%N.
Proof.
move=> independent; case: (pickP rows) => [s0 inside|/eq_card0 -> //].
pose matrix := \matrix_(a < #|rows|, b < #|columns|) M (enum_val a) (enum_val b).
suff /eqP <- : row_free matrix by apply: rank_leq_col.
apply: inj_row_free => c /rowP zero; apply/rowP => a.
pose rank := @enum_rank_in _ s0 (mem rows) inside.
rewrite mxE -(@enum_valK_in _ s0 (mem rows) inside a).
refine (independent (fun s => c ord0 (rank s)) _ (enum_val a) (enum_valP a)) => t column.
have := zero (@enum_rank_in _ t (mem columns) column t); rewrite !mxE => {2}<-.
rewrite (big_enum_val (A := mem rows)); apply: eq_bigr => b _.
by rewrite mxE /rank enum_valK_in enum_rankK_in.
Qed.

Section Spectrum.
Variables (R : realFieldType) (I L : finType) (W : I -> I -> R).
Implicit Types (x y : I -> R) (P : I -> L).
Local Notation d := (degree W).

(** The f a are orthonormal eigenvectors, with the eigenvalues [value a], and they span every vector. *)
Definition eigenbasis (f : I -> I -> R) (value : I -> R) :=
  [/\ forall a b, inner W (f a) (f b) = (a == b)%:R,
      forall a v, \sum_w laplacian W v w * f a w = value a * (d v * f a v)
    & forall v w, \sum_a f a v * f a w * d w = (w == v)%:R].

(** The parts of P are the connected components. *)
Definition names_components P :=
  no_empty_part P /\ forall v w, (P v == P w) = connect (fun v w => 0 < W v w) v w.

Variables (f : I -> I -> R) (value : I -> R).
Hypotheses (graph : weighted_graph W) (basis : eigenbasis f value).

Let symW : symmetric_matrix W. Proof. by case: graph. Qed.
Let W_ge0 v w : 0 <= W v w. Proof. by case: graph. Qed.

(** * Lemmas *)

Lemma expansion x v : x v = \sum_a inner W (f a) x * f a v.
Proof.
have [_ _ complete] := basis; rewrite -[LHS](sum_pick x v).
under eq_bigr do rewrite -complete mulr_suml.
by rewrite exchange_big; apply: eq_bigr => a _; rewrite mulr_suml; apply: eq_bigr => w _ /=; ring.
Qed.

Lemma linear_expansion x y : \sum_v x v * y v = \sum_a inner W (f a) x * \sum_v f a v * y v.
Proof.
under eq_bigr do rewrite (expansion x) mulr_suml.
by rewrite exchange_big; apply: eq_bigr => a _; rewrite mulr_sumr; apply: eq_bigr => v _; rewrite mulrA.
Qed.

Lemma energy_eigenvector a y : energy W (f a) y = value a * inner W (f a) y.
Proof.
have [_ eigen _] := basis.
by rewrite (energyC graph) mulr_sumr; apply: eq_bigr => v _; rewrite eigen; ring.
Qed.

Lemma value_by_energy a : value a = energy W (f a) (f a).
Proof. by have [orthonormal _ _] := basis; rewrite energy_eigenvector orthonormal eqxx mulr1. Qed.

Lemma shifted_energy x (bound : R) :
  energy W x x - bound * inner W x x = \sum_a (value a - bound) * inner W (f a) x ^+ 2.
Proof.
have form z : inner W z x = \sum_v z v * (d v * x v) by apply: eq_bigr => v _; rewrite mulrCA.
rewrite form /energy !(linear_expansion x) mulr_sumr -sumrB; apply: eq_bigr => a _.
by rewrite -form -/(energy W (f a) x) energy_eigenvector; ring.
Qed.

(** A vector that is constant on each part has energy only on the edges between parts. *)
Lemma piecewise_energy P (c : L -> R) (rho : R) : no_empty_part P ->
  (forall l, conductance W (members P l) <= rho) ->
  energy W (c \o P) (c \o P) <= 2 * rho * inner W (c \o P) (c \o P).
Proof.
move=> full low; pose leaving v w := if P w != P v then c (P v) ^+ 2 * W v w else 0.
have leaks : \sum_v \sum_w leaving v w <= rho * inner W (c \o P) (c \o P).
  rewrite /inner mulr_sumr (partition_big P predT) // [X in _ <= X](partition_big P predT) //=.
  apply: ler_sum => l _; have := low l; rewrite ler_pdivr_mulr ?(volume_gt0 graph) //.
  move=> /(ler_wpmul2l (sqr_ge0 (c l))); rewrite !mulr_sumr; congr (_ <= _); apply: eq_bigr => v /eqP inside.
    by rewrite -big_mkcond mulr_sumr inside.
  by rewrite inside; ring.
rewrite -mulrA (le_trans _ (ler_wpmul2l (ler0n R 2) leaks)) // -(ler_pmul2l (ltr0Sn R 1)).
rewrite (energy_by_edges graph) [X in _ <= _ * X]mulr_natl [X in _ <= _ * X]mulr2n.
rewrite [X in _ * (_ + X)]exchange_big /= -big_split mulr_sumr; apply: ler_sum => v _ /=.
rewrite -big_split mulr_sumr; apply: ler_sum => w _ /=; rewrite /leaving (symW w v).
have [->|_] := eqVneq (P w) (P v); rewrite /=; first by rearrange (lexx (0 : R)).
by rearrange (mulr_ge0 (W_ge0 v w) (sqr_ge0 (c (P v) + c (P w)))).
Qed.

(** * The theorems *)

(** The easy half of the higher-order Cheeger inequality. If some k-way partition has no conductance
    above rho, then lambda_k <= 2 rho. *)
Theorem cheeger_lower P (rho : R) : no_empty_part P -> (forall l, conductance W (members P l) <= rho) ->
  (#|L| <= #|[pred a | (value a <= 2 * rho)%R]|)%N.
Proof.
move=> full low; apply: (@independent_rows R L I predT _ (fun l a => inner W (f a) (indicators R P l))).
move=> c orthogonal l _; have [v <-] := full l; rewrite [LHS](expansion (c \o P)).
have small a : value a <= 2 * rho -> inner W (f a) (c \o P) = 0.
  move=> /orthogonal <-; rewrite [LHS](partition_big P predT) //=; apply: eq_bigr => k _.
  by rewrite innerC inner_indicator mulr_sumr; apply: eq_bigr => w /eqP ->; ring.
have term_ge0 a : true -> 0 <= (value a - 2 * rho) * inner W (f a) (c \o P) ^+ 2.
  case: (leP (value a) (2 * rho)) => [/small ->|/ltW large] _; first by rewrite expr0n mulr0.
  by rewrite mulr_ge0 ?sqr_ge0 ?subr_ge0.
have /psumr_eq0P zero : \sum_a (value a - 2 * rho) * inner W (f a) (c \o P) ^+ 2 = 0.
  by apply/eqP; rewrite eq_le sumr_ge0 // -shifted_energy subr_le0 piecewise_energy.
apply: big1 => a _; case: (leP (value a) (2 * rho)) => [/small ->|large]; first by rewrite mul0r.
have /eqP := zero term_ge0 a isT; rewrite mulf_eq0 subr_eq0 (gt_eqF large) sqrf_eq0 => /eqP ->.
by rewrite mul0r.
Qed.

(** No eigenvalue is negative, and as many are zero as there are components. So there are exactly k
    components if and only if 0 = lambda_k < lambda_(k+1). *)
Theorem components_by_eigenvalues P : names_components P ->
  (forall a, 0 <= value a) /\ #|[pred a | value a == 0]| = #|L|.
Proof.
move=> [full parts]; have value_ge0 a : 0 <= value a by rewrite value_by_energy (energy_ge0 graph).
split=> //; apply/eqP; rewrite eqn_leq; apply/andP; split; last first.
  apply: leq_trans (@cheeger_lower P 0 full _) _ => [l|].
    rewrite /conductance /cut big1 ?mul0r // => v /eqP <-; apply: big1 => w.
    rewrite /members eq_sym parts => /(contra (@connect1 _ _ v w)) /negbTE no_edge.
    by have := W_ge0 v w; rewrite le0r no_edge orbF => /eqP.
  by apply/subset_leq_card/subsetP => a; rewrite !inE mulr0 eq_le value_ge0 andbT.
have flat a v w : value a == 0 -> P v == P w -> f a v = f a w.
  move=> /eqP zero; have := energy_by_edges graph (f a) (f a).
  rewrite -value_by_energy zero mulr0 pair_bigA /= => /esym /psumr_eq0P terms.
  rewrite parts => /(closed_connect (a := [pred u | f a u == f a w])) joined; apply/eqP.
  rewrite [_ == _]joined ?inE // => s t edge; rewrite !inE.
  have /eqP := terms (fun e _ => mulr_ge0 (W_ge0 _ _) (sqr_ge0 _)) (s, t) isT.
  by rewrite /= !mulf_eq0 (gt_eqF edge) orbb subr_eq0 => /eqP ->.
have [member belongs] := fin_all_exists full; have [orthonormal _ _] := basis.
apply: (@independent_rows R I L _ predT (fun a l => f a (member l))) => c vanishes b /= zero.
have -> : c b = \sum_(a | value a == 0) c a * inner W (f a) (f b).
  rewrite (bigD1 b) //= orthonormal eqxx mulr1 big1 ?addr0 // => a /andP [_ /negbTE distinct].
  by rewrite orthonormal distinct mulr0.
under eq_bigr do rewrite mulr_sumr.
rewrite exchange_big; apply: big1 => v _ /=.
rewrite -[RHS](mulr0 (d v * f b v)) -[X in _ * X](vanishes (P v)) // mulr_sumr; apply: eq_bigr => a zero_a.
by rewrite (flat a (member (P v)) v) ?belongs //; ring.
Qed.

End Spectrum.
