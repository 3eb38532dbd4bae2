(** The checker on inputs that no certificate of DS-D gives: two rows and three columns, unequal
    sums, and an unlisted pair that is forbidden or is not. *)
From Coq Require Import ZArith QArith.
From mathcomp Require Import ssreflect seq.
From DSVerify Require Import Input Check.
From DSVerify Require Soundness.
Local Open Scope Z_scope.

(** K is [[2, 1, 0], [unlisted, 1, 3]], which is its own optimum. The given matrix is twice that. *)
Definition instance (allow : bool) (second_dual last_entry : Z) :=
  Input 2 3
    (nth [::] [:: [:: Cell 0 (Some 2) 2 2; Cell 1 (Some 1) 1 1; Cell 2 (Some 0) 0 0];
                  [:: Cell 1 (Some 1) 1 (4 - last_entry); Cell 2 (Some 3) 3 last_entry]])
    allow 1 1 (nth 0 [:: 3; 4])%Q (nth 0 [:: 2; 2; 3])%Q (Given 2)
    1 (nth 0 [:: 0; second_dual]) (fun _ => 0) 1.

Definition ends := if check (instance false 0 3) is Interval low high then (low, high) else (0, 0)%Q.

Example verified_check_sound_example :=
  @Soundness.verified_check_sound (instance false 0 3) (fst ends) (snd ends) ltac:(by vm_compute).

(** The true distance is 1. *)
Example encloses_the_distance : andb (Qle_bool (1 # 4) (fst ends)) (Qle_bool 1 (snd ends)) = true.
Proof. by vm_compute. Qed.

Example rejects_an_unlisted_active_pair : check (instance true (-1) 3) = BadRow 1.
Proof. by vm_compute. Qed.

Example rejects_a_negative_plan : check (instance false 0 5) = BadRow 1.
Proof. by vm_compute. Qed.

Example rejects_a_missed_column : check (instance false 0 2) = BadColumn 1.
Proof. by vm_compute. Qed.
