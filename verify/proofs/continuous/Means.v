(** Means: the properties of an expectation that the continuous theory uses. This file holds
    definitions only.

    The expectation of bounded measurable functions on any probability space has these properties.
    Mixture.v proves that the uniform mean of continuous functions on a union of spheres has them.

    How to read this folder:
    - [R] is the real numbers, and [X -> R] is the functions on a set X.
    - [E (fun z => f z)] is the mean of f(z) over z. [p.1] and [p.2] are the halves of a pair.
    - [[/\ P, Q & S]] is "P and Q and S", and [exists2 x, P & Q] is "some x has P and Q". *)
From DSVerify Require Export Rho.
From mathcomp Require Export ssrfun ssrbool eqtype seq fintype.
Export Set Implicit Arguments.
Export Unset Strict Implicit.
Export Unset Printing Implicit Defensive.
Open Scope R_scope.

(** The paper's [x]_+. *)
Definition positive_part (x : R) := Rmax x 0.

(** The sum of f over a finite list. *)
Fixpoint sum_over (T : Type) (terms : seq T) (f : T -> R) : R :=
  if terms is t :: rest then f t + sum_over rest f else 0.

(** A class of functions that holds the constants, and is closed under sums, products and [.]_+. *)
Record function_class (X : Type) := {
  member :> (X -> R) -> Prop;
  member_constant : forall c, member (fun _ => c);
  member_sum : forall f g, member f -> member g -> member (fun x => f x + g x);
  member_product : forall f g, member f -> member g -> member (fun x => f x * g x);
  member_positive_part : forall f, member f -> member (fun x => positive_part (f x))
}.

(** On the class, E is linear and positive, and leaves constants unchanged. *)
Definition mean_laws (X : Type) (class : (X -> R) -> Prop) (E : (X -> R) -> R) :=
  [/\ forall c, E (fun _ => c) = c,
      forall f g, class f -> class g -> E (fun x => f x + g x) = E f + E g,
      forall c f, class f -> E (fun x => c * f x) = c * E f
    & forall f, class f -> (forall x, 0 <= f x) -> 0 <= E f].

Record mean (X : Type) := {
  integrable : function_class X;
  expectation :> (X -> R) -> R;
  laws : mean_laws integrable expectation
}.

(** A mean with a class of functions of two points, for which Fubini's theorem holds. *)
Record space (X : Type) := {
  point_mean :> mean X;
  pair_class : function_class (X * X);
  member_first : forall f, integrable point_mean f -> pair_class (fun p => f p.1);
  member_transpose : forall F, pair_class F -> pair_class (fun p => F (p.2, p.1));
  member_row : forall F y, pair_class F -> integrable point_mean (fun z => F (y, z));
  member_diagonal : forall F, pair_class F -> integrable point_mean (fun y => F (y, y));
  member_row_mean : forall F, pair_class F ->
    integrable point_mean (fun y => point_mean (fun z => F (y, z)));
  fubini : forall F, pair_class F ->
    point_mean (fun y => point_mean (fun z => F (y, z)))
    = point_mean (fun z => point_mean (fun y => F (y, z)))
}.

Section Space.
Variables (X : Type) (E : space X).

Definition integrable2 (F : X -> X -> R) := pair_class E (fun p => F p.1 p.2).

Definition double_mean (F : X -> X -> R) := E (fun y => E (fun z => F y z)).

(** A set has positive mass if it carries a bump: a function into [0, 1] with a positive mean. *)
Definition bump (set : X -> Prop) (f : X -> R) :=
  [/\ integrable E f, forall y, 0 <= f y <= 1, 0 < E f & forall y, 0 < f y -> set y].

Definition has_positive_mass (set : X -> Prop) := exists f, bump set f.

End Space.
