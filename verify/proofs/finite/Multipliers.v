(** Every non-empty polyhedron has a point nearest to c, with Lagrange multipliers.

    An ordered field has no compactness to appeal to, so the proof is an induction on the
    constraints. If the nearest point under the others breaks the new one, the answer lies on that
    constraint's hyperplane, and the induction hypothesis applies there. *)
From DSVerify Require Import Prelude.

Section Multipliers.
Variables (R : realFieldType) (J : finType) (T : eqType).
Implicit Types (a c x z : J -> R) (M : T -> J -> R) (b y : T -> R) (s : seq T).

Definition dot a x := \sum_j a j * x j.

(** Constraint t says [dot (M t) x = b t] if [equality t], and [dot (M t) x >= b t] otherwise. *)
Variable equality : pred T.
Definition slack M b t x := dot (M t) x - b t.
Definition meets t (excess : R) := if equality t then excess == 0 else 0 <= excess.
Definition inside s M b x := forall t, t \in s -> meets t (slack M b t x).
Definition complementary t (weight excess : R) :=
  equality t || (0 <= weight) && (weight * excess == 0).

(** The Karush-Kuhn-Tucker conditions for x to be nearest to c, with multipliers y. *)
Definition stationary s M b c y x :=
  [/\ forall j, x j = c j + \sum_(t <- s) y t * M t j, inside s M b x
    & forall t, t \in s -> complementary t (y t) (slack M b t x)].

Lemma dotC a x : dot a x = dot x a.
Proof. by apply: eq_bigr => j _; rewrite mulrC. Qed.

Lemma dot_shift a c (l : R) x : dot (fun j => a j + l * c j) x = dot a x + l * dot c x.
Proof. by rewrite /dot mulr_sumr -big_split; apply: eq_bigr => j _ /=; ring. Qed.

Lemma dot_combination s M c y x z : (forall j, x j = c j + \sum_(t <- s) y t * M t j) ->
  dot x z = dot c z + \sum_(t <- s) y t * dot (M t) z.
Proof.
move=> form; rewrite /dot; under [X in _ + X]eq_bigr do rewrite mulr_sumr.
rewrite exchange_big -big_split; apply: eq_bigr => j _ /=.
by rewrite form mulrDl mulr_suml; congr (_ + _); apply: eq_bigr => t _; rewrite mulrA.
Qed.

Lemma obtuse_angle s M b c y x z : stationary s M b c y x -> inside s M b z ->
  dot c z - dot c x <= dot x z - dot x x.
Proof.
move=> [form x_in signs] z_in; rewrite !(dot_combination _ form) opprD addrACA ler_addl -sumrB.
rewrite big_seq sumr_ge0 // => t ts.
have -> : y t * dot (M t) z - y t * dot (M t) x = y t * slack M b t z - y t * slack M b t x.
  by rewrite /slack; ring.
move: (x_in t ts) (z_in t ts) (signs t ts); rewrite /meets /complementary.
case: (equality t) => [/eqP -> /eqP -> _|_ z_ge0 /andP [y_ge0 /eqP ->]]; first by rewrite subrr.
by rewrite subr0 mulr_ge0.
Qed.

Lemma stationary_cons h s M b c c' (l : R) y x :
  h \notin s -> (forall j, c' j = c j + l * M h j) -> stationary s M b c' y x ->
  meets h (slack M b h x) -> complementary h l (slack M b h x) ->
  exists y x, stationary (h :: s) M b c y x.
Proof.
move=> fresh shifted [form x_in signs] h_met h_sign.
have other t : t \in s -> (t == h) = false by move=> ts; apply: contraNF fresh => /eqP <-.
exists (fun t => if t == h then l else y t), x; split=> [j|t|t].
- rewrite form shifted big_cons eqxx addrA; congr (_ + _).
  by apply: eq_big_seq => t /other ->.
- by case/predU1P => [->|/x_in].
by case/predU1P => [->|ts]; rewrite ?eqxx ?other ?signs.
Qed.

(** The segment from a point that breaks h to one that meets it crosses h's hyperplane. *)
Lemma crossing h s M b x z : inside s M b x -> inside s M b z ->
  ~~ meets h (slack M b h x) -> meets h (slack M b h z) ->
  exists2 w, inside s M b w & slack M b h w = 0.
Proof.
move=> x_in z_in; rewrite /meets; case: (equality h) => [_ /eqP|]; first by exists z.
rewrite -ltNge; set p := slack M b h x; set q := slack M b h z => p_lt0 q_ge0.
have span : 0 < q - p by rewrite subr_gt0 (lt_le_trans p_lt0).
pose w j := x j + - p / (q - p) * (z j + -1 * x j).
have mix t : slack M b t w = (q * slack M b t x + - p * slack M b t z) / (q - p).
  by rewrite /slack ![dot (M t) _]dotC !dot_shift; by_algebra.
exists w => [t ts|]; rewrite mix; last by rewrite -/p -/q; by_algebra.
move: (x_in t ts) (z_in t ts); rewrite /meets; case: (equality t) => [/eqP -> /eqP ->|? ?].
  by rewrite !mulr0 addr0 mul0r.
by rewrite divr_ge0 ?(ltW span) // addr_ge0 // mulr_ge0 // oppr_ge0 ltW.
Qed.

Definition solvable s :=
  forall M b c z, inside s M b z -> exists y x, stationary s M b c y x.

(** Solving on h's hyperplane: take the component along [M h] out of every other constraint. *)
Lemma on_hyperplane h s M b c w : solvable s -> dot (M h) (M h) != 0 ->
  inside s M b w -> slack M b h w = 0 ->
  exists l y x, stationary s M b (fun j => c j + l * M h j) y x /\ slack M b h x = 0.
Proof.
move=> solve normal w_in w_on.
pose r t := - dot (M t) (M h) / dot (M h) (M h); pose l := - slack M b h c / dot (M h) (M h).
pose M' t j := M t j + r t * M h j; pose b' t := b t + r t * b h.
have same t x : slack M b h x = 0 -> slack M' b' t x = slack M b t x.
  by move=> /subr0_eq on; rewrite /slack dot_shift on /b'; ring.
have [t ts|y [x [form x_in signs]]] := solve M' b' (fun j => c j + l * M h j) w.
  by rewrite same ?w_in.
have x_on : slack M b h x = 0.
  rewrite /slack dotC (dot_combination _ form) big1 => [|t _]; rewrite dot_shift.
    by rewrite /l /slack (dotC c); by_algebra.
  by rewrite /r; by_algebra.
exists (l + \sum_(t <- s) y t * r t), y, x; split=> //.
split=> [j|t /x_in|t /signs]; try by rewrite same.
rewrite form mulrDl -!addrA mulr_suml -big_split /=; congr (_ + (_ + _)).
by apply: eq_bigr => t _; rewrite /M'; ring.
Qed.

Lemma multipliers_exist s : uniq s -> solvable s.
Proof.
elim: s => [_|h s IH /andP [fresh /IH solve]] M b c z z_all.
  by exists (fun=> 0), c; split=> // j; rewrite big_nil addr0.
have z_in : inside s M b z by move=> t ts; rewrite z_all // inE ts orbT.
have z_met := z_all h (mem_head h s).
have [y [x at_x]] := solve M b c z z_in; have [_ x_in _] := at_x.
have [met|broken] := boolP (meets h (slack M b h x)).
  apply: (stationary_cons (l := 0) fresh _ at_x met) => [j|]; first by rewrite mul0r addr0.
  by rewrite /complementary lexx mul0r eqxx orbT.
have normal : dot (M h) (M h) != 0.
  apply: contra broken => /eqP /psumr_eq0P zero.
  have flat a : dot (M h) a = 0.
    apply: big1 => j _; have /eqP := zero (fun j _ => sqr_ge0 (M h j)) j isT.
    by rewrite mulf_eq0 orbb => /eqP ->; rewrite mul0r.
  by move: z_met; rewrite /slack !flat.
have [w w_in w_on] := crossing x_in z_in broken z_met.
have [l [y' [x' [at_x' x'_on]]]] := on_hyperplane c solve normal w_in w_on.
apply: (stationary_cons (l := l) fresh _ at_x') => //; rewrite x'_on.
  by rewrite /meets; case: ifP.
move: broken; rewrite /complementary /meets mulr0 eqxx andbT; case: (equality h) => //=.
rewrite -ltNge -oppr_gt0 => /pmulr_lge0 <-; have [_ x'_in _] := at_x'.
have := ler_add (ler_add (obtuse_angle at_x x'_in) (obtuse_angle at_x' x_in))
  (sumr_ge0 (index_enum J) (fun j (_ : true) => sqr_ge0 (x' j + -1 * x j))).
rewrite -/(dot (fun j => x' j + -1 * x j) (fun j => x' j + -1 * x j)) !dot_shift.
rewrite (dotC x' (fun j => _ + _)) (dotC x (fun j => _ + _)) !dot_shift (dotC x' x).
by rewrite /slack (subr0_eq x'_on) => known; rearrange known.
Qed.

End Multipliers.
