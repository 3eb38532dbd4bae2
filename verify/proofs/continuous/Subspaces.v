(** The paper's model of a union of subspaces, section 3. This file holds definitions only. *)
From DSVerify Require Export Sphere ContinuousProblem.

(** Finitely many subspaces of R^D with their weights pi_l. Each is given by an orthonormal basis,
    which maps the sphere of R^(d_l) onto the unit vectors of the subspace. *)
Record arrangement := {
  subspaces : finType;
  ambient : nat;
  dimension : subspaces -> nat;
  basis : forall l, sphere (dimension l) -> sphere ambient;
  weight : subspaces -> R;
  dimension_positive : forall l, (1 <= dimension l)%nat;
  basis_isometry : forall l, isometry (@basis l);
  weight_positive : forall l, 0 < weight l;
  weight_total : sum_over (enum subspaces) weight = 1
}.

(** A point knows its subspace, so a vector in two subspaces counts as two points. This does the work
    of the paper's footnote 11. *)
Record point (Phi : arrangement) := Point { subspace : subspaces Phi; local : sphere (dimension subspace) }.

Arguments subspace {Phi}.
Arguments Point {Phi} subspace local.

Section Arrangement.
Context {Phi : arrangement}.
Implicit Types (y z : point Phi) (alpha : subspaces Phi -> R).

Definition position y : sphere (ambient Phi) := basis (local y).

(** Points of different subspaces are as far apart as any can be. *)
Definition point_distance y z :=
  if subspace y == subspace z then cosine_distance (position y) (position z) else 2.

(** The mean under the measure (20). *)
Definition mixture_mean (f : point Phi -> R) :=
  sum_over (enum (subspaces Phi)) (fun l => weight l * sphere_mean (fun w => f (Point l w))).

(** The classes of E hold the continuous functions, and on those E is the mean (20). They may hold
    more, such as all bounded measurable functions. *)
Definition uniform_mixture (E : space (point Phi)) :=
  [/\ integrates_continuous point_distance E,
      forall F, bounded_continuous2 point_distance point_distance F -> integrable2 E F
    & forall f, bounded_continuous point_distance f -> E f = mixture_mean f].

(** The kernel of section 3.2. *)
Definition inner_product_kernel y z := Rabs (dot (position y) (position z)).

(** The kernels that the paper considers: those of its footnote 9, if continuous, and that of section 3.2. *)
Definition standard_kernel K :=
  K = inner_product_kernel \/
  [/\ bounded_continuous2 point_distance point_distance K, forall y z, K y z = K z y
    & positive_semidefinite K].

(** alpha_l is the inverse of rho_(d_l) at eta / pi_l. It exists and is unique, by [rho_inverse]. *)
Definition rho_inverses eta alpha := forall l, rho (dimension l) (alpha l) = eta / weight l.

(** The condition of Theorem 3.5. *)
Definition angle_condition alpha := forall y z, subspace y <> subspace z ->
  inner_product_kernel y z <= alpha (subspace y) + alpha (subspace z).

(** [|<y, z>| - 2 alpha_l]_+ / eta inside subspace l, and zero across subspaces. *)
Definition cap_affinity eta alpha :=
  block_primal subspace inner_product_kernel eta (fun y => alpha (subspace y)).

End Arrangement.
