(** A running total for each column, in a search tree. Its shape affects only the speed. *)
From Coq Require Import ZArith Compare_dec Lia.
From mathcomp Require Import ssreflect.

Inductive totals := Leaf | Node (lower : totals) (key : nat) (value : Z) (higher : totals).

Fixpoint total_at (j : nat) tree :=
  if tree is Node lower key value higher then
    if le_lt_dec key j is left _ then
      if le_lt_dec j key is left _ then value else total_at j higher
    else total_at j lower
  else 0%Z.

Fixpoint add_at (j : nat) amount tree :=
  if tree is Node lower key value higher then
    if le_lt_dec key j is left _ then
      if le_lt_dec j key is left _ then Node lower key (value + amount) higher
      else Node lower key value (add_at j amount higher)
    else Node (add_at j amount lower) key value higher
  else Node Leaf j amount Leaf.

(** A balanced tree of zeros for the 2^depth - 1 keys from [first] on, and the key after its last. *)
Fixpoint zeros (depth first : nat) :=
  if depth is S less then
    let (lower, key) := zeros less first in
    let (higher, next) := zeros less (S key) in (Node lower key 0 higher, next)
  else (Leaf, first).

Lemma total_at_zeros j depth first : total_at j (fst (zeros depth first)) = 0%Z.
Proof.
elim: depth first => //= less IH first; case: (zeros less first) (IH first) => lower key.
by case: (zeros less (S key)) (IH (S key)) => higher next /=; case: le_lt_dec => // _; case: le_lt_dec.
Qed.

Lemma total_at_add j k amount tree :
  total_at j (add_at k amount tree) = (total_at j tree + if Nat.eqb k j then amount else 0)%Z.
Proof.
elim: tree => [|lower IHl key value higher IHh] /=.
  by (repeat case: le_lt_dec => /= ?); case: Nat.eqb_spec; lia.
by (repeat case: le_lt_dec => /= ?); rewrite ?IHl ?IHh; case: Nat.eqb_spec; lia.
Qed.
