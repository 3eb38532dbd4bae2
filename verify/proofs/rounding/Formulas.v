(** The formulas of the fast checker (verify/checker/src/float). This file holds definitions only.

    Each is written once, for any arithmetic. The theorems are about [rounded_reals], and
    `cargo test --test coq` compares the bits of [machine_floats] with those that Rust computes. *)
From Coq Require Import Reals Floats.
From Flocq Require Import Core.

Record arithmetic := Arithmetic {
  number : Type;
  plus : number -> number -> number;
  minus : number -> number -> number;
  times : number -> number -> number;
  over : number -> number -> number;
  size : number -> number;
  one : number;
  six_u : number;   (* ERROR_PER_CORRECTION *)
  full : number     (* FULL *)
}.

Section Formulas.
Variable A : arithmetic.
Local Infix "+" := (plus A).
Local Infix "-" := (minus A).
Local Infix "*" := (times A).
Local Infix "/" := (over A).

(** dual.rs: the second result of [two_sum]. *)
Definition lost a b := let from_b := (a + b) - a in (a - ((a + b) - from_b)) + (b - from_b).

(** scan.rs: K_ij less the floors a and b. *)
Definition slack_of k a b := (k - (a + b)) - lost a b.

(** entries.rs: a pair's value, from its slack and the corrections x and y. *)
Definition entry_of slack x y eta := (slack - (x + y)) * (one A / eta).

(** entries.rs: what a row allows for the rounding of its corrections. *)
Definition noise_of x largest_y eta := six_u A * ((size A x + largest_y) * (one A / eta)).

(** repair.rs: an entry in integer units, before it is truncated. *)
Definition units_of entry n := entry * (full A / n).

End Formulas.

Definition machine_floats :=
  Arithmetic PrimFloat.float PrimFloat.add PrimFloat.sub PrimFloat.mul PrimFloat.div PrimFloat.abs
    1%float 0x6p-53%float 0x1p60%float.

Local Open Scope R_scope.

(** 64-bit floats without overflow, and rounding to the nearest of them, with ties to even. *)
Definition is_float := generic_format radix2 (FLT_exp (-1074) 53).
Definition fl := round radix2 (FLT_exp (-1074) 53) ZnearestE.

(** u = 2^-53 is half of Rust's EPSILON, and an underflow loses at most omega = 2^-1075. *)
Definition u := / 9007199254740992.
Definition omega := bpow radix2 (-1075).

Definition rounded_reals :=
  Arithmetic R (fun x y => fl (x + y)) (fun x y => fl (x - y)) (fun x y => fl (x * y)) (fun x y => fl (x / y))
    Rabs 1 (6 * u) (IZR (2 ^ 60)).

(** The Frobenius norm of a matrix, given a list of its pairs. *)
Definition norm {pair} (pairs : list pair) (entry : pair -> R) :=
  R_sqrt.sqrt (List.fold_right (fun p sum => entry p * entry p + sum) 0 pairs).
