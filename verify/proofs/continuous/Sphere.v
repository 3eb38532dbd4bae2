(** The unit sphere of R^d, its continuous functions and its uniform mean. This file holds
    definitions, and the proofs that the points they name have length 1. *)
From DSVerify Require Export Means.

(** A vector of R^(n + 1) is a pair: its first coordinate, and a vector of R^n. [S n] is n + 1. *)
Fixpoint vector (d : nat) : Type := if d is S n then R * vector n else unit.

Fixpoint dot d : vector d -> vector d -> R :=
  if d is S n then fun x y : R * vector n => x.1 * y.1 + @dot n x.2 y.2 else fun _ _ => 0.

Fixpoint scale d (c : R) : vector d -> vector d :=
  if d is S n then fun x : R * vector n => (c * x.1, @scale n c x.2) else fun x => x.

Record sphere (d : nat) := { coordinates :> vector d; unit_length : dot coordinates coordinates = 1 }.

(** Such a map is the restriction to the sphere of a matrix with orthonormal columns. *)
Definition isometry d D (U : sphere d -> sphere D) := forall y z, dot (U y) (U z) = dot y z.

Definition orthogonal d (Q : sphere d -> sphere d) := isometry Q /\ forall z, exists y, Q y = z.

Definition invariant d (class : (sphere d -> R) -> Prop) (E : (sphere d -> R) -> R) :=
  forall Q f, orthogonal Q -> class f -> E (fun z => f (Q z)) = E f.

(** * Continuous functions *)

(** Half the square of the Euclidean distance. *)
Definition cosine_distance {d} (y z : sphere d) := 1 - dot y z.

Definition pair_distance X Y (first : X -> X -> R) (second : Y -> Y -> R) (p q : X * Y) :=
  Rmax (first p.1 q.1) (second p.2 q.2).

(** Bounded and uniformly continuous. Spheres are compact, so on them that is every continuous function. *)
Definition bounded_continuous X (distance : X -> X -> R) (f : X -> R) :=
  (exists bound, forall x, Rabs (f x) <= bound) /\
  forall epsilon, 0 < epsilon ->
    exists2 delta, 0 < delta & forall x y, distance x y < delta -> Rabs (f x - f y) <= epsilon.

Definition bounded_continuous2 X Y (first : X -> X -> R) (second : Y -> Y -> R) (F : X -> Y -> R) :=
  bounded_continuous (pair_distance first second) (fun p => F p.1 p.2).

Definition integrates_continuous X (distance : X -> X -> R) (E : mean X) :=
  forall f, bounded_continuous distance f -> integrable E f.

(** * The uniform mean, in polar coordinates *)

Lemma dot_scale d a b (x y : vector d) : dot (scale a x) (scale b y) = a * b * dot x y.
Proof. by elim: d x y => /= [|n IH] x y; rewrite ?IH; ring. Qed.

(** The two points of the sphere of R^1. *)
Definition plus_one : sphere 1 := @Build_sphere 1 (1, tt) ltac:(simpl; ring).
Definition minus_one : sphere 1 := @Build_sphere 1 (-1, tt) ltac:(simpl; ring).

Lemma polar_length d t (w : sphere d) : @dot (S d) (cos t, scale (sin t) w) (cos t, scale (sin t) w) = 1.
Proof. by rewrite /= dot_scale unit_length; have := sin2_cos2 t; rewrite /Rsqr; lra. Qed.

(** The point (cos t, w sin t), at the polar angle t. *)
Definition polar_point d t (w : sphere d) : sphere (S d) := Build_sphere (polar_length t w).

(** The mean of h(t) over [0, pi], with the weight (sin t)^k. *)
Definition angle_mean (k : nat) (h : R -> R) : R :=
  RInt (fun t => h t * sin t ^ k) 0 PI / sine_integral k PI.

(** The mean over the sphere of R^(n + 1). *)
Fixpoint polar_mean n : (sphere (S n) -> R) -> R :=
  if n is S k then fun f => angle_mean k (fun t => @polar_mean k (fun w => f (polar_point t w)))
  else fun f => (f plus_one + f minus_one) / 2.

(** The mean over the sphere of R^d, for d >= 1. By [uniform_mean_unique] it is the only invariant one. *)
Definition sphere_mean d : (sphere d -> R) -> R := if d is S n then @polar_mean n else fun _ => 0.
