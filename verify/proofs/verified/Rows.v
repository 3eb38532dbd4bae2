(** A sum over a row's listed cells is a sum over all of its columns, and the tally holds such sums. *)
From Coq Require Import ZArith Lia.
From DSVerify Require Import Meaning Prelude Totals Check Numbers.
From mathcomp Require Import ssrZ zify.
Local Open Scope ring_scope.

Section Rows.
Variables (R : realFieldType) (x : input).
Local Notation of_Z := (of_Z R).
Local Notation fixed := (constants_of x).
Local Notation listed row j := (nat_of_ord j \in map column row).
Implicit Types (row : seq cell) (j : 'I_(width x)).

Lemma column_cell_in row (j : nat) : column (cell_in x row j) = j.
Proof. by elim: row => //= c row IH; case: eqP. Qed.

Lemma cell_unlisted row j : ~~ listed row j -> cell_in x row j = blank x j.
Proof. by elim: row => //= c row IH; rewrite inE negb_or eq_sym => /andP [/negbTE -> /IH]. Qed.

Lemma carries_everywhere entry row j :
  entry (blank x j) = Z0 -> all (may_carry entry) row -> may_carry entry (cell_in x row j).
Proof.
move=> zero; elim: row => [_|c row IH /= /andP [first /IH later]]; last by case: ifP.
by rewrite /may_carry /= zero; case: unlisted_allowed.
Qed.

Lemma sum_listed row (f : cell -> R) : sorted precedes (rcons (map column row) (width x)) ->
  \sum_(c <- row) f c = \sum_(j < width x | listed row j) f (cell_in x row j).
Proof.
elim: row => [_|c row IH rising]; first by rewrite big_nil big_pred0.
have : all (precedes (column c)) (rcons (map column row) (width x)).
  by apply: order_path_min rising => ? ? ?; rewrite !precedesE; apply: ltn_trans.
rewrite all_rcons precedesE => /andP [inside /allP before].
have fresh : column c \notin map column row by apply/negP => /before; rewrite precedesE ltnn.
rewrite big_cons (IH (path_sorted rising)) [RHS](bigD1 (Ordinal inside)) /= ?mem_head // eqxx; congr (_ + _).
apply: eq_big => j; last by case: eqP fresh => // -> /negbTE ->.
by rewrite inE -val_eqE /=; case: eqP => [->|_]; rewrite ?andbT // (negbTE fresh).
Qed.

Section GoodRow.
Variable i : nat.
Hypothesis good : is_good_row x fixed i (cells x i).

Lemma sum_row (f : cell -> R) : (forall j, ~~ listed (cells x i) j -> f (blank x j) = 0) ->
  \sum_(c <- cells x i) f c = \sum_(j < width x) f (cell_in x (cells x i) j).
Proof.
move=> blanks; have /and5P [/sum_listed -> _ _ _ _] := good.
by rewrite big_mkcond; apply: eq_bigr => j _; case: ifPn => // absent; rewrite cell_unlisted ?blanks.
Qed.

Lemma unlisted_inactive j : ~~ listed (cells x i) j -> Z.le (z_of (point_of x fixed i (blank x j))) Z0.
Proof.
move=> absent; have /and5P [rising _ _ _] := good; rewrite [z_of _]/=; case: unlisted_allowed; last by [].
rewrite implyTb /lists_active_pairs -(of_Z_le R) of_sum (sum_listed _ rising) of_leading; last first.
  by apply: sort_sorted => ? ?; lia.
rewrite (perm_big _ (permEl (perm_sort _ _))) big_map -[X in iota _ X]subn0 big_mkord.
under [X in _ <= X]eq_bigr do rewrite column_cell_in.
rewrite (bigID (fun j => listed (cells x i) j)) ger_addl => none; apply/Z.leb_le.
suff : of_Z (if Z.ltb (column_dual x j) (Z.opp (row_dual x i)) then Zpos xH else Z0) <= of_Z Z0.
  by rewrite of_Z_le; case: Z.ltb_spec; lia.
apply: le_trans none; apply: (term_le_sum (P := fun j => ~~ listed (cells x i) j) (t := j)) => // k.
by case: ifP; rewrite ?of_Z1 ?ler01.
Qed.

End GoodRow.

(** * The tally *)

Lemma tally_sum (field : tally -> Z) (term : nat -> R) :
  (forall t i, of_Z (field (add_row x fixed t i)) = of_Z (field t) + term i) ->
  field (empty_tally x) = Z0 ->
  of_Z (field (tally_of x)) = \sum_(i < height x) term i.
Proof.
move=> step start; rewrite -(big_mkord xpredT) /index_iota subn0 /tally_of.
elim/last_ind: (iota _ _) => [|rows i IH]; first by rewrite big_nil -of_Z0 -[in RHS]start.
by rewrite -cats1 foldl_cat big_cat big_seq1 step IH.
Qed.

Lemma tally_good : bad_row (tally_of x) = None -> forall i : 'I_(height x), is_good_row x fixed i (cells x i).
Proof.
move=> none i; have : nat_of_ord i \in iota 0 (height x) by rewrite mem_iota /= add0n.
move: none; rewrite /tally_of; move: (empty_tally x) => start.
elim/last_ind: (iota _ _) => // rows k IH; rewrite mem_rcons inE -cats1 foldl_cat [bad_row _]/=.
by case: bad_row IH => // IH; case: ifP => // good _ /orP [/eqP -> //|]; apply: IH.
Qed.

Lemma total_at_row entry (j : nat) tree row : of_Z (total_at j (foldl (add_cell entry) tree row))
  = of_Z (total_at j tree) + \sum_(c <- row) (column c == j)%:R * of_Z (entry c).
Proof.
elim: row tree => [|c row IH] tree /=; first by rewrite big_nil addr0.
rewrite IH big_cons addrA /add_cell; congr (_ + _).
case: Z.eqb_spec => [->|_]; first by rewrite of_Z0 mulr0 addr0.
by rewrite total_at_add of_ZD; case: Nat.eqb_spec => [->|/eqP /negbTE ->]; rewrite ?eqxx ?mul1r ?mul0r.
Qed.

End Rows.
