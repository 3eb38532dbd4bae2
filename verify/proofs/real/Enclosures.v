(** Proved enclosures of some values of rho_d. The Rust tests require their values to lie inside.

    Each alpha is a binary fraction, so a floating-point number can hold it exactly. *)
From DSVerify Require Import Rho.
From Interval Require Import Tactic.

(** The integral of (sin t)^k up to phi, from s = sin phi and c = cos phi. *)
Fixpoint elementary (k : nat) (phi s c : R) : R :=
  match k with
  | O => phi
  | S O => 1 - c
  | S (S j) => ((INR j + 1) * elementary j phi s c - s ^ S j * c) / (INR j + 2)
  end.

Lemma elementaryE k phi : sine_integral k phi = elementary k phi (sin phi) (cos phi).
Proof.
pose agrees j := sine_integral j phi = elementary j phi (sin phi) (cos phi).
suff [] : agrees k /\ agrees (S k) by [].
elim: k => [|k [IH next]]; split; [exact: sine_integral_0|exact: sine_integral_1|exact: next|].
by rewrite /agrees sine_integral_step IH.
Qed.

(** Reduces rho_d to elementary functions, which interval arithmetic then encloses. *)
Ltac enclose :=
  rewrite -> rho_by_acos by (lia || lra); unfold mean_height;
  rewrite -> (elementaryE _ (PI / 2)), (elementaryE _ (acos _));
  rewrite -> sin_PI2, cos_PI2, sin_acos, cos_acos, acos_atan by lra;
  cbv [Nat.sub elementary Rsqr]; interval with (i_prec 128).

Theorem rho_enclosures :
  0.4066197556890 <= rho 2 0.125 <= 0.4066197556892 /\
  0.003320935015694 <= rho 2 0.484375 <= 0.003320935015696 /\
  0.1249999999999 <= rho 3 0.25 <= 0.1250000000001 /\
  0.01459607353231 <= rho 4 0.375 <= 0.01459607353233 /\
  0.2616882324218 <= rho 5 0.0625 <= 0.2616882324220 /\
  0.2007268819025 <= rho 10 0.03125 <= 0.2007268819027 /\
  0.01223174218996 <= rho 10 0.25 <= 0.01223174218998 /\
  0.000000002618257324738 <= rho 20 0.4375 <= 0.000000002618257324740 /\
  0.01006480018466 <= rho 100 0.0625 <= 0.01006480018468.
Proof. do 8 (split; [enclose|]); enclose. Qed.

Example rho_enclosures_example := rho_enclosures.
