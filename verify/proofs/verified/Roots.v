(** Integer square roots, rounded down and up. The library's take cubic time once extracted, so
    Newton's method finds them here, and only the test of its result is proved. *)
From Coq Require Import ZArith Bool Lia.
Local Open Scope Z_scope.

(** Drops low bits from r until at most [step] are left, and counts them. *)
Fixpoint shorten (fuel : nat) (step r : Z) : Z * Z :=
  match fuel with
  | S less =>
    if Z.shiftr r step <=? 0 then (0, r) else
    let (dropped, rest) := shorten less (step + step) r in
    if Z.shiftr rest step <=? 0 then (dropped, rest) else (dropped + step, Z.shiftr rest step)
  | O => (0, r)
  end.

(** From above, Newton's steps fall until they reach the root. *)
Fixpoint newton (fuel : nat) (r guess : Z) :=
  match fuel with
  | S less => let next := (guess + r / guess) / 2 in if next <? guess then newton less r next else guess
  | O => guess
  end.

Definition floor_root r :=
  let s := newton 64 r (Z.shiftl 2 (fst (shorten 64 1 r) / 2)) in
  if (0 <=? s) && (s * s <=? r) then s else 0.

Definition ceiling_root r :=
  let s := floor_root r in
  if r <=? s * s then s else if r <=? (s + 1) * (s + 1) then s + 1 else r.

Lemma floor_root_sound r : 0 <= floor_root r /\ (0 <= r -> floor_root r * floor_root r <= r).
Proof.
unfold floor_root; generalize (newton 64 r (Z.shiftl 2 (fst (shorten 64 1 r) / 2))); intros s; cbv zeta.
destruct (Z.leb_spec 0 s), (Z.leb_spec (s * s) r); cbn [andb]; lia.
Qed.

Lemma ceiling_root_sound r : 0 <= ceiling_root r /\ r <= ceiling_root r * ceiling_root r.
Proof.
unfold ceiling_root; generalize (proj1 (floor_root_sound r)); generalize (floor_root r); intros s ge0; cbv zeta.
destruct (Z.leb_spec r (s * s)), (Z.leb_spec r ((s + 1) * (s + 1))); nia.
Qed.
